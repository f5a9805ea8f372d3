/* The outside of a .profb file: its preamble, its tagged sections and its checksum. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "packed/layout.h"

struct packed_section {
    struct slice bytes;
    size_t offset; /* in the file */
};

/* It borrows its name and its bytes. In version 1, the header's section is the whole body. */
struct packed_file {
    const char *name; /* for messages */
    unsigned version;
    struct packed_section sections[PACKED_SECTION_COUNT];
};

bool packed_recognises(struct slice bytes);

/* Whether it says that it is of the version that this release writes. */
bool packed_is_current(struct slice bytes);

/* Checks the version, the length and the checksum, and finds the sections. */
MUST_CHECK struct error *packed_file_open(struct packed_file *file, const char *name,
                                          struct slice bytes);

static inline struct cursor packed_file_cursor(const struct packed_file *file, enum packed_tag tag)
{
    return cursor_over(file->sections[tag].bytes);
}

/* Consumes `cause`, which may be NULL, and puts the file and the cursor's byte before it. */
MUST_CHECK struct error *packed_file_locate(const struct packed_file *file, enum packed_tag tag,
                                            const struct cursor *cursor, struct error *cause);

/* An error at the cursor's byte if it has failed. */
MUST_CHECK static inline struct error *
packed_file_status(const struct packed_file *file, enum packed_tag tag, const struct cursor *cursor)
{
    if (!cursor->failed)
        return NULL;
    return packed_file_locate(file, tag, cursor, error_new("the .profb file is damaged"));
}

/* A file is written as the preamble, then each section's start and bytes, and then sealed. */
void packed_put_preamble(struct buffer *out);
void packed_put_section_start(struct buffer *out, enum packed_tag tag, size_t length);

/* Writes the length and checksum of the file that starts at `start`, and ends `out`. */
void packed_seal(struct buffer *out, size_t start);
