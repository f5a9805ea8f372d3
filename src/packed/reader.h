/* Reading a .profb of the current version, record by record. */
#pragma once

#include "packed/file.h"
#include "packed/record.h"

/* A place among a file's records. A copy of it reads on by itself. */
struct packed_reader {
    const struct packed_file *file;
    const struct profile_header *header;
    name_list strings; /* by number; they must compare as their addresses do */
    struct cursor names, shapes, counters;
    size_t next, count; /* records */
};

/* One file's record of a method, and its weight in a merge. */
struct stored_part {
    const struct packed_reader *reader;
    struct packed_record record;
    uint64_t weight;
};

/* Reads the header into `arena`. The caller then sets reader->strings. */
MUST_CHECK struct error *packed_reader_open(struct packed_reader *reader,
                                            const struct packed_file *file, struct arena *arena,
                                            struct profile_header *header);

/* Finds the parts of the next record, and moves past it. Call it while next < count. */
MUST_CHECK struct error *packed_reader_take(struct packed_reader *reader,
                                            struct packed_record *record);

size_t packed_reader_blocks(const struct packed_reader *reader);
MUST_CHECK struct error *packed_reader_move_to_block(struct packed_reader *reader, size_t block);

/* Uses the index to move to the first record whose name is not before `name`, one of its table. */
MUST_CHECK struct error *packed_reader_seek(struct packed_reader *reader, const char *name);

/*
 * Builds a record that the reader gave in `arena`, and validates it. It must sort after `previous`,
 * if that is given. For `places`, see packed_read_shape().
 */
MUST_CHECK struct error *packed_reader_decode(const struct packed_reader *reader,
                                              struct packed_record record, struct arena *arena,
                                              struct counter_places *places,
                                              const struct profiling_info *previous,
                                              struct profiling_info *info);

/* The same without its calling contexts, unless the record has no other data. */
MUST_CHECK struct error *
packed_reader_decode_totals(const struct packed_reader *reader, struct packed_record record,
                            struct arena *arena, struct counter_places *places,
                            const struct profiling_info *previous, struct profiling_info *info);

/* Builds two records of one shape and the same names, without contexts, and reads that only once.
 */
MUST_CHECK struct error *packed_decode_twins(const struct stored_part parts[2], struct arena *arena,
                                             struct counter_places *places,
                                             struct profiling_info *infos[2]);

/* The error for a record that does not sort after the one before it. */
NEW_ERROR struct error *packed_reader_out_of_order(const struct packed_reader *reader,
                                                   const struct packed_record *record);

/*
 * The whole file, in the profile's own order. The profile does not point into the file's bytes.
 * Unless it `keeps_contexts`, the records are those of packed_reader_decode_totals().
 */
MUST_CHECK struct error *packed_read_all(const struct packed_file *file, bool keeps_contexts,
                                         struct profile *profile);
