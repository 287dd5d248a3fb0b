/* From text to letters: ASCII a vector at a time, and other scripts a character to each lane. */

enum {
    PREFETCH_DISTANCE = 2560,
    /* Characters outside ASCII, in a vector, that start a stretch; and bytes that keep one going.
     */
    DENSE = WIDTH / 8,
    STRETCH = 512
};

/* The top bit for each byte that no word goes on from: a separator, or a letter that stands alone.
 */
TARGET static inline bytes outside_words(bytes folded) {
    return folded - 1;
}

/* Adds the letters of the bytes that are `taken`. `before` is the vector before, folded; only its
 * last byte counts. A letter of several bytes is in its first and in the last of its `tails`. */
TARGET static inline void add_letters(ig_squeeze *out, uint32_t at, description d, bytes before,
                                      uint64_t taken, uint64_t tails) {
    const uint64_t letters = any_of(d.folded, 0xff) & taken, kept = letters & ~tails;
    bytes starts = outside_words(shift_in(before, d.folded)) | d.humps;
    store_kept(out->letters + out->count, d.folded | (starts & all(IG_WORD_START)), kept);
    *out->next_block = (ig_block){at, out->count, letters & ~(tails >> 1)};
    out->next_block += kept != 0;
    out->count += (uint32_t)__builtin_popcountll(kept);
}

TARGET static inline description describe_at(const uint8_t *text, uint32_t available) {
    bytes v = load(text, available);
    bytes next = load(text + 1, available - 1);
    description d = describe(v, next);
    d.special |= foreign_leads(v, next);
    return d;
}

/* Folds the special symbols among `size` bytes, as far as they are simple and sparse. */
TARGET static inline ig_simple_symbols fold_specials(description *d, const ig_view *view,
                                                     uint32_t at, uint32_t size) {
    uint64_t special = d->special & low_bits(size);
    if (!special)
        return (ig_simple_symbols){.size = size};
    uint64_t foreign = special & top_bits(load(view->bytes + at, view->size - at));
    if (__builtin_popcountll(foreign) >= DENSE) {
        size = (uint32_t)__builtin_ctzll(foreign);
        special &= (foreign & -foreign) - 1;
    }
    bytes letters = {0};
    ig_simple_symbols simple = ig_read_simple(view, at, size, special, (uint8_t *)&letters);
    d->folded = (d->folded & ~spread(simple.bytes)) | letters;
    return simple;
}

TARGET static inline bool is_in_word(bytes folded, uint32_t index) {
    return !(top_bits(outside_words(folded)) >> index & 1);
}

TARGET static inline uint32_t squeeze_ascii(ig_squeeze *state, const ig_view *view, uint32_t at,
                                            uint32_t end) {
    ig_squeeze out = *state;
    const uint8_t *text = view->bytes;
    for (bytes before = all(out.in_word);;) {
        /* This loop makes no calls, so that its tables stay in registers. */
        for (; at + WIDTH < end; at += WIDTH) {
            __builtin_prefetch(text + at + PREFETCH_DISTANCE, 0, 0);
            description d = describe_at(text + at, WIDTH + 1);
            if (__builtin_expect(d.special != 0, 0))
                break;
            add_letters(&out, at, d, before, UINT64_MAX, 0);
            before = d.folded;
        }
        __builtin_prefetch(text + at + PREFETCH_DISTANCE, 0, 0);
        description d = describe_at(text + at, view->size - at);
        ig_simple_symbols taken = fold_specials(&d, view, at, IG_MIN(end - at, (uint32_t)WIDTH));
        if (taken.size)
            add_letters(&out, at, d, before, low_bits(taken.size), taken.tails);
        at += taken.size;
        if (taken.size < WIDTH || at == end) {
            out.in_word =
                taken.size ? is_in_word(d.folded, taken.size - 1) : is_in_word(before, WIDTH - 1);
            *state = out;
            return at;
        }
        before = d.folded;
    }
}

/* A copy of some text that has only characters of up to three bytes, and nothing special. */
typedef struct stretch {
    uint32_t count;
    uint16_t places[STRETCH + IG_VECTOR_SLACK]; /* Of each character, and of the one after them. */
    uint8_t text[STRETCH + IG_VECTOR_SLACK];
} stretch;

