/* The C side of python.py: prints the CPU seconds that checking each line of a file takes. */
#include "base/base.h"
#include "base/buffer.h"

#include <stdio.h>
#include <time.h>

static double time_pass(ig_scanner *scanner, ig_text events) {
    clock_t start = clock();
    const char *last = events.data + events.size;
    for (const char *at = events.data, *end; (end = memchr(at, '\n', last - at)); at = end + 1)
        ig_check_event(scanner, NULL, at, (size_t)(end - at));
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv) {
    ig_buffer events = {0};
    ig_db *db = NULL;
    ig_scanner *scanner = NULL;
    ig_error error = {"usage: injguard-bench-python EVENTS"};
    bool is_ready = argc == 2 && !ig_buffer_add_file(&events, argv[1], SIZE_MAX, &error) &&
                    !ig_db_open(NULL, &db, &error) && !ig_scanner_new(db, &scanner, &error);
    if (is_ready) {
        time_pass(scanner, ig_buffer_text(&events));
        printf("%f\n", time_pass(scanner, ig_buffer_text(&events)));
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    ig_scanner_free(scanner);
    ig_db_free(db);
    ig_buffer_free(&events);
    return is_ready ? 0 : 2;
}
