/* Vectors of WIDTH bytes. */

typedef uint8_t bytes __attribute__((vector_size(WIDTH)));
typedef uint32_t lanes __attribute__((vector_size(WIDTH)));

enum { LANES = WIDTH / sizeof(uint32_t) };

/* What the ASCII bytes of a vector are, with a bit for each in the masks. */
typedef struct description {
    bytes folded; /* Where `kept` is set. */
    uint64_t kept, alnum;
    uint64_t humps;   /* Capitals before a small letter. */
    uint64_t special; /* A superset of those that ig_read_symbol reads as more than themselves. */
} description;
