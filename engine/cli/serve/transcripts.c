#include "transcripts.h"

static void forget_oldest(transcripts *kept) {
    ig_buffer *text = &kept->texts[kept->oldest++ % TRANSCRIPTS_KEPT];
    kept->bytes -= text->capacity;
    ig_buffer_free(text);
}

bool transcripts_keep(transcripts *kept, uint64_t key, ig_text text) {
    ig_buffer copy = {0};
    ig_buffer_add(&copy, text.data, text.size);
    if (copy.failed)
        return false;
    pthread_mutex_lock(&kept->lock);
    while (kept->oldest < kept->next && (kept->next - kept->oldest == TRANSCRIPTS_KEPT ||
                                         kept->bytes + copy.capacity > TRANSCRIPT_BYTES_KEPT))
        forget_oldest(kept);
    size_t slot = kept->next++ % TRANSCRIPTS_KEPT;
    kept->keys[slot] = key;
    kept->texts[slot] = copy;
    kept->bytes += copy.capacity;
    pthread_mutex_unlock(&kept->lock);
    return true;
}

void transcripts_copy(transcripts *kept, uint64_t key, ig_buffer *out) {
    pthread_mutex_lock(&kept->lock);
    for (size_t at = kept->next; at > kept->oldest; at--) {
        size_t slot = (at - 1) % TRANSCRIPTS_KEPT;
        if (kept->keys[slot] == key) {
            ig_buffer_add(out, kept->texts[slot].data, kept->texts[slot].size);
            break;
        }
    }
    pthread_mutex_unlock(&kept->lock);
}

void transcripts_free(transcripts *kept) {
    while (kept->oldest < kept->next)
        forget_oldest(kept);
}