TARGET static inline void take_stretch(stretch *out, const uint8_t *text, uint32_t size) {
    uint32_t count = 0;
    uint64_t awaited = 0, trouble = 0;
    for (uint32_t at = 0; at < IG_MIN(size, (uint32_t)STRETCH) && !trouble; at += WIDTH) {
        bytes v = load(text + at, size - at);
        bytes next = load(text + at + 1, size - at - 1);
        if (__builtin_popcountll(top_bits(v)) < DENSE)
            break;
        uint64_t tails = between(v, 0x80, 0xbf);
        uint64_t long_leads = between(v, 0xe0, 0xef) & ~(equal(v, 0xe0) & between(next, 0, 0x9f));
        uint64_t leads = between(v, 0xc2, 0xdf) | long_leads;
        trouble = (tails ^ (awaited | leads << 1 | long_leads << 2)) |
                  (top_bits(v) & ~(tails | leads)) | describe(v, next).special;
        trouble &= low_bits(WIDTH);
        awaited = leads >> (WIDTH - 1) | long_leads >> (WIDTH - 2);
        uint64_t starts =
            ~tails & ~trouble & (trouble - 1) & low_bits(IG_MIN(size - at, (uint32_t)WIDTH));
        memcpy(out->text + at, &v, WIDTH);
        store_places(out->places + count, at, starts);
        count += (uint32_t)__builtin_popcountll(starts);
    }
    out->count = count - (count > 0); /* The last may be cut short. */
    for (uint32_t i = 0; i < LANES && count; i++)
        out->places[count + i] = out->places[count - 1];
}

TARGET static inline lanes decode_lanes(lanes first_four) {
    lanes lead = first_four & 0xff;
    lanes of_two = (lead & 0x1f) << 6 | (first_four >> 8 & 0x3f);
    lanes of_three = of_two << 6 | (first_four >> 16 & 0x3f);
    lanes is_ascii = (lanes)(lead < 0x80), is_long = (lanes)(lead >= 0xe0);
    return (is_ascii & lead) | (is_long & of_three) | (~(is_ascii | is_long) & of_two);
}

/* Four bits for each lane whose fold has any of these flags. */
TARGET static inline uint64_t with_flags(lanes folds, ig_fold flags) {
    return top_bits((bytes)((folds & flags) != 0));
}

/* Takes up to `count` characters, and says how many. */
TARGET static inline uint32_t squeeze_lanes(ig_squeeze *out, lanes folds, uint32_t at,
                                            uint32_t count) {
    const uint64_t firsts = UINT64_C(0x1111111111111111);
    uint64_t hides = with_flags(folds, IG_FOLD_HIDES) & low_bits(4 * count);
    if (hides && (count = (uint32_t)__builtin_ctzll(hides) / 4) == 0)
        return 0;
    uint64_t letters = with_flags(folds, IG_FOLD_MAX_LETTERS << IG_FOLD_COUNT_SHIFT);
    uint64_t alone = with_flags(folds, IG_FOLD_ALONE);
    uint64_t accents = with_flags(folds, IG_FOLD_JOINS);
    /* The addition carries a word on through the accents after a letter. */
    uint64_t in_word = letters & ~alone;
    in_word |= accents & ~(accents + ((in_word << 4 | out->in_word) & accents & firsts));
    uint64_t starts = (~(in_word << 4 | out->in_word) | alone) & firsts;
    uint64_t kept = any_of((bytes)folds, 0xff) & letters & firsts * 7 & low_bits(4 * count);
    store_kept(out->letters + out->count, (bytes)folds | (spread(starts) & IG_WORD_START), kept);
    *out->next_block = (ig_block){at, out->count, 0};
    out->next_block += kept != 0;
    out->count += (uint32_t)__builtin_popcountll(kept);
    uint64_t invisible = with_flags(folds, IG_FOLD_DISGUISED) & ~(letters | accents);
    out->is_split |= (invisible & ~starts & firsts & low_bits(4 * count)) != 0;
    out->in_word = in_word >> (4 * count - 1) & 1;
    return count;
}

TARGET __attribute__((noinline)) static uint32_t
squeeze_stretch(ig_squeeze *state, const ig_view *view, uint32_t at, uint32_t end) {
    stretch s;
    take_stretch(&s, view->bytes + at, end - at);
    lanes folds[STRETCH / LANES], humps[STRETCH / LANES];
    const size_t groups = (s.count + LANES - 1) / LANES;
    for (size_t i = 0; i < groups; i++) {
        lanes halves[2];
        gather_eights(halves, s.text, s.places + i * LANES);
        folds[i] = decode_lanes(halves[0]);
        humps[i] = (lanes)((folds[i] - 'A' < 26) & ((halves[0] >> 8 & 0xff) - 'a' < 26));
    }
    look_up(ig_fold_entries, folds, groups);
    ig_squeeze out = *state;
    uint32_t done = 0;
    for (size_t i = 0; i < groups && done == i * LANES; i++)
        done += squeeze_lanes(&out, folds[i] | (humps[i] & IG_WORD_START), at + s.places[done],
                              IG_MIN(s.count - done, (uint32_t)LANES));
    *state = out;
    return done ? at + s.places[done] : at;
}

TARGET static uint32_t squeeze(ig_squeeze *out, const ig_view *view, uint32_t at, uint32_t end) {
    for (;;) {
        uint32_t stop = squeeze_ascii(out, view, at, end);
        if (stop == end || view->bytes[stop] < 0x80)
            return stop;
        at = squeeze_stretch(out, view, stop, end);
        if (at == stop)
            return stop;
    }
}
