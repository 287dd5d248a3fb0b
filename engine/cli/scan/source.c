#include "source.h"

#include "base/base.h"
#include "progress.h"

bool source_open(source *s, const path_entry *entry, char *const *excluded) {
    *s = (source){.in = input_new(entry->path), .excluded = excluded};
    if (entry->problem) {
        s->state = SOURCE_UNREADABLE;
        ig_fail(&s->error, IG_ERR_IO, "cannot open it: %s", entry->problem);
    }
    return s->in != NULL;
}

void source_close(source *s) {
    input_free(s->in);
    s->in = NULL;
    splitter_reset(&s->splitter);
    s->state = SOURCE_DONE;
}

static bool is_excluded_member(const source *s) {
    const char *name = input_name(s->in);
    return strchr(name, '!') && path_is_excluded(s->excluded, name);
}

static void move_to_next_file(source *s) {
    bool found = false;
    ig_status status = IG_OK;
    splitter_reset(&s->splitter);
    do
        status = input_next(s->in, &found, &s->error);
    while (found && is_excluded_member(s));
    if (status != IG_OK || found)
        s->state = found ? SOURCE_AT_FILE : SOURCE_FAILED;
    else
        source_close(s);
}

/* Claude Code moves a large result out of the transcript, into a plain file in this folder. */
static bool is_moved_result(const char *name) {
    static const char folder[] = "tool-results/";
    size_t before = (size_t)(path_last_part(name) - name);
    size_t size = sizeof folder - 1;
    return before >= size && memcmp(name + before - size, folder, size) == 0;
}

/* Returns whether the file has more. */
static bool read_from_file(source *s, examiner *e, outcome *out) {
    out->starts_file = s->state == SOURCE_AT_FILE;
    out->ends_file = true;
    s->state = SOURCE_IN_FILE;
    if (e->setup->is_text || is_moved_result(out->file.data)) {
        examine_text(e, s->in, out);
        return false;
    }
    if (split_next(&s->splitter, s->in, &e->batch, &s->error) != IG_OK)
        outcome_add_problem(out, s->splitter.newlines + 1, s->error.message);
    progress_add(e->setup->progress, input_take_progress(s->in));
    out->ends_file = s->splitter.is_done;
    return !out->ends_file;
}

void source_step(source *s, examiner *e, outcome *out) {
    ig_buffer_clear(&e->batch.records);
    if (s->state == SOURCE_NEW)
        move_to_next_file(s);
    if (s->state == SOURCE_DONE)
        return;
    ig_buffer_add_string(&out->file, input_name(s->in));
    if (s->state == SOURCE_FAILED || s->state == SOURCE_UNREADABLE) {
        out->starts_file = out->ends_file = true;
        outcome_add_problem(out, 0, s->error.message);
    } else if (!out->file.failed && read_from_file(s, e, out)) {
        return;
    }
    if (s->state == SOURCE_UNREADABLE)
        source_close(s);
    else
        move_to_next_file(s);
}
