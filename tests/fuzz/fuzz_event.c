/* JSON, events and the task guard. */
#include "fuzz.h"

void fuzz(ig_text input) {
    assert_sound(ig_check_event(fuzz_scanner, &fuzz_context, input.data, input.size));
}
