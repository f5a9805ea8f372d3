/* The header's section: all of a profile_header but its known types and methods. */
#pragma once

#include "model/profile.h"
#include "packed/file.h"

void packed_put_header(struct buffer *out, const struct profile_header *header,
                       size_t record_count);

/* Copies what it needs into `arena`. */
MUST_CHECK struct error *packed_read_header(const struct packed_file *file, struct arena *arena,
                                            struct profile_header *header, size_t *record_count);
