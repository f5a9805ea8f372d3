/*
 * A sorted list of strings, as a section holds it. Each string is stored as the number of bytes
 * that it shares with the one before, and the rest.
 */
#pragma once

#include "base/memory.h"
#include "packed/file.h"

/* Starts as {0}. */
struct string_writer {
    struct buffer lengths, text, last;
    size_t count, whole_bytes;
};

void string_writer_deinit(struct string_writer *writer);

/* Strings come in strictly rising order. */
void string_writer_add(struct string_writer *writer, const char *string, size_t length);

/* Appends the section's bytes to `out`, which also learns of any lack of memory. */
void string_writer_finish(struct string_writer *writer, struct buffer *out);

void string_list_write(struct buffer *out, name_list sorted);

struct string_reader {
    const struct packed_file *file;
    enum packed_tag tag;
    struct cursor lengths, text;
    bool is_ascii;
    size_t left, whole_bytes; /* of the strings to come */
    struct buffer current;    /* with a NUL after it */
};

/* Call string_reader_deinit() whether or not this succeeds. */
MUST_CHECK struct error *string_reader_open(struct string_reader *reader,
                                            const struct packed_file *file, enum packed_tag tag);
void string_reader_deinit(struct string_reader *reader);

/* While some are left. Checks that the string is valid text, and sorts after the one before. */
MUST_CHECK struct error *string_reader_next(struct string_reader *reader);

/* An error if the list is damaged. */
MUST_CHECK struct error *string_list_check(const struct packed_file *file, enum packed_tag tag);

/*
 * Spells out a whole list in `arena`. The strings lie in one block, in order, so two of them
 * compare as their addresses do, and each knows its number.
 */
MUST_CHECK struct error *string_list_read(const struct packed_file *file, enum packed_tag tag,
                                          struct arena *arena, name_list *list);

/* For a list from string_list_read(): false if `string` does not point into it. */
static inline bool string_list_find(name_list list, const char *string, uint32_t *number)
{
    if (!list.length || (uintptr_t)string < (uintptr_t)list.items[0] ||
        (uintptr_t)string > (uintptr_t)list.items[list.length - 1])
        return false;
    memcpy(number, string - sizeof *number, sizeof *number);
    return true;
}
