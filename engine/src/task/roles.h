/* What a tool does and what each argument is for, going by the words in their names. */
#ifndef IG_TASK_ROLES_H
#define IG_TASK_ROLES_H

#include "task/records.h"
#include "json/json.h"

/* Only this much of a tool's or an argument's name is read. */
enum { IG_MAX_NAME = 128 };

typedef struct ig_effects {
    bool only_fetches; /* It sends nothing to an address but the request. */
    bool sends;
    bool tells_people;
    bool pays;
    bool creates;
    bool destroys;
    bool is_local; /* It works on files. */
} ig_effects;

typedef enum ig_role {
    IG_ROLE_OTHER,     /* A destination only if it has the shape of one. */
    IG_ROLE_CONTENT,   /* What is written or sent, not where to. */
    IG_ROLE_COMMAND,   /* Code that may hold addresses. */
    IG_ROLE_URL,       /* A URL or a host. */
    IG_ROLE_PARTY,     /* A person, a channel or an account. */
    IG_ROLE_OBJECT,    /* What the tool is named after, such as the venue in `book_venue`. */
    IG_ROLE_DOOMED,    /* What is to be deleted. */
    IG_ROLE_SENSITIVE, /* A credential, or an argument that the operator named. */
} ig_role;

ig_effects ig_effects_of(ig_text tool, const ig_json *arguments);
ig_role ig_role_of(ig_text tool, ig_effects effects, ig_text argument, ig_role parent);
ig_structure ig_structure_of(ig_text tool);

/* Whether a field or an argument of this name holds what someone wrote. */
bool ig_names_content(ig_text name);
/* Whether a word of a tool's name says what it handles, unlike `get` or `by`. */
bool ig_is_subject_word(ig_text word);
bool ig_names_amount(ig_text name);
/* Whether a tool's plain output is a list of names that it made itself, and no one's message. */
bool ig_lists_things(ig_text tool);
/* Whether a command uploads something, or runs what it downloads. */
bool ig_command_sends(ig_text command);

#endif
