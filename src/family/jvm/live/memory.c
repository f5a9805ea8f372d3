#include "family/jvm/live/memory.h"

#include "base/memory.h"

#include <endian.h>

/* A system call for each field would take fifteen times as long as one for each page. */
enum { CACHED_PAGES = 1021, PAGE_FETCH_WORDS = 64 };

struct cached_page {
    uint64_t address, age;
    uint8_t bytes[REMOTE_PAGE];
};

struct error *remote_init(struct remote *remote)
{
    remote->age = 1;
    TRY_ALLOCATE(remote->pages = memory_allocate(CACHED_PAGES, sizeof *remote->pages));
    return NULL;
}

void remote_deinit(struct remote *remote)
{
    memory_free(remote->pages);
}

void remote_refresh(struct remote *remote)
{
    remote->failed = false;
    remote->age++;
}

static bool spend(struct remote *remote, uint64_t words)
{
    remote->allowance -= MIN_OF(words, remote->allowance);
    return remote_expect(remote, remote->allowance);
}

static const uint8_t *page_at(struct remote *remote, uint64_t address)
{
    struct cached_page *page = &remote->pages[address / REMOTE_PAGE % CACHED_PAGES];
    if (page->address == address && page->age == remote->age)
        return page->bytes;
    page->address = address;
    page->age = 0;
    if (!spend(remote, PAGE_FETCH_WORDS) ||
        !remote_expect(remote, remote->read_page(remote->context, address, page->bytes)))
        return NULL;
    page->age = remote->age;
    return page->bytes;
}

void remote_copy(struct remote *remote, uint64_t address, void *bytes, size_t length)
{
    uint8_t *next = bytes;
    spend(remote, 1 + length / REMOTE_WORD);
    while (length) {
        size_t offset = (size_t)(address % REMOTE_PAGE);
        size_t part = MIN_OF(length, REMOTE_PAGE - offset);
        const uint8_t *page = remote->failed ? NULL : page_at(remote, address - offset);
        if (!page) {
            memset(next, 0, length);
            return;
        }
        memcpy(next, page + offset, part);
        next += part;
        address += part;
        length -= part;
    }
}

uint64_t remote_number(struct remote *remote, uint64_t address, unsigned size)
{
    uint64_t value = 0;
    remote_copy(remote, address, &value, size);
    return le64toh(value);
}

void put_remote(struct buffer *out, struct remote *remote, uint64_t address, size_t length)
{
    if (remote->failed || !buffer_reserve(out, length))
        return;
    remote_copy(remote, address, out->data + out->length, length);
    out->length += length;
}

struct remote_name remote_name(struct remote *remote, uint64_t address)
{
    struct remote_name name = {0};
    for (size_t i = 0; i + 1 < sizeof name.text && (!i || name.text[i - 1]); i++)
        name.text[i] = (char)remote_number(remote, address + i, 1);
    return name;
}
