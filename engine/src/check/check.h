/* Checks of JSON that is already parsed, for the readers of logs and of hosts' requests. */
#ifndef IG_CHECK_H
#define IG_CHECK_H

#include "injguard.h"
#include "json/json.h"

/* Checks every string in `value`, keys too, as one call or result of `context->tool`.
 * Findings name their field by a path that starts with `field`. */
const ig_verdict *ig_check_value(ig_scanner *scanner, const ig_context *context, ig_text field,
                                 const ig_json *value);

/* The same for a call or result that is spread over several values. */
void ig_values_begin(ig_scanner *scanner, const ig_context *context);
void ig_values_add(ig_scanner *scanner, ig_text field, const ig_json *value);
/* Adds a member of an object, as the field of that name. */
void ig_values_add_member(ig_scanner *scanner, const ig_json *member);
/* Names the call that a result answers, for the exceptions that go by the path of a file. */
void ig_values_answer(ig_scanner *scanner, const ig_json *arguments);
const ig_verdict *ig_values_end(ig_scanner *scanner);

/* After ig_text_begin, names the file that the text comes from, for the same exceptions. */
void ig_text_name_file(ig_scanner *scanner, ig_text file);

/* Checks what a user wrote: by the rules for calls, but with no tool to filter or trace. */
const ig_verdict *ig_check_message(ig_scanner *scanner, const ig_context *context, ig_text field,
                                   const ig_json *value);

/* Checks what a tool says about itself: by the rules for results, and named as such if refused. */
const ig_verdict *ig_check_description(ig_scanner *scanner, const ig_context *context,
                                       ig_text field, const ig_json *value);

/* Checks a native event. Its fields' paths start with `field`, which may be empty. */
const ig_verdict *ig_check_parsed_event(ig_scanner *scanner, const ig_context *context,
                                        ig_text field, const ig_json *event);

/* The `error` verdict, under the policy in force, for input that a reader could not scan. */
const ig_verdict *ig_check_failed(ig_scanner *scanner, const ig_context *context, ig_status status,
                                  const char *cause);

/* The same for an event or request that may hold a call. It has the id, agent and tool that `text`
 * shows, and `log` mode does not let it pass if the tool filter might have refused it. */
const ig_verdict *ig_check_unread(ig_scanner *scanner, const ig_context *context, ig_text text,
                                  ig_status status, const char *cause);

/* The same for an event past a limit, whose part after `start` may limit its tools. */
const ig_verdict *ig_check_cut_short(ig_scanner *scanner, const ig_context *context, ig_text start,
                                     const char *cause);

/* Appends the members of a verdict's JSON object, without the braces. */
void ig_verdict_add_members(ig_buffer *out, const ig_verdict *verdict);

/* Documents that the scanner keeps for readers, so that a record costs no set-up: 0 for the record,
 * the others for JSON inside its strings. NULL if memory runs out. */
#define IG_READER_DOCS 4
ig_json_doc *ig_scanner_doc(ig_scanner *scanner, size_t index);

#endif
