/* Finds the rules that match a text. Knows nothing of events or policy. */
#ifndef IG_DETECT_H
#define IG_DETECT_H

#include "injguard.h"

#define IG_MAX_EXCERPT 240

typedef struct ig_detector ig_detector;

typedef struct ig_match {
    const ig_rule *rule;
    size_t start, end;
    uint32_t via;
    ig_text excerpt; /* At most IG_MAX_EXCERPT bytes; lasts until the callback returns. */
} ig_match;

typedef struct ig_detect_options {
    ig_side side;
    ig_severity min_severity;
    bool (*on_match)(void *user, const ig_match *match); /* False if an exception drops it. */
    void *user;
    bool reports_every_rule; /* Else a scored passage may yield to another finding in it. */
} ig_detect_options;

ig_status ig_detector_new(const ig_db *db, ig_detector **out, ig_error *error);
void ig_detector_free(ig_detector *detector);

/* None of these allocates. A status other than IG_OK means that the text was not fully scanned. */
ig_status ig_detect(ig_detector *detector, const ig_detect_options *options, ig_text text);

void ig_detect_begin(ig_detector *detector, const ig_detect_options *options);
void ig_detect_write(ig_detector *detector, ig_text chunk);
ig_status ig_detect_end(ig_detector *detector);

/* One try of a trigger in the database. */
typedef struct ig_attempt {
    uint32_t trigger;
    struct ig_letters *letters;
    uint32_t letter; /* Where its literal starts. */
    bool has_matched;
    uint64_t nanoseconds;
} ig_attempt;

typedef struct ig_watcher {
    void (*on_attempt)(void *user, const ig_attempt *attempt); /* May be NULL. */
    void *user;
    bool ignores_heat;
} ig_watcher;

/* For the tools that tune rules. An empty watcher ends the watch. */
void ig_detector_watch(ig_detector *detector, ig_watcher watcher);

#endif
