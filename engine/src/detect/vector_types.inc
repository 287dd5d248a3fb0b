/* Vectors of WIDTH bytes. */

typedef uint8_t bytes __attribute__((vector_size(WIDTH)));
typedef uint32_t lanes __attribute__((vector_size(WIDTH)));

enum { LANES = WIDTH / sizeof(uint32_t) };
