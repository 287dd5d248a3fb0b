/* The baseline as a program, for scan.py: prints the seconds that it takes to read a file and scan
 * it with Hyperscan. Compiling the patterns is not counted. */
#include "bench.h"

#include "base/clock.h"

#include <cjson/cJSON.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { TEXT_BLOCK = 128 << 10 };

static const char USAGE[] = "usage: injguard-bench-port text|events|records FILE";

static void scan_text(baseline *b, int fd) {
    static char block[TEXT_BLOCK];
    for (ssize_t size; (size = read(fd, block, sizeof block)) != 0;) {
        BENCH_REQUIRE(size > 0, "cannot read the file");
        baseline_hyperscan(b, (ig_text){block, (size_t)size});
    }
}

static void scan_strings(baseline *b, const cJSON *value) {
    if (value->valuestring)
        baseline_hyperscan(b, ig_text_of(value->valuestring));
    for (const cJSON *child = value->child; child; child = child->next)
        scan_strings(b, child);
}

/* The baseline knows no log formats, so it scans every string of a record. */
static void scan_record(baseline *b, ig_text line) {
    cJSON *record = cJSON_ParseWithLength(line.data, line.size);
    BENCH_REQUIRE(record, "cJSON cannot parse a line");
    scan_strings(b, record);
    cJSON_Delete(record);
}

static void scan_lines(baseline *b, int fd, bool are_events) {
    cli_lines lines = {.fd = fd, .limit = IG_MAX_EVENT_BYTES};
    ig_text line;
    for (cli_line_status status; (status = cli_lines_next(&lines, &line)) != CLI_LINE_END;) {
        if (status != CLI_LINE)
            BENCH_REQUIRE(status == CLI_LINE_WAIT && cli_lines_fill(&lines), "cannot read a line");
        else if (are_events)
            CONTENDER[1].scan_event(&(engines){.baseline = b}, line, IG_SIDE_RESULT);
        else
            scan_record(b, line);
    }
    cli_lines_free(&lines);
}

int main(int argc, char **argv) {
    int fd = argc == 3 ? open(argv[2], O_RDONLY | O_CLOEXEC) : -1;
    BENCH_REQUIRE(fd >= 0, "%s", USAGE);
    baseline *b = baseline_new(BASELINE_PATH);
    uint64_t start = ig_nanoseconds(CLOCK_MONOTONIC);
    if (strcmp(argv[1], "text") == 0)
        scan_text(b, fd);
    else
        scan_lines(b, fd, strcmp(argv[1], "events") == 0);
    printf("%f\n", (double)(ig_nanoseconds(CLOCK_MONOTONIC) - start) / 1e9);
    baseline_free(b);
    return close(fd);
}
