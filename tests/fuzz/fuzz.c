#include "fuzz.h"

ig_db *fuzz_db;
ig_scanner *fuzz_scanner;
ig_context fuzz_context;
static ig_json_doc *doc;

static const char POLICY[] =
    "{\"defaults\":{\"injection_guard_min_severity\":\"LOW\",\"injection_guard_check_messages\":1,"
    "\"read_only_tools\":[\"read_*\"],\"trusted_destinations\":[\"*.example.org\"],"
    "\"exceptions\":[{\"category\":\"Obfuscation\",\"path\":\"tests/*\",\"reason\":\"data\"}]},"
    "\"agents\":{\"ops\":{\"super\":1},"
    "\"writer\":{\"injection_guard_mode\":\"warn\",\"allowed_tools\":[\"builtin\"]}}}";

ig_text take_line(ig_text *rest) {
    const char *newline = memchr(rest->data, '\n', rest->size);
    ig_text line = {rest->data, newline ? (size_t)(newline - rest->data) : rest->size};
    size_t taken = line.size + (newline != NULL);
    *rest = (ig_text){rest->data + taken, rest->size - taken};
    return line;
}

void assert_json_lines(ig_text lines) {
    while (lines.size) {
        const ig_json *root;
        assert(ig_json_parse(doc, take_line(&lines), &root, NULL) != IG_ERR_PARSE);
    }
}

void assert_sound(const ig_verdict *verdict) {
    assert(!verdict->allowed || (verdict->status == IG_OK && verdict->finding_count == 0));
    assert(verdict->allowed || verdict->message);
    assert(verdict->finding_count <= IG_MAX_FINDINGS);
    for (size_t i = 0; i < verdict->finding_count; i++) {
        assert(verdict->findings[i].start <= verdict->findings[i].end);
        assert(verdict->findings[i].rule->severity <= verdict->severity);
    }
    assert_json_lines(ig_verdict_json(fuzz_scanner));
}

static void audit(void *user, const char *line, size_t size) {
    (void)user;
    assert_json_lines((ig_text){line, size});
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    ig_policy *policy;
    doc = ig_json_doc_new();
    assert(ig_db_open(NULL, &fuzz_db, NULL) == IG_OK);
    assert(ig_policy_parse(fuzz_db, POLICY, strlen(POLICY), &policy, NULL) == IG_OK);
    assert(ig_scanner_new(fuzz_db, &fuzz_scanner, NULL) == IG_OK);
    ig_scanner_set_audit(fuzz_scanner, audit, NULL);
    fuzz_context.policy = policy;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz((ig_text){(const char *)data, size});
    return 0;
}
