/* The detector's insides. The text is layer 0; what is decoded from a layer is scanned in the next.
 */
#ifndef IG_LAYER_H
#define IG_LAYER_H

#include "detect/decode.h"
#include "detect/detect.h"
#include "detect/passage.h"
#include "detect/seek.h"

#include <hs/hs_runtime.h>

enum {
    IG_LAYERS = 8,
    IG_CUE_KINDS = IG_TRIGGER_KINDS - IG_TRIGGER_SHIFTED + IG_MAX_SHIFT,
    IG_CUE_SPACING = 64, /* Closer cues of one kind are served by one decoding. */
    IG_WAITING_HITS = 32,
    IG_SHORT_SLOTS = 1024,
    IG_REMEMBERED_RULES = 128,
    IG_RECENT_REPORTS = 32,
    IG_HELD_PASSAGES = 16
};

/* A word that asks for the text round it to be decoded. */
typedef struct ig_cue {
    uint32_t letter;
    uint8_t kind, shift;
} ig_cue;

typedef struct ig_hit {
    uint32_t first_trigger, letter;
    uint8_t heat;
} ig_hit;

typedef struct ig_layer {
    ig_detector *detector;
    unsigned depth;
    ig_decoded origin; /* Where in the layer above this one's text came from. */
    uint32_t via;      /* Every decoding on the way here. */
    unsigned sides;

    hs_stream_t *stream;
    uint32_t next_letter; /* The first that Hyperscan has not seen. */
    uint32_t first_sifted, piece_end;
    uint64_t next_offset; /* The first byte that is not yet letters. */
    uint32_t hidden_until;
    uint32_t cued_kinds; /* A bit for each of these that is set. */
    uint64_t cued_until[IG_CUE_KINDS];
    struct {
        uint32_t rule;
        uint64_t start, end;        /* Numbers of letters. */
    } matched[IG_REMEMBERED_RULES]; /* Each rule's latest match, within which it need not look. */
    uint32_t hit_count, cue_count;
    ig_hit hits[IG_WAITING_HITS];
    uint16_t latest_cues[IG_CUE_KINDS]; /* Where in `cues` each kind last came. */
    ig_cue cues[IG_CUE_KINDS * (IG_PIECE / IG_CUE_SPACING + 4)];

    ig_passages passages;
    ig_memos memos;
    ig_letters letters;
    ig_decoder decoder;
} ig_layer;

typedef struct ig_report {
    uint32_t rule;
    uint64_t start, end;
} ig_report;

typedef struct ig_delivery {
    ig_report match;
    bool is_passage, is_kept;
} ig_delivery;

typedef struct ig_passage_report {
    ig_report match;
    ig_report topic; /* The phrase that set the scoring off. */
    uint32_t via, excerpt_size;
    int32_t least_score;
    bool is_settled;
    char excerpt[IG_MAX_EXCERPT];
} ig_passage_report;

struct ig_detector {
    const ig_db *db;
    const ig_vector *vector;
    hs_scratch_t *scratch;
    hs_stream_t *streams[IG_LAYERS];
    ig_detect_options options;
    ig_status status;
    ig_watcher watcher;
    size_t report_count;
    size_t held_count;
    ig_delivery recent[IG_RECENT_REPORTS];
    ig_passage_report held[IG_HELD_PASSAGES];

    ig_view chunks;        /* What is held of a text that arrives in chunks. */
    uint64_t next_segment; /* The offset of the first segment in it that is not yet scanned. */
    ig_sifter sifter;
    uint16_t short_heats[IG_SHORT_SLOTS]; /* The least, by hash: most marked words are not one. */
    ig_sifted sifted;
    ig_layer layers[IG_LAYERS];
    uint8_t chunk_bytes[IG_MAX_VIEW];
};

/* Fills `short_heats`, and the sifter's `short_heat`. */
void ig_index_short_words(ig_detector *detector);

/* Passes the layer's letters up to `end` through Hyperscan, and reports the rules that match. */
void ig_layer_search(ig_layer *layer, uint32_t end);

/* Whether the policy and the side let this rule fire. */
static inline bool ig_layer_wants(const ig_layer *layer, uint32_t rule, unsigned sides) {
    const ig_detector *detector = layer->detector;
    return sides & layer->sides &&
           detector->db->rules[rule].severity >= detector->options.min_severity;
}

/* Reports a match between two offsets of the layer's text, which `view` shows. */
void ig_layer_report(ig_layer *layer, const ig_view *view, ig_report match, uint32_t via);
/* The same for a scored passage, which waits, since another finding may yet lie within it. */
void ig_layer_hold(ig_layer *layer, ig_report match, ig_report topic, uint32_t via,
                   int32_t least_score);
void ig_report_passages(ig_detector *detector);

#endif
