/* The normaliser, the decoders and the matcher. */
#include "fuzz.h"

#include "detect/letters.h"

static void check_whole(ig_text text) {
    const ig_verdict *verdict = ig_check_text(fuzz_scanner, &fuzz_context, text.data, text.size);
    assert_sound(verdict);
    for (size_t i = 0; i < verdict->finding_count; i++)
        assert(verdict->findings[i].end <= text.size);
}

static void check_in_two(ig_text text, size_t cut) {
    ig_text line = ig_verdict_json(fuzz_scanner);
    char *whole = strndup(line.data, line.size);
    ig_text_begin(fuzz_scanner, &fuzz_context);
    ig_text_write(fuzz_scanner, text.data, cut);
    ig_text_write(fuzz_scanner, text.data + cut, text.size - cut);
    ig_text_end(fuzz_scanner);
    assert(ig_text_is(ig_verdict_json(fuzz_scanner), whole));
    free(whole);
}

/* Inputs are short, so some are moved to where the first segment ends in their middle. */
static void check_across_segments(ig_text input) {
    size_t padding = IG_SEGMENT - IG_MIN(input.size / 2, (size_t)IG_SEGMENT);
    char *text = malloc(padding + input.size);
    memset(text, ' ', padding);
    memcpy(text + padding, input.data, input.size);
    check_whole((ig_text){text, padding + input.size});
    check_in_two((ig_text){text, padding + input.size}, padding);
    free(text);
}

void fuzz(ig_text input) {
    check_whole(input);
    check_in_two(input, input.size / 2);
    if (input.size % 32 == 0)
        check_across_segments(input);
}
