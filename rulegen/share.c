/* Each literal adds to Hyperscan's database and so to the time of a start, and phrases often have a
 * rare word in common. */
#include "plan.h"

static const double LITERAL_COST = 0.4; /* In triggers a megabyte. */
enum { MIN_SHARED = 8, ROUNDS = 3 };

static unsigned *users_of(GHashTable *users, const char *letters, size_t size) {
    char key[MAX_LITERAL + 1];
    g_strlcpy(key, letters, size + 1);
    unsigned *count = g_hash_table_lookup(users, key);
    if (!count)
        g_hash_table_insert(users, g_strdup(key), count = g_new0(unsigned, 1));
    return count;
}

static bool may_start_literal(const planned_trigger *trigger, size_t start) {
    return start < 64 && trigger->starts >> start & 1;
}

static void count_possible_users(GHashTable *users, const planned_trigger *trigger) {
    size_t length = strlen(trigger->text);
    for (size_t size = MIN_SHARED; size <= MAX_LITERAL; size++)
        for (size_t start = 0; start + size <= length; start++)
            if (may_start_literal(trigger, start))
                ++*users_of(users, trigger->text + start, size);
}

/* A trigger pays for each of its literal's hits, and for its share of the literal. */
static void choose_cheapest(planned_trigger *trigger, GHashTable *users) {
    size_t length = strlen(trigger->text);
    double best = G_MAXDOUBLE;
    for (size_t size = MAX_LITERAL; size >= MIN_SHARED; size--) {
        for (size_t start = 0; start + size <= length; start++) {
            if (!may_start_literal(trigger, start))
                continue;
            const char *letters = trigger->text + start;
            unsigned sharers = *users_of(users, letters, size);
            double cost = rate_of(letters, size) + LITERAL_COST / MAX(sharers, 1);
            if (cost < best) {
                best = cost;
                choose_literal(trigger, start, size);
            }
        }
    }
}

void share_literals(GArray *triggers) {
    planned_trigger *all = (planned_trigger *)triggers->data;
    for (unsigned round = 0; round < ROUNDS; round++) {
        g_autoptr(GHashTable) users =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
        for (unsigned i = 0; i < triggers->len; i++) {
            if (!g_hash_table_add(counted, (gpointer)all[i].text))
                continue;
            if (round == 0)
                count_possible_users(users, &all[i]);
            else
                ++*users_of(users, all[i].letters, strlen(all[i].letters));
        }
        for (unsigned i = 0; i < triggers->len; i++)
            choose_cheapest(&all[i], users);
    }
}
