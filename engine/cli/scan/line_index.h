/* Turns offsets into line numbers for a text that was streamed and cannot be read again. It keeps
 * one bit for each byte, and moves the bits of a long text to a temporary file. */
#ifndef SCAN_LINE_INDEX_H
#define SCAN_LINE_INDEX_H

#include "base/buffer.h"

#include <stdio.h>

enum { LINES_BLOCK = 512 };

/* Empty when zeroed. */
typedef struct line_index {
    ig_buffer bits;
    FILE *spill;
    bool failed;
} line_index;

/* Every chunk but the last is a multiple of LINES_BLOCK long. */
void line_index_add(line_index *index, ig_text chunk);

/* Writes the line on which each finding starts; false if the index could not be kept. */
bool line_index_find(line_index *index, const ig_verdict *verdict, size_t *lines);

void line_index_free(line_index *index);

#endif
