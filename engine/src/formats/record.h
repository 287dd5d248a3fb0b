/* Checks a log's record item by item: the part that ig_check_record and `scan` share. */
#ifndef IG_FORMATS_RECORD_H
#define IG_FORMATS_RECORD_H

#include "formats/formats.h"
#include "formats/memory.h"

/* Lasts until the callback returns. */
typedef struct ig_checked {
    const ig_item *item;
    const ig_verdict *verdict; /* NULL for messages and tool descriptions, which are not checked. */
    const ig_json *content;    /* The item's value, decoded. */
    uint64_t call;             /* The key in ig_calls of a call or its result; else 0. */
    bool has_call, has_result; /* A native event may have both. */
} ig_checked;

typedef void ig_checked_fn(void *user, const ig_checked *checked);

/* Adds the record's calls to `calls`, and names its results from there. */
ig_status ig_check_items(ig_scanner *scanner, const ig_context *context, ig_calls *calls,
                         ig_text record, ig_checked_fn *on_checked, void *user, ig_error *error);

/* The same for one item, for a reader that puts a result off until its call is known. */
void ig_check_log_item(ig_scanner *scanner, const ig_context *context, ig_calls *calls,
                       const ig_item *item, ig_checked_fn *on_checked, void *user);

/* Depends on what the call or result holds, and not on where it stands. */
uint64_t ig_checked_identity(const ig_checked *checked);
/* Its key in ig_seen, or 0 if it is not history. */
uint64_t ig_checked_history_key(const ig_checked *checked);

/* A call is the side of an event that has both, unless its worst finding is in the result. */
ig_side ig_checked_side(const ig_checked *checked);

static inline bool ig_is_flagged(const ig_verdict *verdict) {
    return verdict->finding_count > 0;
}

typedef struct ig_time {
    char text[48];
} ig_time;

/* A log's time as RFC 3339, written in `room`; absent if it is no time that can be read. */
ig_text ig_time_format(ig_text written, ig_time *room);

#endif
