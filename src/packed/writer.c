#include "packed/writer.h"

#include "packed/header.h"
#include "packed/numbering.h"
#include "packed/numbers.h"
#include "packed/string_list.h"

void packed_contents_deinit(struct packed_contents *contents)
{
    buffer_deinit(&contents->known_types);
    buffer_deinit(&contents->known_methods);
    buffer_deinit(&contents->positions);
}

static void put_section(struct buffer *out, enum packed_tag tag, const struct buffer *bytes)
{
    packed_put_section_start(out, tag, bytes->length);
    put_bytes(out, bytes->data, bytes->length);
    out->failed |= bytes->failed;
}

/* Also gives the number of records, and where they end. */
static size_t put_index(struct buffer *index, const struct packed_contents *contents,
                        struct record_start *end)
{
    size_t count = 0;
    FOR_EACH (run, contents->records) {
        FOR_EACH (start, run->starts) {
            if (count++ % PACKED_BLOCK_RECORDS)
                continue;
            uint64_t offsets[] = {(end->name + start->name) * PACKED_NAME_BYTES,
                                  end->shape + start->shape, end->counters + start->counters};
            put_vector(index, PACKED_OFFSET_BYTES, offsets, LENGTH_OF(offsets));
        }
        end->name += run->names.length;
        end->shape += run->shapes.length;
        end->counters += run->counters.length;
    }
    return count;
}

struct error *packed_write(const struct packed_contents *contents, struct buffer *out)
{
    enum { FRAME_BYTES = 256 }; /* more than the preamble, the tags and the checksum take */
    CLEANUP(numbering_deinit) struct numbering numbering = {.table = contents->table};
    CLEANUP(buffer_deinit) struct buffer header = {0};
    CLEANUP(buffer_deinit) struct buffer strings = {0};
    CLEANUP(buffer_deinit) struct buffer index = {0};
    FOR_EACH (run, contents->records) {
        TRY(record_writer_status(run));
        TRY(numbering_note(&numbering, run));
    }
    TRY(numbering_finish(&numbering, &strings));
    struct record_start end = {0};
    packed_put_header(&header, contents->header, put_index(&index, contents, &end));
    uint64_t record_bytes = (uint64_t)end.name * PACKED_NAME_BYTES + end.shape + end.counters;
    if (record_bytes > UINT32_MAX)
        return error_new("the profile is past the 4 GiB that a .profb file can hold");

    size_t start = out->length;
    TRY_ALLOCATE(buffer_reserve(out, FRAME_BYTES + header.length + strings.length + index.length +
                                         contents->known_types.length +
                                         contents->known_methods.length +
                                         contents->positions.length + (size_t)record_bytes));
    packed_put_preamble(out);
    put_section(out, PACKED_HEADER, &header);
    put_section(out, PACKED_STRINGS, &strings);
    put_section(out, PACKED_KNOWN_TYPES, &contents->known_types);
    put_section(out, PACKED_KNOWN_METHODS, &contents->known_methods);
    packed_put_section_start(out, PACKED_NAMES, end.name * PACKED_NAME_BYTES);
    FOR_EACH (run, contents->records)
        numbering_put_names(&numbering, run, out);
    packed_put_section_start(out, PACKED_SHAPES, end.shape);
    FOR_EACH (run, contents->records)
        put_bytes(out, run->shapes.data, run->shapes.length);
    packed_put_section_start(out, PACKED_COUNTERS, end.counters);
    FOR_EACH (run, contents->records)
        put_bytes(out, run->counters.data, run->counters.length);
    put_section(out, PACKED_INDEX, &index);
    put_section(out, PACKED_POSITIONS, &contents->positions);
    packed_seal(out, start);
    return buffer_status(out);
}

struct error *render_profb(struct buffer *out, const struct profile *profile)
{
    CLEANUP(record_writer_deinit) struct record_writer records = {0};
    CLEANUP(packed_contents_deinit)
    struct packed_contents contents = {&profile->header, .records = {&records, 1}};
    CLEANUP(memory_release) const struct profiling_info **sorted = profile_sorted_view(profile);
    TRY_ALLOCATE(sorted);
    bool is_sorted = true;
    for (size_t i = 0; i < profile->methods.length; i++) {
        is_sorted &= sorted[i] == &profile->methods.items[i];
        record_writer_add(&records, profile->header.family, sorted[i]);
    }
    for (size_t i = 0; !is_sorted && i < profile->methods.length; i++)
        put_varint(&contents.positions, (uint64_t)(sorted[i] - profile->methods.items));
    string_list_write(&contents.known_types, profile->header.known_types);
    string_list_write(&contents.known_methods, profile->header.known_methods);
    return packed_write(&contents, out);
}
