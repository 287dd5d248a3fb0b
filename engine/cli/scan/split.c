#include "split.h"

#include "base/base.h"

/* Small enough for a batch to stay in the core's cache between reading and scanning. */
enum { READ_SIZE = 256 << 10 };

static const char NOT_JSON[] =
    "this is not a JSON object, and was not scanned (--text scans plain files)";
static const char CUT_SHORT[] = "the record is cut short or malformed, and was not scanned";
static const char TOO_LARGE[] = "the record is larger than 64 MiB, and was not scanned";
static const char OPEN_ARRAY[] = "the file ends inside an array: it is cut short";

/* The text in hand, which is followed by a NUL. A step that needs more returns false. */
typedef struct window {
    splitter *s;
    split_batch *batch;
    const char *at, *end;
    bool is_last;
} window;

static void add_record(window *w, const char *start, const char *end, const char *problem) {
    if (!problem && (size_t)(end - start) > IG_MAX_EVENT_BYTES)
        problem = TOO_LARGE;
    w->s->records += !problem;
    const split_record record = {.start = (size_t)(start - w->batch->text.data),
                                 .size = (size_t)(end - start),
                                 .line = w->s->newlines + 1,
                                 .number = w->s->records,
                                 .problem = problem};
    ig_buffer_add(&w->batch->records, &record, sizeof record);
    w->s->is_in_other_text = problem == NOT_JSON;
}

static void give_up_on_record(window *w, const char *problem) {
    if (problem != NOT_JSON || !w->s->is_in_other_text)
        add_record(w, w->at, w->at, problem);
    w->s->is_skipping = true;
    w->s->is_mid_line = true;
    w->s->skip_indent = problem == NOT_JSON ? SIZE_MAX : w->s->indent;
    w->s->expects_lines = false;
    w->s->open_arrays = 0;
}

/* For a step that has reached the end of the window. */
static bool ask_for_more(window *w) {
    if ((size_t)(w->end - w->at) <= IG_MAX_EVENT_BYTES)
        return false;
    give_up_on_record(w, TOO_LARGE);
    return true;
}

static void start_line(window *w, const char *newline) {
    w->at = newline + 1;
    w->s->newlines++;
    w->s->is_mid_line = false;
    w->s->indent = 0;
}

static const char *find(const window *w, const char *from, char wanted) {
    return memchr(from, wanted, (size_t)(w->end - from));
}

/* Returns the closing quote, or the newline or the end that comes before one. */
static const char *end_of_string(const window *w, const char *at) {
    for (at++; at < w->end; at++) {
        at += strcspn(at, "\"\\\n");
        if (*at == '"' || *at == '\n')
            return at;
        if (*at == '\\' && at[1] != '\n')
            at++;
    }
    return w->end;
}

/* Whether a line that starts with `next` can go on from one that ended with `last`. */
static bool can_follow(char last, char next) {
    bool wants_value = last == '[' || last == ',' || last == ':';
    if (next == '{' || next == '[')
        return wants_value;
    return wants_value || last == '{' || next == ',' || next == ':' || next == '}' || next == ']';
}

typedef struct extent {
    enum { WHOLE, BROKEN, UNFINISHED } state;
    const char *end;
    size_t newlines;
} extent;

/* Finds the end of the object at hand by its brackets. All other faults are left to the parser. */
static extent measure_object(const window *w, bool may_span_lines) {
    extent found = {.state = BROKEN};
    size_t depth = 0;
    char last = ',';
    bool is_new_line = false;
    for (const char *at = w->at; at < w->end; at++) {
        if (*at == '\n' && !may_span_lines)
            return found;
        found.newlines += *at == '\n';
        is_new_line |= *at == '\n';
        if ((unsigned char)*at <= ' ')
            continue;
        if (is_new_line && !can_follow(last, *at))
            return found;
        is_new_line = false;
        last = *at;
        if (last == '"') {
            at = end_of_string(w, at);
            if (*at == '\n')
                return found;
            if (at == w->end)
                break;
        }
        depth += last == '{' || last == '[';
        if ((last == '}' || last == ']') && --depth == 0)
            return (extent){WHOLE, at + 1, found.newlines};
    }
    found.state = UNFINISHED;
    return found;
}

static bool take_object(window *w) {
    splitter *s = w->s;
    extent found = measure_object(w, s->newlines >= s->one_line_before);
    if (found.end == w->end && !w->is_last) /* What follows it tells the layout. */
        found.state = UNFINISHED;
    if (found.state == UNFINISHED && !w->is_last && !ask_for_more(w))
        return false;
    if (found.state != WHOLE) {
        s->one_line_before = IG_MAX(s->one_line_before, s->newlines + found.newlines);
        if (!s->is_skipping)
            give_up_on_record(w, CUT_SHORT);
        return true;
    }
    add_record(w, w->at, found.end, NULL);
    s->expects_lines = !s->is_mid_line && !s->open_arrays && !found.newlines &&
                       (*found.end == '\n' || *found.end == '\r');
    s->newlines += found.newlines;
    s->is_mid_line = true;
    w->at = found.end;
    return true;
}

