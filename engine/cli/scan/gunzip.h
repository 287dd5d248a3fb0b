/* Decompresses gzip. libarchive can too, but it ignores the checksum and the length. */
#ifndef SCAN_GUNZIP_H
#define SCAN_GUNZIP_H

#include "injguard.h"

typedef struct gunzip gunzip;

bool is_gzip(ig_text start);

/* NULL if memory runs out. */
gunzip *gunzip_new(void);
void gunzip_free(gunzip *self);

/* Takes bytes from the front of `packed`, and returns how many it wrote. None means that it needs
 * more, or has failed. */
size_t gunzip_take(gunzip *self, ig_text *packed, char *out, size_t room);

bool gunzip_has_failed(const gunzip *self);
/* What is wrong if the data ends here, or NULL. */
const char *gunzip_fault(const gunzip *self);

#endif
