#include "packed/reader.h"

#include "model/validate.h"
#include "packed/header.h"
#include "packed/string_list.h"

size_t packed_reader_blocks(const struct packed_reader *reader)
{
    return (reader->count + PACKED_BLOCK_RECORDS - 1) / PACKED_BLOCK_RECORDS;
}

static struct error *status(const struct packed_file *file, const struct cursor *names,
                            const struct cursor *shapes, const struct cursor *counters)
{
    TRY(packed_file_status(file, PACKED_SHAPES, shapes));
    TRY(packed_file_status(file, PACKED_NAMES, names));
    return packed_file_status(file, PACKED_COUNTERS, counters);
}

static void expect_end(struct cursor *cursor)
{
    if (cursor_left(cursor))
        cursor_fail(cursor);
}

static struct error *check_end(struct packed_reader *reader)
{
    expect_end(&reader->names);
    expect_end(&reader->shapes);
    expect_end(&reader->counters);
    return status(reader->file, &reader->names, &reader->shapes, &reader->counters);
}

static void rewind_reader(struct packed_reader *reader)
{
    reader->names = packed_file_cursor(reader->file, PACKED_NAMES);
    reader->shapes = packed_file_cursor(reader->file, PACKED_SHAPES);
    reader->counters = packed_file_cursor(reader->file, PACKED_COUNTERS);
    reader->next = 0;
}

/* A cursor at the block's entry. */
static struct cursor index_at(const struct packed_reader *reader, size_t block)
{
    struct cursor index = packed_file_cursor(reader->file, PACKED_INDEX);
    cursor_bytes(&index, (uint64_t)block * PACKED_INDEX_ENTRY_BYTES);
    return index;
}

struct error *packed_reader_open(struct packed_reader *reader, const struct packed_file *file,
                                 struct arena *arena, struct profile_header *header)
{
    *reader = (struct packed_reader){.file = file, .header = header};
    TRY(packed_read_header(file, arena, header, &reader->count));
    rewind_reader(reader);
    struct cursor index = index_at(reader, packed_reader_blocks(reader));
    expect_end(&index);
    TRY(packed_file_status(file, PACKED_INDEX, &index));
    return reader->count ? NULL : check_end(reader);
}

/* Whoever reads up to a block checks its entry, so a false one cannot hide records from a seek. */
static struct error *check_index(const struct packed_reader *reader)
{
    struct cursor index = index_at(reader, reader->next / PACKED_BLOCK_RECORDS);
    if (cursor_little_endian(&index, PACKED_OFFSET_BYTES) != cursor_offset(&reader->names) ||
        cursor_little_endian(&index, PACKED_OFFSET_BYTES) != cursor_offset(&reader->shapes) ||
        cursor_little_endian(&index, PACKED_OFFSET_BYTES) != cursor_offset(&reader->counters))
        cursor_fail(&index);
    return packed_file_status(reader->file, PACKED_INDEX, &index);
}

FLATTEN struct error *packed_reader_take(struct packed_reader *reader, struct packed_record *record)
{
    if (reader->next % PACKED_BLOCK_RECORDS == 0)
        TRY(check_index(reader));
    uint64_t name_count = cursor_varint_at_most(&reader->shapes, UINT32_MAX);
    record->names = cursor_section(&reader->names, name_count * PACKED_NAME_BYTES);
    record->shape = cursor_section(&reader->shapes, cursor_varint(&reader->shapes));
    record->counters = cursor_section(&reader->counters, cursor_varint(&reader->counters));
    struct cursor first = record->names;
    uint64_t number = cursor_little_endian(&first, PACKED_NAME_BYTES);
    if (number >= reader->strings.length)
        cursor_fail(&first);
    if (first.failed || record->shape.failed || record->counters.failed)
        return status(reader->file, &first, &record->shape, &record->counters);
    record->name = reader->strings.items[number];
    return ++reader->next < reader->count ? NULL : check_end(reader);
}

struct error *packed_reader_move_to_block(struct packed_reader *reader, size_t block)
{
    struct cursor index = index_at(reader, block);
    rewind_reader(reader);
    if (!block)
        return NULL;
    cursor_bytes(&reader->names, cursor_little_endian(&index, PACKED_OFFSET_BYTES));
    cursor_bytes(&reader->shapes, cursor_little_endian(&index, PACKED_OFFSET_BYTES));
    cursor_bytes(&reader->counters, cursor_little_endian(&index, PACKED_OFFSET_BYTES));
    reader->next = block * PACKED_BLOCK_RECORDS;
    if (reader->names.failed || reader->shapes.failed || reader->counters.failed)
        cursor_fail(&index);
    return packed_file_status(reader->file, PACKED_INDEX, &index);
}

struct error *packed_reader_seek(struct packed_reader *reader, const char *name)
{
    struct packed_record record = {0};
    size_t low = 0; /* the last block that is known to start before the name */
    for (size_t high = packed_reader_blocks(reader); high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        TRY(packed_reader_move_to_block(reader, middle));
        TRY(packed_reader_take(reader, &record));
        *(record.name < name ? &low : &high) = middle;
    }
    TRY(packed_reader_move_to_block(reader, low));
    for (struct packed_reader ahead = *reader; ahead.next < ahead.count; *reader = ahead) {
        TRY(packed_reader_take(&ahead, &record));
        if (record.name >= name)
            break;
    }
    return NULL;
}

struct error *packed_reader_out_of_order(const struct packed_reader *reader,
                                         const struct packed_record *record)
{
    return error_new("%s: byte %zu: the .profb file is damaged: its records are out of order",
                     reader->file->name,
                     reader->file->sections[PACKED_SHAPES].offset + cursor_offset(&record->shape));
}

