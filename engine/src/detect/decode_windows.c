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

/* Tries for a list at the window's first digit that is in no run, and says how far lists are then
 * decoded. Runs that began before the window end at `runs_until`. */
static uint32_t decode_list(ig_decoder *decoder, const ig_window *window, uint32_t runs_until,
                            uint32_t done) {
    uint32_t passed = IG_MAX(runs_until, window->at + SKIPPED_BYTES) - window->at;
    uint64_t in_runs = window->runs;
    for (unsigned length = 1; length < 16; length *= 2)
        in_runs |= in_runs << length;
    in_runs |= in_runs << (IG_MIN_RUN - 16);
    uint64_t digits = passed < IG_WINDOW ? (window->digits & ~in_runs) >> passed : 0;
    if (!digits)
        return done;
    uint32_t at = window->at + passed + (uint32_t)__builtin_ctzll(digits);
    return at < done ? done : ig_decode_numbers(decoder, done, at);
}

void ig_decode_suspects(ig_decoder *decoder, const ig_vector *vector, ig_span span,
                        ig_suspects wanted) {
    uint32_t runs_until = span.start - IG_MIN(span.start, (uint32_t)IG_MARGIN);
    uint32_t numbers_until = runs_until;
    for (uint32_t at = span.start; at + IG_MIN_RUN <= span.end; at = IG_MAX(at, runs_until)) {
        ig_windows found;
        at = vector->find_windows(&found, decoder->view->bytes, at, span.end);
        for (const ig_window *w = found.suspects; w < found.suspects + found.count; w++) {
            const uint32_t earlier_runs = runs_until;
            if (wanted == IG_RUNS_AND_NUMBERS)
                runs_until = decode_runs(decoder, w, runs_until);
            if (w->digits)
                numbers_until = decode_list(decoder, w, earlier_runs, numbers_until);
        }
    }
}
