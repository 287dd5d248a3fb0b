#include "policy/reader.h"

#include "base/base.h"

#include <stdio.h>
#include <stdlib.h>

void *ig_policy_allocate(ig_policy_reader *reader, size_t size) {
    ig_policy_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        ig_fail(reader->error, IG_ERR_NOMEM, "out of memory while reading the configuration");
        return NULL;
    }
    block->next = *reader->blocks;
    *reader->blocks = block;
    return block->data;
}

const char *ig_policy_copy(ig_policy_reader *reader, ig_text text) {
    char *copy = ig_policy_allocate(reader, text.size + 1);
    return copy ? memcpy(copy, text.data, text.size) : NULL;
}

ig_status ig_policy_refuse(ig_policy_reader *reader, const char *before, ig_text name,
                           const char *after) {
    ig_buffer quoted = {0};
    ig_json_add_string(&quoted, (ig_text){name.data, IG_MIN(name.size, (size_t)100)});
    ig_fail(reader->error, IG_ERR_CONFIG, "%s: %s %s%s", reader->scope, before,
            ig_buffer_text(&quoted).data, after);
    ig_buffer_free(&quoted);
    return IG_ERR_CONFIG;
}

/* Suggests the key that shares the most letter pairs with `name`, if that is most of them. */
static ig_status refuse_key(ig_policy_reader *reader, ig_text name, const char *const *keys,
                            size_t count) {
    char hint[80] = "";
    size_t best = name.size / 2;
    for (size_t k = 0; name.data && k < count; k++) {
        size_t shared = 0;
        for (size_t i = 0; i + 1 < name.size; i++)
            shared += memmem(keys[k], strlen(keys[k]), name.data + i, 2) != NULL;
        if (shared > best) {
            best = shared;
            (void)snprintf(hint, sizeof hint, "; did you mean \"%s\"?", keys[k]);
        }
    }
    return ig_policy_refuse(reader, "unknown key", name, hint);
}

ig_status ig_policy_members(ig_policy_reader *reader, const ig_json *object,
                            const char *const *keys, size_t count, const ig_json **found) {
    if (object && ig_json_type_of(object) != IG_JSON_OBJECT)
        return ig_policy_refuse(reader, "expected an object, not", ig_json_source(object), "");
    IG_JSON_EACH(member, object) {
        size_t k = 0;
        while (k < count && !ig_text_is(ig_json_key(member), keys[k]))
            k++;
        if (k == count)
            return refuse_key(reader, ig_json_key(member), keys, count);
        if (found[k])
            return ig_policy_refuse(reader, "the key", ig_json_key(member), " is given twice");
        found[k] = member;
    }
    return IG_OK;
}
