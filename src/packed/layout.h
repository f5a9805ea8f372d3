/* The constants of .profb. proftools-profb(5) gives the layout. */
#pragma once

#define PACKED_MAGIC "\x89PROFB\r\n"

enum { PACKED_VERSION = 2, PACKED_PREAMBLE_BYTES = 20, PACKED_CHECKSUM_BYTES = 8 };

/* The tags of a file's sections: add, never reorder. */
enum packed_tag {
    PACKED_HEADER,
    PACKED_STRINGS,
    PACKED_KNOWN_TYPES,
    PACKED_KNOWN_METHODS,
    PACKED_NAMES,
    PACKED_SHAPES,
    PACKED_COUNTERS,
    PACKED_INDEX,
    PACKED_POSITIONS,
    PACKED_SECTION_COUNT
};

/* A name is a string's number. */
enum { PACKED_NAME_BYTES = 4 };

/* The index has an entry for each block of records: its offsets in names, shapes and counters. */
enum { PACKED_BLOCK_RECORDS = 128, PACKED_OFFSET_BYTES = 4, PACKED_INDEX_ENTRY_BYTES = 12 };

/* A record's states: two bits each for mature, statically_bound and exception_seen, then these. */
enum { PACKED_WRAPPED = 64, PACKED_PROBABILITIES_ONLY = 128 };

/* A site's parts: two bits each for null_seen and exception_seen, then these. */
enum { PACKED_OP = 16, PACKED_ROWS = 32, PACKED_TRAPS = 64, PACKED_CALLEES = 128 };

/* Added to the width of a record's counters. */
enum { PACKED_WORK_RANGE = 16 };
