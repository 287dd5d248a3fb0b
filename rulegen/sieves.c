#include "sieves.h"

/* Lets through the keys that start with the first `size` bytes of `key`. */
typedef struct hole {
    uint8_t key[IG_KEY_SIZE];
    unsigned size, grade;
} hole;

ig_key key_of_literal(const char *letters) {
    char padded[IG_KEY_SIZE + 1] = "";
    g_strlcpy(padded, letters, sizeof padded);
    return ig_key_at((const uint8_t *)padded);
}

static void add_to_sieve(ig_sieve *sieve, ig_key key, size_t size, uint8_t least_heat) {
    /* Any letter may follow a short literal. */
    uint32_t bits = (size < 5 ? 0x00ffU : 1U << IG_FIFTH_BIT(key[1])) |
                    (size < 6 ? 0xff00U : 1U << IG_SIXTH_BIT(key[1]));
    uint32_t *word = size < IG_WHOLE_LITERAL ? &sieve->partial[IG_SIEVE_WORD(key[0])]
                                             : &sieve->whole[IG_SIEVE_WORD(key[1])];
    *word |= bits << IG_SIEVE_WARM | (least_heat >= IG_WARM_HEAT ? 0 : bits);
}

static unsigned shared_bytes(const hole *a, const hole *b) {
    unsigned size = 0;
    while (size < MIN(a->size, b->size) && a->key[size] == b->key[size])
        size++;
    return size;
}

static bool covers(const hole *wide, const hole *narrow) {
    return wide->grade <= narrow->grade && shared_bytes(wide, narrow) == wide->size;
}

static void add_hole(GArray *holes, hole added) {
    for (unsigned i = 0; i < holes->len; i++)
        if (covers(&g_array_index(holes, hole, i), &added))
            return;
    for (unsigned i = holes->len; i--;)
        if (covers(&added, &g_array_index(holes, hole, i)))
            g_array_remove_index(holes, i);
    g_array_append_val(holes, added);
}

/* The smallest hole that covers two of these. */
static hole narrowest_join(const GArray *holes) {
    const hole *all = (const hole *)holes->data;
    hole best = {0};
    for (unsigned i = 0; i < holes->len; i++) {
        for (unsigned j = 0; j < i; j++) {
            unsigned size = shared_bytes(&all[i], &all[j]);
            if (size > best.size) {
                best = all[i];
                best.size = size;
                best.grade = MIN(all[i].grade, all[j].grade);
            }
        }
    }
    return best;
}

static void set_hole(ig_mesh *mesh, unsigned index, const hole *h, unsigned first_byte) {
    mesh->shapes[index] = (uint16_t)IG_HOLE_SHAPE(first_byte, h->size - 1, h->grade);
    mesh->checks[index] = (uint16_t)(h->key[first_byte] | h->key[h->size - 1] << 8);
}

/* The byte before `least_size` went into choosing the mesh, so all its keys share that. */
static void fill_mesh(ig_mesh *mesh, const GArray *wanted, unsigned least_size) {
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(hole));
    for (unsigned i = 0; i < wanted->len; i++) {
        add_hole(holes, g_array_index(wanted, hole, i));
        if (holes->len <= IG_HOLES)
            continue;
        hole joined = narrowest_join(holes);
        if (joined.size < least_size) {
            hole open = g_array_index(holes, hole, 0);
            open.size = least_size;
            open.grade = 0;
            set_hole(mesh, 0, &open, least_size - 1);
            return;
        }
        add_hole(holes, joined);
    }
    for (unsigned i = 0; i < holes->len; i++) {
        const hole *h = &g_array_index(holes, hole, i);
        set_hole(mesh, i, h, h->size - 2);
    }
}

static void add_trigger(ig_sieve *sieves, GArray **holes, const planned_trigger *trigger) {
    const unsigned size = (unsigned)strlen(trigger->letters);
    const uint8_t heat = trigger->row.least_heat;
    if (size < MIN_LITERAL)
        return;
    ig_key key = key_of_literal(trigger->letters);
    add_to_sieve(&sieves[IG_SIEVE_ALL], key, size, heat);
    if (trigger->row.kind < IG_TRIGGER_SHIFTED)
        add_to_sieve(&sieves[IG_SIEVE_WITHOUT_CUES], key, size, heat);
    hole added = {.size = size, .grade = ig_heat_grade(heat)};
    memcpy(added.key, &key, sizeof key);
    g_array_append_val(holes[size < IG_WHOLE_LITERAL ? ig_partial_mesh(key) : ig_whole_mesh(key)],
                       added);
}

void fill_sieves(tables *t) {
    g_array_set_size(t->sieves, IG_SIEVES);
    g_array_set_size(t->meshes, IG_MESHES);
    GArray *holes[IG_MESHES];
    for (unsigned i = 0; i < IG_MESHES; i++)
        holes[i] = g_array_new(false, false, sizeof(hole));
    for (unsigned i = 0; i < t->planned->len; i++)
        add_trigger((ig_sieve *)t->sieves->data, holes,
                    &g_array_index(t->planned, planned_trigger, i));
    for (unsigned i = 0; i < IG_MESHES; i++) {
        fill_mesh(&g_array_index(t->meshes, ig_mesh, i), holes[i],
                  i < IG_WHOLE_MESHES ? IG_WHOLE_LITERAL : MIN_LITERAL);
        g_array_unref(holes[i]);
    }
}
