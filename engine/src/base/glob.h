/* Patterns for tool names, fields and paths. */
#ifndef IG_GLOB_H
#define IG_GLOB_H

#include "injguard.h"

/* `*` is any run of bytes and `?` any one. Unlike in fnmatch, the brackets of a field's path are
 * ordinary, and a NUL does not end the text. Absent text matches nothing. */
bool ig_glob_matches(const char *glob, ig_text text);

#endif
