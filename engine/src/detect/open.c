/* Opens a database file, or the one that the build embeds. injguard-rulegen, which makes that one,
 * links every other file of the detector. */
#include "base/buffer.h"
#include "detect/database.h"

static const size_t MAX_DATABASE = (size_t)1 << 30;

__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        "ig_shipped_start: .incbin \"" IG_SHIPPED_DATABASE "\"\n"
        "ig_shipped_end:\n"
        ".popsection\n");
extern const char ig_shipped_start[] __attribute__((visibility("hidden")));
extern const char ig_shipped_end[] __attribute__((visibility("hidden")));

ig_status ig_db_open(const char *path, ig_db **out, ig_error *error) {
    *out = NULL;
    if (!path) {
        size_t size = (uintptr_t)ig_shipped_end - (uintptr_t)ig_shipped_start;
        return ig_db_load((ig_text){ig_shipped_start, size}, NULL, out, error);
    }
    ig_buffer file = {0};
    ig_status status = ig_buffer_add_file(&file, path, MAX_DATABASE, error);
    if (status == IG_OK)
        status = ig_db_load(ig_buffer_text(&file), path, out, error);
    if (status == IG_OK)
        (*out)->owned = file.data;
    else
        ig_buffer_free(&file);
    return status;
}
