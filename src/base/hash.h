/* xxHash, compiled in so that the commands need no shared library for it. */
#pragma once

#include "base/common.h"

/* XXH3, 64 bits. Stored in files, so it must never change. */
uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);
