/* Rebuilds a session's task from the transcript that its host keeps, since a hook keeps nothing. */
#ifndef HOOK_TRANSCRIPT_H
#define HOOK_TRANSCRIPT_H

#include "json/json.h"

/* Reads the transcript that the hook's input names. `*out` is NULL if it names none, or if the
 * user's words are not in it. */
ig_status hook_read_task(const ig_json *input, ig_task **out, ig_error *error);

#endif
