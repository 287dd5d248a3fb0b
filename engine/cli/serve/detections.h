/* The latest detections, for the console. The audit log is the lasting record. */
#ifndef SERVE_DETECTIONS_H
#define SERVE_DETECTIONS_H

#include "base/buffer.h"

#include <pthread.h>

enum { DETECTIONS_KEPT = 200 };

typedef struct detections {
    pthread_mutex_t lock;
    size_t count;
    ig_buffer ring[DETECTIONS_KEPT]; /* JSON objects. */
} detections;

void detections_add(detections *recent, const char *route, const ig_verdict *verdict);
/* Appends a JSON array, newest first. */
void detections_list(detections *recent, ig_buffer *out);
void detections_free(detections *recent);

#endif
