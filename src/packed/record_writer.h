/* Taking records apart into names, shapes and counters; see record.h. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Where a record starts. */
struct record_start {
    size_t name, shape, counters;
};

/* A run of records. Starts as {0}. Its names are borrowed until packed_write() numbers them. */
struct record_writer {
    VECTOR(const char *) names;
    struct buffer shapes, counters;
    VECTOR(struct record_start) starts;
    bool out_of_memory;

    /* The record being written. */
    struct buffer shape, spreads;
    VECTOR(uint64_t) values;
    VECTOR(struct row) sorted_rows;
};

void record_writer_deinit(struct record_writer *writer);

/* Records come in strictly rising profiling_info_compare() order. */
void record_writer_add(struct record_writer *writer, const struct family *family,
                       const struct profiling_info *info);

/* Reports any earlier lack of memory. */
MUST_CHECK struct error *record_writer_status(const struct record_writer *writer);
