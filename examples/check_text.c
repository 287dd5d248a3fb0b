/* Checks its argument as a tool's result.
 *   cc check_text.c $(pkg-config --cflags --libs injguard) -o check_text */
#include <injguard.h>

#include <stdio.h>
#include <string.h>

static int check(ig_scanner *scanner, const char *text) {
    const ig_verdict *verdict = ig_check_text(scanner, NULL, text, strlen(text));
    printf("%s\n", ig_action_name(verdict->action));
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const ig_finding *finding = &verdict->findings[i];
        printf("%s at bytes %zu-%zu\n", finding->rule->id, finding->start, finding->end);
    }
    return verdict->allowed ? 0 : 1;
}

int main(int argc, char **argv) {
    ig_db *db = NULL;
    ig_scanner *scanner = NULL;
    ig_error error = {"usage: check_text TEXT"};
    int status = 2;
    if (argc == 2 && ig_db_open(NULL, &db, &error) == IG_OK &&
        ig_scanner_new(db, &scanner, &error) == IG_OK)
        status = check(scanner, argv[1]);
    else
        (void)fprintf(stderr, "%s\n", error.message);
    ig_scanner_free(scanner);
    ig_db_free(db);
    return status;
}
