/* Writing a .profb, record by record. */
#pragma once

#include "base/buffer.h"
#include "base/name_table.h"
#include "model/profile.h"

/* Starts as {0}. Names are borrowed until packed_writer_finish(). */
struct packed_writer {
    const struct family *family; /* set before the first record */
    struct buffer strings, records;
    struct name_table string_numbers;
    uint64_t record_count;
    bool has_positions;
};

void packed_writer_deinit(struct packed_writer *writer);

/* Records come in strictly rising profiling_info_compare() order. */
void packed_writer_add(struct packed_writer *writer, const struct profiling_info *info);

/* Appends the file to `out`, and reports any earlier lack of memory. */
MUST_CHECK struct error *packed_writer_finish(struct packed_writer *writer,
                                              const struct profile_header *header,
                                              struct buffer *out);

/* All of that for a whole profile, in any order. */
MUST_CHECK struct error *render_profb(struct buffer *out, const struct profile *profile);

/* Writes the length and checksum of the file that starts at `start`, and ends `out`. */
void packed_seal(struct buffer *out, size_t start);
