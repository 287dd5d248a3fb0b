/* Errors and warnings that show the line at fault. */
#ifndef RULEGEN_DIAGNOSTIC_H
#define RULEGEN_DIAGNOSTIC_H

#include <glib.h>
#include <stdbool.h>

typedef struct place {
    const char *file;
    unsigned line;
    const char *text; /* The whole line. */
    const char *at;   /* Within `text`. */
    bool is_shipped;
} place;

void report_error(place where, const char *help, const char *format, ...) G_GNUC_PRINTF(3, 4);
void report_warning(place where, const char *help, const char *format, ...) G_GNUC_PRINTF(3, 4);
unsigned error_count(void);
unsigned warning_count(void);

#endif
