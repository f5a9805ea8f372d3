/* Uniting the sorted string lists of a merge's parts. */
#pragma once

#include "merge/parts.h"

/* Appends the section that lists every string in the parts' sections of that tag. */
MUST_CHECK struct error *unite_string_lists(const struct packed_part *parts, size_t count,
                                            enum packed_tag tag, struct buffer *out);

/*
 * Spells out all the parts' strings as one `table` in `arena`, as string_list_read() does, and sets
 * `strings[i]` to those of part i, by that part's numbers. Equal names then have one address in the
 * whole merge, and parts with equal lists share their `items`.
 */
MUST_CHECK struct error *unite_string_tables(const struct packed_part *parts, size_t count,
                                             struct arena *arena, name_list *table,
                                             name_list *strings);
