/* Finds the tool calls and results in a record of any supported format, by shape, at any depth. */
#ifndef IG_FORMATS_H
#define IG_FORMATS_H

#include "injguard.h"
#include "json/json.h"

typedef enum ig_item_kind {
    IG_ITEM_CALL,
    IG_ITEM_RESULT,
    IG_ITEM_EVENT,        /* A native event, which may hold both. */
    IG_ITEM_TOOL,         /* A tool's description and schema. */
    IG_ITEM_USER_MESSAGE, /* The user's own words, without any result that shares the message. */
    IG_ITEM_SYSTEM_MESSAGE,
    IG_ITEM_ASSISTANT_MESSAGE
} ig_item_kind;

/* Lasts until the callback returns; `value` and `holder` last as long as the record. */
typedef struct ig_item {
    ig_item_kind kind;
    const char *format;
    ig_text field;         /* The path from the record to `value`. */
    const ig_json *value;  /* The arguments, result or text, as it stands in the record. */
    const ig_json *holder; /* The object whose shape was recognised. */
    ig_text tool;          /* Absent on most results: join them to their call by `call_id`. */
    ig_text call_id;
    ig_text agent;
    ig_text time;    /* As the log writes it: a date, or a number since 1970. */
    bool is_history; /* Of a kind that later requests send again. */
} ig_item;

typedef void ig_item_fn(void *user, const ig_item *item);

/* Reports the items in the order in which they stand. Paths start with `field`. */
ig_status ig_read_items(const ig_json *record, ig_text field, ig_item_fn *on_item, void *user,
                        ig_error *error);

/* The same for a log's record, whose envelope may keep a body as JSON inside a string. What is
 * found in such a string lasts only until the callback returns. */
ig_status ig_read_log_items(ig_scanner *scanner, const ig_json *record, ig_item_fn *on_item,
                            void *user, ig_error *error);

/* The item's value or, for arguments that are JSON inside a string, what they decode to. That lasts
 * until the scanner decodes another item. NULL if memory runs out. */
const ig_json *ig_item_content(ig_scanner *scanner, const ig_item *item);

/* Checks one item, decoding JSON that it holds inside a string. The item sets the side, and the
 * tool where it names one; `context` sets the agent. */
const ig_verdict *ig_check_item(ig_scanner *scanner, const ig_context *context,
                                const ig_item *item);

#endif
