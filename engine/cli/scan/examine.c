#include "examine.h"

#include "base/base.h"
#include "check/check.h"
#include "formats/record.h"
#include "line_index.h"
#include "paths.h"
#include "progress.h"

enum { TEXT_CHUNK = 128 * LINES_BLOCK };

/* One record on its way through the checks. */
typedef struct visit {
    const scan_setup *setup;
    outcome *out;
    size_t record;
    ig_text unread; /* The record, from the latest place whose line was asked for. */
    size_t line;    /* Of that place. */
    bool may_put_off;
    bool has_items, has_conversation, is_incomplete;
} visit;

/* Items come in order, so each newline is counted once. One that was decoded from a string stands
 * outside the record's text, and takes the line of the item before it. */
static size_t line_of(visit *v, const ig_json *value) {
    size_t distance = (uintptr_t)ig_json_source(value).data - (uintptr_t)v->unread.data;
    if (distance >= v->unread.size)
        return v->line;
    const char *end = v->unread.data + distance;
    for (const char *at = v->unread.data; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        v->line++;
    v->unread = (ig_text){end, v->unread.size - distance};
    return v->line;
}

static uint64_t fingerprint(const ig_finding *finding, uint64_t content) {
    return ig_hash_text(ig_text_of(finding->rule->id), content);
}

static bool contains(ig_text text, const char *marker) {
    return text.data && memmem(text.data, text.size, marker, strlen(marker)) != NULL;
}

static bool is_cut_by_logger(const ig_item *item) {
    if (item->kind == IG_ITEM_TOOL || strcmp(item->format, "litellm") != 0)
        return false;
    bool is_scanned = item->kind == IG_ITEM_CALL || item->kind == IG_ITEM_RESULT;
    return ig_text_is(ig_json_string(item->value), "redacted-by-litellm") ||
           (is_scanned && contains(ig_json_source(item->value), "litellm_truncated"));
}

/* The tool's name decides which exceptions apply, and the call may be in an earlier batch. */
static void put_off(visit *v, const ig_item *item) {
    const note waiting = {.kind = NOTE_PUT_OFF,
                          .is_history = item->is_history,
                          .line = line_of(v, item->value),
                          .record = v->record,
                          .format = item->format};
    ig_buffer_add(&v->out->notes, &waiting, sizeof waiting);
    const ig_text texts[] = {item->field, item->call_id, item->agent, item->time,
                             ig_json_source(item->value)};
    for (size_t i = 0; i < IG_COUNT(texts); i++)
        outcome_add_text(v->out, texts[i]);
}

static void add_flagged(visit *v, const ig_checked *checked, note item) {
    ig_time time;
    scan_event event = {.verdict = checked->verdict,
                        .file = v->out->file.data,
                        .line = line_of(v, checked->item->value),
                        .record = v->record,
                        .side = ig_checked_side(checked),
                        .format = checked->item->format,
                        .time = ig_time_format(checked->item->time, &time),
                        .content = checked->content};
    if (checked->item->kind != IG_ITEM_EVENT)
        event.call_id = checked->item->call_id;
    uint64_t identity = ig_checked_identity(checked);
    for (size_t i = 0; i < event.verdict->finding_count; i++) {
        event.lines[i] = event.line;
        event.fingerprints[i] = fingerprint(&event.verdict->findings[i], identity);
    }
    outcome_add_item(v->out, v->setup, item, checked->item->tool, &event);
}

static bool is_bypass(const ig_verdict *verdict) {
    return !verdict->scanned && verdict->status == IG_OK;
}

static void note_checked(void *user, const ig_checked *checked) {
    visit *v = user;
    const ig_item *item = checked->item;
    const ig_verdict *verdict = checked->verdict;
    v->is_incomplete |= is_cut_by_logger(item);
    v->has_conversation |= !verdict;
    v->has_items |= verdict != NULL;
    if (!verdict)
        return;
    bool is_unnamed = item->kind == IG_ITEM_RESULT && checked->call && !item->tool.data;
    if (v->may_put_off && is_unnamed && (ig_is_flagged(verdict) || !verdict->scanned)) {
        put_off(v, item);
        return;
    }
    const note counted = {.is_call = checked->has_call,
                          .is_result = checked->has_result,
                          .is_bypassed = is_bypass(verdict),
                          .call = checked->has_call ? checked->call : 0,
                          .history_key = ig_checked_history_key(checked)};
    if (ig_is_flagged(verdict))
        add_flagged(v, checked, counted);
    else
        outcome_add_item(v->out, v->setup, counted, item->tool, NULL);
    if (verdict->status != IG_OK)
        outcome_add_problem(v->out, line_of(v, item->value), verdict->error);
}

static void examine_record(examiner *e, const split_record *record, outcome *out) {
    ig_text text = split_text(&e->batch, record);
    visit v = {.setup = e->setup,
               .out = out,
               .record = record->number,
               .unread = text,
               .line = record->line,
               .may_put_off = true};
    ig_error error;
    ig_status status =
        ig_check_items(e->scanner, &e->setup->context, &e->calls, text, note_checked, &v, &error);
    out->counts.records++;
    if (status != IG_OK)
        outcome_add_problem(out, record->line, error.message);
    else if (v.is_incomplete)
        outcome_add_problem(out, record->line, "LiteLLM redacted or shortened this record's text");
    else if (!v.has_items && v.has_conversation)
        out->counts.conversation++;
    else if (!v.has_items)
        out->counts.unrecognised++;
}

void examine_batch(examiner *e, outcome *out) {
    e->calls.count = 0;
    for (size_t i = 0; i < split_count(&e->batch); i++) {
        const split_record *record = &split_records(&e->batch)[i];
        if (record->problem)
            outcome_add_problem(out, record->line, record->problem);
        else
            examine_record(e, record, out);
    }
}

void examine_put_off(examiner *e, const note *put_off, const char **texts, ig_calls *calls,
                     outcome *out) {
    ig_item item = {
        .kind = IG_ITEM_RESULT, .format = put_off->format, .is_history = put_off->is_history};
    item.field = outcome_take_text(texts);
    item.call_id = outcome_take_text(texts);
    item.agent = outcome_take_text(texts);
    item.time = outcome_take_text(texts);
    ig_text source = outcome_take_text(texts);
    ig_json_doc *doc = ig_scanner_doc(e->scanner, 0);
    /* It has been parsed once, so only memory can fail. */
    if (!doc || ig_json_parse(doc, source, &item.value, NULL) != IG_OK) {
        outcome_add_problem(out, put_off->line, "out of memory");
        return;
    }
    visit v = {.setup = e->setup, .out = out, .record = put_off->record, .line = put_off->line};
    ig_check_log_item(e->scanner, &e->setup->context, calls, &item, note_checked, &v);
}

static void add_flagged_text(const scan_setup *setup, const ig_verdict *verdict, line_index *index,
                             outcome *out) {
    scan_event event = {
        .verdict = verdict, .file = out->file.data, .side = setup->context.side, .format = "text"};
    if (!line_index_find(index, verdict, event.lines))
        outcome_add_problem(out, 0, "no room for a temporary file, so its line numbers are lost");
    event.line = event.lines[0];
    /* With the name in it, the same words are new when they turn up in another file. */
    uint64_t name = ig_hash_text(ig_text_of(path_last_part(event.file)), 0);
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const ig_finding *finding = &verdict->findings[i];
        event.fingerprints[i] = fingerprint(finding, ig_hash_text(finding->excerpt, name));
    }
    outcome_add_item(out, setup, (note){.is_text = true}, (ig_text){0}, &event);
}

void examine_text(examiner *e, input *in, outcome *out) {
    ig_buffer *chunk = &e->batch.text;
    line_index index = {0};
    ig_error error;
    ig_status status = IG_OK;
    ig_text_begin(e->scanner, &e->setup->context);
    ig_text_name_file(e->scanner, ig_buffer_text(&out->file));
    do {
        ig_buffer_clear(chunk);
        status = input_read(in, chunk, TEXT_CHUNK, &error);
        ig_text_write(e->scanner, chunk->data, chunk->size);
        line_index_add(&index, ig_buffer_text(chunk));
        progress_add(e->setup->progress, input_take_progress(in));
    } while (status == IG_OK && chunk->size == TEXT_CHUNK);
    const ig_verdict *verdict = ig_text_end(e->scanner);
    const note counted = {.is_text = true, .is_bypassed = is_bypass(verdict)};
    if (ig_is_flagged(verdict))
        add_flagged_text(e->setup, verdict, &index, out);
    else
        outcome_add_item(out, e->setup, counted, (ig_text){0}, NULL);
    if (status != IG_OK || verdict->status != IG_OK)
        outcome_add_problem(out, 0, status != IG_OK ? error.message : verdict->error);
    line_index_free(&index);
}
