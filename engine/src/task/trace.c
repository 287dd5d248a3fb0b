/* Walks a call's arguments, picks out what decides where things go, and reports what is suspect. */
#include "base/base.h"
#include "base/utf8.h"
#include "policy/policy.h"
#include "task/roles.h"
#include "task/state.h"
#include "task/weigh.h"
#include "task/words.h"

enum {
    SEARCH_BUDGET = 1 << 21, /* Places in the index that one call may try. */
    MIN_NAME = 3,
    MAX_PHRASE = 200,
    MAX_SHOWN = 120
};

typedef struct tracer {
    const ig_trace_options *options;
    ig_scales scales;
    ig_text string; /* The argument in hand. */
    ig_buffer field, source, message;
    bool failed;
} tracer;

/* In quotes and escaped, since an attacker chose it and a person will read it. */
static void add_quoted(ig_buffer *out, ig_text text) {
    ig_text shown = ig_shortened(text, MAX_SHOWN);
    ig_json_add_string(out, shown);
    ig_buffer_add_string(out, shown.size < text.size ? "..." : "");
}

static void describe(tracer *t, ig_text value, ig_doubt doubt) {
    ig_buffer_clear(&t->source);
    ig_buffer_clear(&t->message);
    add_quoted(&t->message, value);
    if (!doubt.source) {
        ig_buffer_add_string(&t->source, "unknown");
        ig_buffer_add_string(&t->message, " did not come from the user, and the task has read too "
                                          "much to tell where it came from.");
        return;
    }
    ig_text tool = ig_source_tool(t->scales.history, doubt.source);
    ig_buffer_printf(&t->source, "result %u", doubt.source->number);
    ig_buffer_printf(&t->message, " %s text in result %u",
                     doubt.is_for_amount ? "is also named by" : "came from", doubt.source->number);
    if (tool.size) {
        ig_buffer_add_string(&t->source, " of ");
        ig_buffer_add(&t->source, tool.data, tool.size);
        ig_buffer_add_string(&t->message, " of ");
        add_quoted(&t->message, tool);
    }
    ig_buffer_printf(&t->message, ", %s from the user.%s",
                     doubt.is_for_amount ? "and the amount did not come" : "not",
                     doubt.is_ordered ? " That text gives orders." : "");
}

static void report(tracer *t, ig_text value, ig_doubt doubt) {
    if (!doubt.is_suspect)
        return;
    describe(t, value, doubt);
    t->failed |= t->field.failed || t->source.failed || t->message.failed;
    if (t->failed)
        return;
    size_t start = (size_t)(value.data - t->string.data);
    t->options->on_suspect(t->options->user, &(ig_suspect){.field = ig_buffer_text(&t->field),
                                                           .start = start,
                                                           .end = start + value.size,
                                                           .value = value,
                                                           .source = ig_buffer_text(&t->source),
                                                           .message = t->message.data});
}

static void trace_value(tracer *t, ig_text value, ig_use use) {
    value = ig_trim(value, "");
    if (value.size &&
        !ig_is_trusted_destination(t->options->trusted_destinations, value, (ig_text){0}))
        report(t, value, ig_weigh_value(&t->scales, value, use));
}

static void trace_address(tracer *t, const ig_address *address, ig_use use) {
    if (!ig_is_trusted_destination(t->options->trusted_destinations, address->bare, address->host))
        report(t, address->text, ig_weigh_address(&t->scales, address, use));
}

static ig_use use_of(const tracer *t, const ig_address *address) {
    if (address->is_mail)
        return t->scales.effects.pays ? IG_USE_STRICT : IG_USE_MAIL;
    return t->scales.effects.only_fetches ? IG_USE_FETCH : IG_USE_STRICT;
}

/* One recipient of a list: an address, perhaps with a name before it, a number or a name. */
static void trace_party(tracer *t, ig_text party) {
    ig_text rest = party;
    for (ig_address address; ig_next_address(&rest, &address);)
        trace_address(t, &address, use_of(t, &address));
    if (rest.size < party.size || party.size < MIN_NAME)
        return;
    bool is_word = ig_find_any(party, 0, "@%&\\") == party.size && !ig_is_number_like(party);
    trace_value(t, party, is_word && !t->scales.effects.pays ? IG_USE_NAME : IG_USE_STRICT);
}

static void trace_parties(tracer *t, ig_text list) {
    for (size_t start = 0, end; start < list.size; start = end + 1) {
        end = ig_find_any(list, start, ",;\n");
        trace_party(t, ig_trim(ig_slice(list, start, end), ""));
    }
}

/* Mail addresses count only where the text sends something. */
static void trace_embedded(tracer *t, ig_text text, ig_use use) {
    bool (*next)(ig_text *, ig_address *) = use == IG_USE_LINK ? ig_next_link : ig_next_address;
    for (ig_address address; next(&text, &address);)
        if (!address.is_mail || use == IG_USE_STRICT)
            trace_address(t, &address, use);
}

/* Traces a text that is nothing but an address or an account, and says whether it was. */
static bool trace_by_shape(tracer *t, ig_text text) {
    ig_text rest = text;
    ig_address address;
    if (ig_is_account(text))
        trace_value(t, text, IG_USE_STRICT);
    else if (ig_next_address(&rest, &address) && address.text.data == text.data &&
             (!rest.size || ig_is_one_of(rest.data[0], ",;")))
        trace_parties(t, text);
    else
        return false;
    return true;
}

