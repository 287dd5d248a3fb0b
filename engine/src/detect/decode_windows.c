/* Leads the decoders to the places that the vector pass finds suspect. */
#include "base/base.h"
#include "detect/decode.h"

/* The first digits in a window may be the end of something other than a list. */
enum { SKIPPED_BYTES = 16 };

/* Says how far the text is then decoded. */
static uint32_t decode_runs(ig_decoder *decoder, const ig_window *window, uint32_t done) {
    for (;;) {
        uint32_t passed = done - IG_MIN(done, window->at);
        if (passed >= IG_WINDOW || !(window->runs >> passed))
            return done;
        uint32_t start = window->at + passed + (uint32_t)__builtin_ctzll(window->runs >> passed);
        uint32_t end = ig_decode_run(decoder, done, start);
        done = IG_MAX(end, start + 1);
    }
}

static uint32_t digit_within(const ig_window *window) {
    return window->at + SKIPPED_BYTES + (uint32_t)__builtin_ctzll(window->digits >> SKIPPED_BYTES);
}

void ig_decode_suspects(ig_decoder *decoder, const ig_vector *vector, ig_span span,
                        ig_suspects wanted) {
    uint32_t runs_until = span.start - IG_MIN(span.start, (uint32_t)IG_MARGIN);
    uint32_t numbers_until = runs_until;
    for (uint32_t at = span.start; at + IG_MIN_RUN <= span.end; at = IG_MAX(at, runs_until)) {
        ig_windows found;
        at = vector->find_windows(&found, decoder->view->bytes, at, span.end);
        for (const ig_window *w = found.suspects; w < found.suspects + found.count; w++) {
            if (wanted == IG_RUNS_AND_NUMBERS)
                runs_until = decode_runs(decoder, w, runs_until);
            if (w->digits && digit_within(w) >= IG_MAX(runs_until, numbers_until))
                numbers_until = ig_decode_numbers(decoder, numbers_until, digit_within(w));
        }
    }
}
