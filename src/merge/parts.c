#include "merge/parts.h"

void part_store_deinit(struct part_store *store)
{
    arena_deinit(&store->copies);
    vector_release(&store->parts);
    store->bytes = 0;
}

bool sections_are_equal(const struct packed_file *a, const struct packed_file *b,
                        enum packed_tag tag)
{
    struct slice ours = a->sections[tag].bytes, theirs = b->sections[tag].bytes;
    return slice_length(ours) == slice_length(theirs) &&
           (ours.start == theirs.start || !memcmp(ours.start, theirs.start, slice_length(ours)));
}

static struct error *keep_section(struct part_store *store, struct packed_file *file,
                                  enum packed_tag tag)
{
    struct slice *bytes = &file->sections[tag].bytes;
    FOR_EACH (part, store->parts) {
        if (sections_are_equal(&part->file, file, tag)) {
            *bytes = part->file.sections[tag].bytes;
            return NULL;
        }
    }
    size_t length = slice_length(*bytes);
    const char *copy = arena_copy(&store->copies, bytes->start, length, 1);
    TRY_ALLOCATE(copy);
    *bytes = (struct slice){copy, copy + length};
    store->bytes += length;
    return NULL;
}

struct error *part_store_add(struct part_store *store, const struct packed_file *file,
                             uint64_t weight)
{
    struct packed_part part = {*file, weight};
    for (enum packed_tag tag = 0; tag < PACKED_SECTION_COUNT; tag++)
        TRY(keep_section(store, &part.file, tag));
    TRY_ALLOCATE(VECTOR_PUSH(&store->parts, part));
    return NULL;
}

struct error *part_store_absorb(struct part_store *store, struct part_store *source)
{
    arena_absorb(&store->copies, &source->copies);
    FOR_EACH (part, source->parts)
        TRY_ALLOCATE(VECTOR_PUSH(&store->parts, *part));
    store->bytes += source->bytes;
    part_store_deinit(source);
    return NULL;
}
