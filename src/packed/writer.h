/* Putting a .profb file together. */
#pragma once

#include "packed/file.h"
#include "packed/record_writer.h"

struct packed_contents {
    const struct profile_header *header; /* its known types and methods are not looked at */
    SPAN(struct record_writer) records; /* in order; where one run ends does not show in the file */
    name_list table;                    /* see struct numbering */
    struct buffer known_types, known_methods, positions; /* the bytes of those sections */
};

/* Frees the three buffers. */
void packed_contents_deinit(struct packed_contents *contents);

/* Appends the file to `out`, and reports any earlier lack of memory. */
MUST_CHECK struct error *packed_write(const struct packed_contents *contents, struct buffer *out);

/* All of that for a whole profile, in any order. */
MUST_CHECK struct error *render_profb(struct buffer *out, const struct profile *profile);