/* In JSON Lines the newline alone says where a record ends, which is much quicker to find. */
static bool take_record(window *w) {
    const char *newline = w->s->expects_lines ? find(w, w->at, '\n') : NULL;
    if (w->s->expects_lines && !newline && !w->is_last)
        return ask_for_more(w);
    const char *end = newline ? newline - (newline[-1] == '\r') : NULL;
    if (!end || end[-1] != '}')
        return take_object(w);
    add_record(w, w->at, end, NULL);
    start_line(w, newline);
    return true;
}

/* Passes over a logger's prefix, to the brace that a key or the end of the line follows. */
static bool skip_prefix(window *w) {
    const char *newline = find(w, w->at, '\n');
    const char *end = newline ? newline : w->end;
    for (const char *at = w->at; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        const char *next = at + 1 + strspn(at + 1, " \t\r");
        if (*next == '"' || *next == '\n') {
            w->at = at;
            return take_record(w);
        }
    }
    if (!newline && !w->is_last)
        return ask_for_more(w);
    give_up_on_record(w, NOT_JSON);
    return true;
}

/* Passes over white space, array punctuation, NULs, record separators and byte order marks. */
static const char *end_of_filler(const window *w, size_t *open_arrays) {
    const char *at = w->at;
    for (; at < w->end && *at != '\n'; at++) {
        if (*at == '[')
            ++*open_arrays;
        else if (*at == ']')
            *open_arrays -= *open_arrays > 0;
        else if (*at == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF')
            at += 2;
        else if ((unsigned char)*at > ' ' && *at != ',')
            break;
    }
    return at;
}

/* A broken record goes on for as long as lines are indented further or only close it, unless one
 * starts like a record of JSON Lines. */
static bool skip_broken(window *w) {
    splitter *s = w->s;
    if (!s->is_mid_line) {
        size_t indent = strspn(w->at, " \t");
        const char *first = w->at + indent;
        if (w->end - first < 2 && !w->is_last && indent < READ_SIZE)
            return false;
        bool is_record = first[0] == '{' && first[1] == '"';
        s->is_mid_line = !is_record && (indent > s->skip_indent || *first == '}' || *first == ']');
        s->is_skipping = s->is_mid_line;
        return true;
    }
    const char *newline = find(w, w->at, '\n');
    if (newline)
        start_line(w, newline);
    else
        w->at = w->end;
    return true;
}

static bool step(window *w) {
    splitter *s = w->s;
    if (s->is_skipping)
        return skip_broken(w);
    size_t open_arrays = s->open_arrays;
    const char *next = end_of_filler(w, &open_arrays);
    if (w->end - next < (ptrdiff_t)sizeof "\xEF\xBB" && !w->is_last && *next != '\n')
        return ask_for_more(w);
    if (!s->is_mid_line && next > w->at)
        s->indent = strspn(w->at, " \t");
    if (next < w->end && *next != '\n' && *next != '{') {
        if (!s->is_mid_line)
            return skip_prefix(w);
        give_up_on_record(w, NOT_JSON);
        return true;
    }
    s->open_arrays = open_arrays;
    w->at = next;
    if (*next == '\n')
        start_line(w, next);
    return *next != '{' || take_record(w);
}

ig_status split_next(splitter *s, input *in, split_batch *batch, ig_error *error) {
    ig_buffer *text = &batch->text;
    ig_buffer_clear(text);
    ig_buffer_clear(&batch->records);
    ig_buffer_add(text, s->rest.data, s->rest.size);
    ig_status status = IG_OK;
    size_t used = 0;
    while (!used && !s->is_done && !text->failed) {
        /* Doubling keeps the work linear, though a long record is measured again each time. */
        size_t before = text->size;
        size_t room = IG_MAX_EVENT_BYTES - IG_MIN(before, IG_MAX_EVENT_BYTES);
        size_t wanted = READ_SIZE + IG_MIN(before / READ_SIZE * READ_SIZE, room);
        status = input_read(in, text, wanted, error);
        s->is_done = status != IG_OK || text->size - before < wanted;
        window w = {s, batch, text->data, text->data + text->size, s->is_done};
        while (w.at < w.end && step(&w))
            continue;
        if (s->is_done && s->open_arrays)
            add_record(&w, w.end, w.end, OPEN_ARRAY);
        used = (size_t)(w.at - text->data);
    }
    ig_buffer_clear(&s->rest);
    if (!s->is_done && !text->failed)
        ig_buffer_add(&s->rest, text->data + used, text->size - used);
    if (!text->failed && !batch->records.failed && !s->rest.failed)
        return status;
    s->is_done = true;
    return ig_fail(error, IG_ERR_NOMEM, "out of memory");
}

void splitter_reset(splitter *s) {
    ig_buffer_free(&s->rest);
    *s = (splitter){0};
}

void split_batch_free(split_batch *batch) {
    ig_buffer_free(&batch->text);
    ig_buffer_free(&batch->records);
}
