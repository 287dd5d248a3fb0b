/* The whole hook command, as each host in turn. Its default settings open no file that an event
 * names; the formats of transcripts are fuzz_log's. */
#include "fuzz.h"

#include "cli.h"

#include <sys/mman.h>
#include <unistd.h>

static void replace_stream(int stream, ig_text content) {
    int file = memfd_create("stream", 0);
    assert(pwrite(file, content.data, content.size, 0) == (ssize_t)content.size);
    assert(dup2(file, stream) == stream && close(file) == 0);
}

void fuzz(ig_text input) {
    static char *const hosts[] = {"claude", "codex", "gemini", "cursor"};
    unsetenv("INJGUARD_CONFIG");
    for (size_t i = 0; i < IG_COUNT(hosts); i++) {
        replace_stream(STDIN_FILENO, input);
        replace_stream(STDOUT_FILENO, ig_text_of(""));
        optind = 0;
        /* A host takes any other exit code as leave to go on. */
        int code = cmd_hook(4, (char *[]){"hook", hosts[i], "--rules-db", DATABASE, NULL});
        assert(code == CLI_EXIT_CLEAN || code == CLI_EXIT_ERROR);
        ig_buffer answer = {0};
        assert(ig_buffer_add_file(&answer, "/dev/stdout", SIZE_MAX, NULL) == IG_OK);
        assert_json_lines(ig_buffer_text(&answer));
        ig_buffer_free(&answer);
    }
}
