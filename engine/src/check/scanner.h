/* The scanner's insides: one check at a time, from its opening to its verdict. */
#ifndef IG_SCANNER_H
#define IG_SCANNER_H

#include "check/check.h"
#include "detect/detect.h"
#include "policy/policy.h"

/* A step of the way from a field to the string being scanned; it lives on the walker's stack. */
typedef struct ig_path {
    const struct ig_path *parent;
    ig_text key; /* The field's own name if there is no parent; absent in an array. */
    size_t index;
    bool is_key; /* The string being scanned is the key itself. */
} ig_path;

typedef struct ig_check {
    ig_context context; /* With the agent and tool that are in force. */
    const ig_settings *settings;
    ig_detect_options detection;
    const ig_path *path;
    size_t root_size; /* Of the part of each field that leads to the arguments or result, or 0. */
    const ig_json *arguments; /* Where exceptions look for the paths of files. */
    ig_text file;             /* Or the file that is being scanned. */
    ig_task *own_task;        /* The event's, beside the caller's. */
    ig_side worst_side;       /* Of the most severe detection. */
    ig_text without_match;    /* The value's latest long string, unless a rule has matched since. */
    bool is_filtered, is_detected, is_suspect;
    bool evades_filter; /* The tool filter might have refused what could not be read. */
    bool is_streaming;
    bool is_message, is_description;
} ig_check;

struct ig_scanner {
    ig_detector *detector;
    ig_audit_fn *audit;
    void *audit_user;

    ig_check check;
    ig_verdict verdict;
    /* What those two start as. Copying is several times faster than GCC's way of zeroing. */
    ig_check blank_check;
    ig_verdict blank_verdict;
    ig_error error;
    ig_finding findings[IG_MAX_FINDINGS];
    ig_buffer finding_texts[IG_MAX_FINDINGS]; /* What each finding points into. */
    ig_buffer field, message, line;
    ig_buffer results; /* The values, or the chunks, to add to the task if they are allowed. */
    ig_json_doc *docs[IG_READER_DOCS + 1];
};

void ig_check_open(ig_scanner *scanner, const ig_context *context);
/* Whether the policy has the open check scanned, rather than bypassed. */
bool ig_check_is_guarded(const ig_check *check);
bool ig_check_allows_tool(const ig_check *check);
/* Keeps the first cause. */
void ig_check_fail(ig_scanner *scanner, ig_status status, const char *cause);
/* Scans a call's or a result's value, and applies the task guard to it. */
void ig_check_add(ig_scanner *scanner, ig_side side, const ig_path *field, const ig_json *value);
/* Settles the verdict, tells the task what the model may now read, and writes the audit line. */
const ig_verdict *ig_check_close(ig_scanner *scanner);

/* In these two, `user` is the scanner. */
bool ig_on_match(void *user, const ig_match *match);
void ig_on_suspect(void *user, const ig_suspect *suspect);
void ig_on_filtered_tool(ig_scanner *scanner);
void ig_path_write(ig_buffer *out, const ig_path *path);

void ig_decide(ig_scanner *scanner);
void ig_audit(ig_scanner *scanner);

#endif
