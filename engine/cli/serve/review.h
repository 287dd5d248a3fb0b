/* Checks what a gateway sends, part by part, and comes to one decision: pass it, pass it with some
 * results withheld, or refuse it. */
#ifndef SERVE_REVIEW_H
#define SERVE_REVIEW_H

#include "exchange.h"
#include "formats/formats.h"
#include "policy/policy.h"

typedef struct withheld {
    const ig_json *value;
    size_t notice_start, notice_size;
} withheld;

typedef struct review {
    exchange *ex;
    const ig_settings *settings;
    /* Whether the host can put a notice in place of this result. NULL if it never can. */
    bool (*can_withhold)(const ig_item *result);
    /* Holds copies of the conversation's calls, to be checked only if it shows none itself. */
    const ig_json *copied_calls;
    bool has_no_calls; /* The route carries only results. */

    ig_task *task;      /* NULL unless provenance is on. */
    bool is_refused;    /* Then the reply is written. */
    ig_buffer withheld; /* Of `withheld`, in the order of the request. */
    ig_buffer notices;
} review;

/* Settles the agent. If the caller may not be it, the review is refused from the start. */
void review_begin(review *self, exchange *ex);
void review_end(review *self);

/* The parsed body. NULL if there is nothing more to check. */
const ig_json *review_body(review *self);
/* For what cannot be scanned: it is refused, unless the agent's mode is `log`. */
void review_fail(review *self, ig_status status, const char *cause);
/* The same for a body whose calls could not be read, which is refused if tools are filtered. */
void review_unread(review *self, ig_status status, const char *cause);
void review_verdict(review *self, const ig_verdict *verdict);

/* Checks a request to a model, or any other message that holds calls, results or tools. */
void review_request(review *self, const ig_json *request, ig_text field);
/* Checks a model's reply. `request` was checked before, and serves for provenance; it may be NULL.
 */
void review_reply(review *self, const ig_json *request, const ig_json *reply, ig_text field);

/* The results to withhold: none once the review is refused. */
const withheld *review_withheld(const review *self, size_t *count);
ig_text review_notice(const review *self, const withheld *result);

#endif
