#include "base/hash.h"

/* The analyser would report on xxHash's own code if it could see it. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed)
{
#ifdef HASH_HAS_AVX2
    enum { LONG_BYTES = 4096 };
    if (length >= LONG_BYTES && __builtin_cpu_supports("avx2"))
        return hash_bytes_with_avx2(bytes, length, seed);
#endif
    return XXH3_64bits_withSeed(bytes, length, seed);
}
