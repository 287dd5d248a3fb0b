#include "check/scanner.h"

#include "base/base.h"

#include <stdlib.h>

ig_status ig_scanner_new(const ig_db *db, ig_scanner **out, ig_error *error) {
    *out = NULL;
    ig_scanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory while making a scanner");
    ig_status status = ig_detector_new(db, &scanner->detector, error);
    if (status != IG_OK) {
        free(scanner);
        return status;
    }
    scanner->blank_check.detection = (ig_detect_options){.on_match = ig_on_match, .user = scanner};
    scanner->blank_verdict.findings = scanner->findings;
    ig_check_open(scanner, NULL);
    ig_check_fail(scanner, IG_ERR_USAGE, "nothing has been checked yet");
    ig_decide(scanner);
    *out = scanner;
    return IG_OK;
}

void ig_scanner_free(ig_scanner *scanner) {
    if (!scanner)
        return;
    ig_detector_free(scanner->detector);
    for (size_t i = 0; i < IG_COUNT(scanner->finding_texts); i++)
        ig_buffer_free(&scanner->finding_texts[i]);
    for (size_t i = 0; i < IG_COUNT(scanner->docs); i++)
        ig_json_doc_free(scanner->docs[i]);
    ig_buffer_free(&scanner->field);
    ig_buffer_free(&scanner->message);
    ig_buffer_free(&scanner->line);
    ig_buffer_free(&scanner->results);
    free(scanner);
}

void ig_scanner_set_audit(ig_scanner *scanner, ig_audit_fn *audit, void *user) {
    scanner->audit = audit;
    scanner->audit_user = user;
}

ig_json_doc *ig_scanner_doc(ig_scanner *scanner, size_t index) {
    if (!scanner->docs[index])
        scanner->docs[index] = ig_json_doc_new();
    return scanner->docs[index];
}
