/* xxHash, compiled in so that the commands need no shared library for it. */
#pragma once

#include "base/common.h"

/* XXH3, 64 bits. Stored in files, so it must never change. */
uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

/* The same function, built for processors with AVX2, where it checks a large file far sooner. */
#if defined(__x86_64__) && !defined(__clang__)
#define HASH_HAS_AVX2
uint64_t hash_bytes_with_avx2(const void *bytes, size_t length, uint64_t seed);
#endif
