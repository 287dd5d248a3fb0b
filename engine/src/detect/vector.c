#include "detect/vector.h"

const ig_vector *ig_vector_at(size_t index) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512bw") &&
        index-- == 0)
        return &ig_vector_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && index-- == 0)
        return &ig_vector_avx2;
    return index == 0 ? &ig_vector_sse : NULL;
#else
    return index == 0 ? &ig_vector_neon : NULL;
#endif
}