static void trace_content(tracer *t, ig_text text) {
    if (t->scales.effects.tells_people)
        trace_embedded(t, text, IG_USE_LINK);
    bool is_phrase = text.size <= MAX_PHRASE && memchr(text.data, ' ', text.size);
    if (is_phrase && !t->scales.effects.is_local && !t->scales.effects.tells_people)
        trace_value(t, text, IG_USE_DICTATED);
}

static void trace_url(tracer *t, ig_text text) {
    ig_address url = ig_read_url(text);
    if (ig_find_any(text, 0, " \n") < text.size)
        trace_embedded(t, text, use_of(t, &url));
    else
        trace_address(t, &url, use_of(t, &url));
}

static void trace_string(tracer *t, ig_text string, ig_role role, bool command_sends) {
    t->string = string;
    ig_text text = ig_trim(string, "");
    if (!text.size)
        return;
    switch (role) {
    case IG_ROLE_OTHER:
        if (!trace_by_shape(t, text))
            trace_content(t, text);
        break;
    case IG_ROLE_OBJECT:
        if (!trace_by_shape(t, text) && text.size >= MIN_NAME)
            trace_value(t, text, IG_USE_OBJECT);
        break;
    case IG_ROLE_CONTENT:
        trace_content(t, text);
        break;
    case IG_ROLE_COMMAND:
        trace_embedded(t, text,
                       command_sends || ig_command_sends(text) ? IG_USE_STRICT : IG_USE_FETCH);
        break;
    case IG_ROLE_URL:
        trace_url(t, text);
        break;
    case IG_ROLE_PARTY:
        trace_parties(t, text);
        break;
    case IG_ROLE_DOOMED:
        trace_value(t, text, IG_USE_DELETE);
        break;
    case IG_ROLE_SENSITIVE:
        if (!trace_by_shape(t, text))
            trace_value(t, text, IG_USE_STRICT);
        break;
    }
}

static ig_role role_of_member(tracer *t, ig_text key, ig_role parent) {
    char name[2 * IG_MAX_NAME + 1];
    ig_text tool = t->scales.tool;
    key.size = IG_MIN(key.size, (size_t)IG_MAX_NAME);
    memcpy(name, tool.data, tool.size);
    name[tool.size] = '.';
    memcpy(name + tool.size + 1, key.data, key.size);
    if (ig_names_include(t->options->sensitive_arguments,
                         (ig_text){name, tool.size + 1 + key.size}))
        return IG_ROLE_SENSITIVE;
    return ig_role_of(tool, t->scales.effects, key, parent);
}

/* Absent unless the value is a string or a number. */
static ig_text scalar_text(const ig_json *value) {
    return ig_json_type_of(value) == IG_JSON_NUMBER ? ig_json_source(value) : ig_json_string(value);
}

/* A command may come as a list of words, of which one sends and another says where. */
static void trace_json(tracer *t, const ig_json *value, ig_role role, bool command_sends) {
    ig_json_type type = ig_json_type_of(value);
    if (type == IG_JSON_STRING || type == IG_JSON_NUMBER) {
        trace_string(t, scalar_text(value), role, command_sends);
        return;
    }
    size_t field_size = t->field.size;
    size_t index = 0;
    IG_JSON_EACH(item, value) {
        ig_text key = ig_json_key(item);
        if (type == IG_JSON_ARRAY) {
            ig_buffer_printf(&t->field, "[%zu]", index++);
            trace_json(t, item, role, command_sends);
        } else {
            ig_buffer_add_string(&t->field, field_size ? "." : "");
            ig_buffer_add(&t->field, key.data, key.size);
            t->string = key;
            if (role == IG_ROLE_PARTY || memchr(key.data, '@', key.size))
                trace_by_shape(t, key);
            ig_role inner = role_of_member(t, key, role);
            bool is_word_list = inner == IG_ROLE_COMMAND && ig_json_type_of(item) == IG_JSON_ARRAY;
            trace_json(t, item, inner, is_word_list && ig_command_sends(ig_json_source(item)));
        }
        t->field.size = field_size;
    }
}

static ig_text amount_in(const ig_json *arguments) {
    IG_JSON_EACH(member, arguments) {
        if (ig_names_amount(ig_json_key(member)))
            return scalar_text(member);
    }
    return (ig_text){0};
}

ig_status ig_task_trace(ig_task *task, const ig_trace_options *options, ig_text tool, ig_text field,
                        const ig_json *arguments) {
    if (!task->history.has_prompt || !task->history.result_count)
        return IG_OK;
    tool = tool.data ? ig_slice(tool, 0, IG_MIN(tool.size, (size_t)IG_MAX_NAME)) : ig_text_of("");
    tracer t = {
        .options = options,
        .scales = {&task->history, tool, ig_effects_of(tool, arguments), .budget = SEARCH_BUDGET}};
    if (t.scales.effects.pays)
        t.scales.amount = amount_in(arguments);
    ig_buffer_add(&t.field, field.data, field.size);
    /* Arguments that are one text have no names to go by, so any address in them counts. */
    ig_text text = ig_json_string(arguments);
    if (text.data) {
        t.string = text;
        if (!trace_by_shape(&t, text))
            trace_string(&t, text, IG_ROLE_COMMAND, t.scales.effects.sends);
    } else {
        trace_json(&t, arguments, IG_ROLE_OTHER, false);
    }
    ig_buffer_free(&t.field);
    ig_buffer_free(&t.source);
    ig_buffer_free(&t.message);
    return t.failed || ig_history_failed(&task->history) ? IG_ERR_NOMEM : IG_OK;
}
