/* The constants of .profb. profdump-formats(5) gives the layout. */
#pragma once

#define PACKED_MAGIC "\x89PROFB\r\n"

enum { PACKED_VERSION = 2, PACKED_PREAMBLE_BYTES = 20, PACKED_CHECKSUM_BYTES = 8 };

/* The header's flags. */
enum { PACKED_NAMELESS = 1, PACKED_HAS_POSITIONS = 2, PACKED_HAS_THROWN = 4 };

/* A site's parts: two bits each for null_seen and exception_seen, then these. */
enum { PACKED_OP = 16, PACKED_ROWS = 32, PACKED_TRAPS = 64, PACKED_CALLEES = 128 };

/* A record's states: two bits each for mature, statically_bound and exception_seen, then these. */
enum { PACKED_WRAPPED = 64, PACKED_PROBABILITIES_ONLY = 128 };
