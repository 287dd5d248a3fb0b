/* The latest conversations, in bounded memory. LiteLLM sends a model's reply without the
 * conversation that led to it, and provenance needs both. */
#ifndef SERVE_TRANSCRIPTS_H
#define SERVE_TRANSCRIPTS_H

#include "base/buffer.h"

#include <pthread.h>

enum { TRANSCRIPTS_KEPT = 4096, TRANSCRIPT_BYTES_KEPT = 128 << 20 };

typedef struct transcripts {
    pthread_mutex_t lock;
    size_t oldest, next; /* They only grow. */
    size_t bytes;
    uint64_t keys[TRANSCRIPTS_KEPT];
    ig_buffer texts[TRANSCRIPTS_KEPT];
} transcripts;

/* Forgets the oldest to make room. False if memory runs out. */
bool transcripts_keep(transcripts *kept, uint64_t key, ig_text text);
/* Appends the latest text with that key, if it is still there. */
void transcripts_copy(transcripts *kept, uint64_t key, ig_buffer *out);
void transcripts_free(transcripts *kept);

#endif
