#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

ig_status ig_fail(ig_error *error, ig_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}
