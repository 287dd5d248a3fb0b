#include "diagnostic.h"

#include <stdio.h>

static unsigned errors, warnings;

static void report(place where, const char *kind, const char *help, const char *message) {
    long column = *where.text ? g_utf8_pointer_to_offset(where.text, where.at) : 0;
    g_autofree char *whole = g_strdup_printf("%s:%u:%ld: %s: %s\n%5u | %s\n      | %*s^\n"
                                             "  help: %s\n",
                                             where.file, where.line, column + 1, kind, message,
                                             where.line, where.text, (int)column, "", help);
    /* Examples are attacks, and must not drive the terminal. */
    for (const char *at = whole; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\n' || g_unichar_isprint(c))
            (void)fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stderr);
        else
            (void)fputc(c == '\t' ? ' ' : '?', stderr);
    }
}

void report_error(place where, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(where, "error", help, message);
    errors++;
}

void report_warning(place where, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(where, "warning", help, message);
    warnings++;
}

unsigned error_count(void) {
    return errors;
}

unsigned warning_count(void) {
    return warnings;
}
