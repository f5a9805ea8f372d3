/* Reading a .profb, record by record. */
#pragma once

#include "base/cursor.h"
#include "model/profile.h"

/* Starts as {0}. All that it gives points into the file's bytes or into an arena. */
struct packed_reader {
    const char *name; /* for messages */
    struct cursor cursor;
    struct arena *arena;
    bool out_of_memory;
    uint64_t version;
    name_list strings;
    struct profile_header header;
    uint64_t records_left;
    bool has_positions;
    uint64_t position; /* the last record's place in the profile's own order */
};

bool packed_recognises(struct slice bytes);
bool packed_is_current(struct slice bytes);

/* Checks the checksum, and reads the header into `arena`. */
MUST_CHECK struct error *packed_reader_open(struct packed_reader *reader, const char *name,
                                            struct slice bytes, struct arena *arena);

/* While records_left. It must sort after `previous`, if that is given. */
MUST_CHECK struct error *packed_reader_next(struct packed_reader *reader, struct arena *arena,
                                            const struct profiling_info *previous,
                                            struct profiling_info *info);

/* The whole file, in its own order. `bytes` must last as long as the profile. */
MUST_CHECK struct error *packed_read_all(const char *name, struct slice bytes,
                                         struct profile *profile);
