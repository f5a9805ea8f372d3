/*
 * The memory of a 64-bit, little-endian process, which is untrusted and changes while it is read.
 * A read that fails gives zeros and sets `failed`, so a reader may follow pointers and check once.
 */
#pragma once

#include "base/buffer.h"

enum { REMOTE_PAGE = 4096, REMOTE_WORD = 8 };

/* Set the first three, and zero the rest. */
struct remote {
    bool (*read_page)(void *context, uint64_t address, uint8_t page[REMOTE_PAGE]);
    void *context;
    uint64_t allowance; /* the words that may still be read, so that a list in a circle ends */

    bool failed;
    struct cached_page *pages;
    uint64_t age;
};

MUST_CHECK struct error *remote_init(struct remote *remote);
void remote_deinit(struct remote *remote);

/* Clears `failed`, and has later reads see the memory as it is then. */
void remote_refresh(struct remote *remote);

void remote_copy(struct remote *remote, uint64_t address, void *bytes, size_t length);

/* An unsigned number of 1 to 8 bytes. */
uint64_t remote_number(struct remote *remote, uint64_t address, unsigned size);

static inline uint64_t remote_word(struct remote *remote, uint64_t address)
{
    return remote_number(remote, address, REMOTE_WORD);
}

/* Fails the reading unless `holds`. Returns whether all is well so far. */
static inline bool remote_expect(struct remote *remote, bool holds)
{
    remote->failed |= !holds;
    return !remote->failed;
}

/* Appends the bytes. The caller bounds `length`. */
void put_remote(struct buffer *out, struct remote *remote, uint64_t address, size_t length);

/* A C string, cut to fit. */
struct remote_name {
    char text[96];
};

struct remote_name remote_name(struct remote *remote, uint64_t address);
