/* Turns the JSON of one scope, the defaults or an agent, into settings. */
#ifndef IG_POLICY_READER_H
#define IG_POLICY_READER_H

#include "policy/policy.h"

/* A chain of allocations that are freed together. */
typedef struct ig_policy_block {
    struct ig_policy_block *next;
    max_align_t data[];
} ig_policy_block;

typedef struct ig_policy_reader {
    const ig_db *db;
    ig_policy_block **blocks;
    char scope[128]; /* Where in the file, for messages. */
    ig_error *error;
} ig_policy_reader;

/* These return NULL, with the error written, if memory runs out. */
void *ig_policy_allocate(ig_policy_reader *reader, size_t size);
const char *ig_policy_copy(ig_policy_reader *reader, ig_text text);

/* Writes "SCOPE: BEFORE "NAME"AFTER" and returns IG_ERR_CONFIG. */
ig_status ig_policy_refuse(ig_policy_reader *reader, const char *before, ig_text name,
                           const char *after);

/* Puts each member of `object` at its key's index in `found`; refuses unknown and repeated keys. */
ig_status ig_policy_members(ig_policy_reader *reader, const ig_json *object,
                            const char *const *keys, size_t count, const ig_json **found);

/* Changes what `scope`, which may be NULL, sets. */
ig_status ig_settings_read(ig_policy_reader *reader, const ig_json *scope, ig_settings *settings);

#endif
