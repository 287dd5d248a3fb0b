/* Vectors of WIDTH bytes. */

typedef uint8_t bytes __attribute__((vector_size(WIDTH)));
typedef uint32_t lanes __attribute__((vector_size(WIDTH)));
typedef uint64_t eights __attribute__((vector_size(WIDTH)));

enum { LANES = WIDTH / sizeof(uint32_t) };

/* What the ASCII bytes of a vector are. */
typedef struct description {
    bytes folded;     /* As in ig_ascii_tables, and 0 for those that are not letters. */
    bytes humps;      /* The top bit, for capitals before a small letter. */
    uint64_t special; /* A superset of those that ig_read_symbol reads as more than themselves. */
} description;