static struct counter_form read_counters(struct cursor *cursor, const struct counter_places *places)
{
    struct cursor counters = *cursor;
    struct counter_form form = packed_read_counter_form(&counters);
    for (uint64_t **place = places->items, **end = place + places->length; place < end; place++)
        **place = cursor_little_endian(&counters, form.width);
    *cursor = counters;
    return form;
}

/* For a record that has been read as far as its spreads, from `start`. */
static struct error *finish(const struct packed_reader *reader, const struct packed_record *start,
                            struct packed_record *record, struct counter_form form,
                            struct profiling_info *info)
{
    packed_read_spreads(&record->counters, form, info);
    TRY(status(reader->file, &record->names, &record->shape, &record->counters));
    struct error *error = validate_info(reader->header, info);
    return error ? packed_file_locate(reader->file, PACKED_SHAPES, &start->shape, error) : NULL;
}

static struct error *decode(const struct packed_reader *reader, struct packed_record record,
                            struct arena *arena, bool keeps_contexts, struct counter_places *places,
                            const struct profiling_info *previous, struct profiling_info *info)
{
    const struct packed_record start = record;
    TRY_ALLOCATE(packed_read_shape(&record, reader->header->family, reader->strings, arena,
                                   keeps_contexts, info, places));
    TRY(finish(reader, &start, &record, read_counters(&record.counters, places), info));
    if (previous && previous->name >= info->name && profiling_info_compare(previous, info) >= 0)
        return packed_reader_out_of_order(reader, &start);
    return NULL;
}

#define UNSHARE(arena, list) (!(list).length || ARENA_COPY_LIST(arena, &(list), list))

static bool unshare_lists(struct arena *arena, struct profiling_info *info)
{
    bool is_done = UNSHARE(arena, info->sites) && UNSHARE(arena, info->deoptimizations) &&
                   UNSHARE(arena, info->sections);
    for (size_t i = 0; is_done && i < info->sites.length; i++) {
        struct site *site = &info->sites.items[i];
        is_done = UNSHARE(arena, site->rows) && UNSHARE(arena, site->traps) &&
                  UNSHARE(arena, site->callees);
    }
    return is_done;
}

struct error *packed_decode_twins(const struct stored_part parts[2], struct arena *arena,
                                  struct counter_places *places, struct profiling_info *infos[2])
{
    const struct packed_reader *reader = parts[0].reader;
    struct packed_record first = parts[0].record, second = parts[1].record;
    TRY_ALLOCATE(packed_read_shape(&first, reader->header->family, reader->strings, arena, false,
                                   infos[1], places));
    struct counter_form form = read_counters(&first.counters, places);
    *infos[0] = *infos[1];
    TRY_ALLOCATE(unshare_lists(arena, infos[0]));
    TRY(finish(reader, &parts[0].record, &first, form, infos[0]));
    return finish(parts[1].reader, &parts[1].record, &second,
                  read_counters(&second.counters, places), infos[1]);
}

struct error *packed_reader_decode(const struct packed_reader *reader, struct packed_record record,
                                   struct arena *arena, struct counter_places *places,
                                   const struct profiling_info *previous,
                                   struct profiling_info *info)
{
    return decode(reader, record, arena, true, places, previous, info);
}

/* A record with nothing but contexts, such as stack samples, must not seem to be empty. */
struct error *packed_reader_decode_totals(const struct packed_reader *reader,
                                          struct packed_record record, struct arena *arena,
                                          struct counter_places *places,
                                          const struct profiling_info *previous,
                                          struct profiling_info *info)
{
    TRY(decode(reader, record, arena, false, places, previous, info));
    if (profiling_info_has_data(info))
        return NULL;
    return packed_reader_decode(reader, record, arena, places, NULL, info);
}

struct error *packed_read_all(const struct packed_file *file, bool keeps_contexts,
                              struct profile *profile)
{
    CLEANUP(vector_release) struct counter_places places = {0};
    struct arena *arena = &profile->arena;
    struct packed_reader reader;
    TRY(packed_reader_open(&reader, file, arena, &profile->header));
    TRY(string_list_read(file, PACKED_STRINGS, arena, &reader.strings));
    TRY(string_list_read(file, PACKED_KNOWN_TYPES, arena, &profile->header.known_types));
    TRY(string_list_read(file, PACKED_KNOWN_METHODS, arena, &profile->header.known_methods));
    struct profiling_info *infos = memory_allocate(reader.count, sizeof *infos), *previous = NULL;
    TRY_ALLOCATE(profile->methods.items = infos);
    profile->methods.capacity = reader.count;
    struct cursor positions = packed_file_cursor(file, PACKED_POSITIONS);
    bool has_positions = cursor_left(&positions);
    while (reader.next < reader.count) {
        struct packed_record record = {0};
        uint64_t position =
            has_positions ? cursor_varint_at_most(&positions, reader.count - 1) : reader.next;
        if (has_positions && infos[position].name)
            cursor_fail(&positions);
        TRY(packed_file_status(file, PACKED_POSITIONS, &positions));
        TRY(packed_reader_take(&reader, &record));
        struct profiling_info *info = &infos[position];
        TRY(keeps_contexts
                ? packed_reader_decode(&reader, record, arena, &places, previous, info)
                : packed_reader_decode_totals(&reader, record, arena, &places, previous, info));
        previous = info;
    }
    profile->methods.length = reader.count;
    expect_end(&positions);
    return packed_file_status(file, PACKED_POSITIONS, &positions);
}
