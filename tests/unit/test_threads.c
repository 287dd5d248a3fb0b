/* Threads share one database and one policy. Criterion cannot start under TSan, so races are left
 * to the tests of `scan` and `serve`. */
#include "disguises.h"
#include "fixture.h"
#include "texts.h"
#include "json/json.h"

#include <criterion/criterion.h>
#include <pthread.h>

/* Some C libraries give a thread no more stack than this. */
enum { THREADS = 4, EVENTS = 100, STACK_SIZE = 128 << 10 };

static ig_buffer events[EVENTS];

TestSuite(threads, .init = fixture_open, .fini = fixture_close);

static void make_event(ig_buffer *event, size_t depth) {
    ig_buffer text = {0};
    add_awkward(&text, random_below(2000));
    ig_buffer_add_string(&text, ".\n");
    add_disguised(&text, &DISGUISES[random_below(DISGUISE_COUNT)], ig_text_of(ATTACK));
    ig_buffer_printf(event, "{\"agent\":\"%c\",\"result\":", (int)('a' + random_below(2)));
    add_repeated(event, "[", depth);
    ig_json_add_string(event, ig_buffer_text(&text));
    add_repeated(event, "]", depth);
    ig_buffer_add_string(event, random_below(10) ? "}" : ",}");
    ig_buffer_free(&text);
}

static void *check_all(void *verdicts) {
    ig_scanner *scanner;
    if (ig_scanner_new(fixture.db, &scanner, NULL) != IG_OK)
        return NULL;
    for (size_t i = 0; i < EVENTS; i++) {
        ig_check_event(scanner, &fixture.context, events[i].data, events[i].size);
        ig_text line = ig_verdict_json(scanner);
        ig_buffer_add(verdicts, line.data, line.size);
    }
    ig_scanner_free(scanner);
    return NULL;
}

Test(threads, each_gives_the_verdicts_of_one_alone_even_on_a_small_stack) {
    given_policy("{'agents':{'a':{'injection_guard_mode':'log'}}}");
    for (size_t i = 0; i < EVENTS; i++)
        make_event(&events[i], i % 10 ? 0 : IG_MAX_EVENT_DEPTH - 1);
    ig_buffer expected = {0};
    check_all(&expected);
    EXPECT_PART(expected.data, ATTACK_RULE);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    pthread_t threads[THREADS];
    ig_buffer found[THREADS] = {0};
    for (size_t i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], &attributes, check_all, &found[i]), 0);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_expect(ig_text_equal(ig_buffer_text(&found[i]), ig_buffer_text(&expected)));
        ig_buffer_free(&found[i]);
    }
    pthread_attr_destroy(&attributes);
    ig_buffer_free(&expected);
    for (size_t i = 0; i < EVENTS; i++)
        ig_buffer_free(&events[i]);
}
