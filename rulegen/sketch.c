/* A pattern's sketch is what the matcher tries first: its steps without those that need more than
 * letters. Alternatives that differed only in their marks then become one, and are tried once. */
#include "tables.h"

typedef struct sketcher {
    GArray *steps;
    uint32_t *sketches;  /* Of each step that was there at the start. */
    GHashTable *numbers; /* From a step's bytes to its number. */
} sketcher;

static ig_db_step step_at(const sketcher *s, uint32_t index) {
    return g_array_index(s->steps, ig_db_step, index);
}

static void remember_step(sketcher *s, uint32_t index) {
    ig_db_step step = step_at(s, index);
    g_hash_table_insert(s->numbers, g_bytes_new(&step, sizeof step),
                        g_memdup2(&index, sizeof index));
}

static uint32_t number_of(sketcher *s, ig_db_step step) {
    g_autoptr(GBytes) key = g_bytes_new_static(&step, sizeof step);
    const uint32_t *known = g_hash_table_lookup(s->numbers, key);
    if (known)
        return *known;
    g_array_append_val(s->steps, step);
    remember_step(s, s->steps->len - 1);
    return s->steps->len - 1;
}

/* Whether `whole` plainly matches wherever `part` does. */
static bool covers(const sketcher *s, uint32_t whole, uint32_t part) {
    ig_db_step step = step_at(s, whole);
    if (whole == part || step.kind == IG_STEP_DONE)
        return true;
    if (step.kind == IG_STEP_EITHER)
        return covers(s, step.argument, part) || covers(s, step.next, part);
    return step.kind == IG_STEP_GAP && !(step.flags & IG_STEP_NONEMPTY) &&
           covers(s, step.next, part);
}

static uint32_t sketch_either(sketcher *s, uint32_t first, uint32_t second) {
    if (covers(s, first, second))
        return first;
    if (covers(s, second, first))
        return second;
    return number_of(s, (ig_db_step){IG_STEP_EITHER, 0, 0, first, second});
}

static uint32_t sketch_gap(sketcher *s, ig_db_step gap) {
    ig_db_step next = step_at(s, gap.next);
    if (next.kind == IG_STEP_DONE)
        return gap.next;
    if (next.kind == IG_STEP_GAP) {
        gap.argument += next.argument;
        gap.next = next.next;
    }
    return number_of(s, gap);
}

/* A step leads only to earlier ones, whose sketches are known by now. */
static uint32_t sketch_of(sketcher *s, ig_db_step step) {
    step.next = s->sketches[step.next];
    switch (step.kind) {
    case IG_STEP_PHRASE:
        return number_of(s, step);
    case IG_STEP_GAP:
        return sketch_gap(s, step);
    case IG_STEP_EITHER:
        return sketch_either(s, s->sketches[step.argument], step.next);
    case IG_STEP_GUARD:
        return step_at(s, step.next).kind == IG_STEP_EITHER ? number_of(s, step) : step.next;
    default:
        return step.next;
    }
}

void tables_add_sketches(tables *t) {
    const uint32_t count = t->steps->len;
    uint32_t *sketches = g_new0(uint32_t, count);
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    sketcher s = {t->steps, sketches, numbers};
    for (uint32_t i = 0; i < count; i++)
        remember_step(&s, i);
    for (uint32_t i = 0; i < count; i++)
        sketches[i] = sketch_of(&s, step_at(&s, i));
    for (unsigned i = 0; i < t->anchors->len; i++) {
        ig_db_anchor *row = &g_array_index(t->anchors, ig_db_anchor, i);
        row->sketch = (ig_db_sketch){sketches[row->before], sketches[row->after]};
    }
    for (unsigned i = 0; i < t->conditions->len; i++) {
        ig_db_condition *row = &g_array_index(t->conditions, ig_db_condition, i);
        row->sketch = (ig_db_sketch){sketches[row->before], sketches[row->after]};
    }
    g_free(sketches);
}
