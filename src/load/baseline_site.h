/* The pieces of baseline text from which the loader and the families read their lines. */
#pragma once

#include "load/builder.h"

/* What is left of an entry's line: nothing, or a space and the op. */
MUST_CHECK struct error *baseline_read_op(struct builder *builder, struct slice text,
                                          struct site *site);

/* Consumes a number, which sets `bit`, or "?". */
bool take_site_count(struct slice *text, struct site *site, uint32_t bit, uint64_t *count);

/* Leaves the tag of "Section TAG:". */
bool take_section_heading(struct slice *line);

/* `text` follows the "#". Adds to builder->entries. */
MUST_CHECK struct error *baseline_read_section_entry(struct builder *builder, const char *tag,
                                                     struct slice text);

/* "A 1 | B 2". A last row "other N" goes to `other`, if that is given, and sets `has_other`. */
MUST_CHECK struct error *baseline_read_rows(struct builder *builder, struct slice text,
                                            row_list *rows, uint64_t *other, bool *has_other);

NEW_ERROR struct error *baseline_expected(const struct builder *builder, const char *place,
                                          const char *what);
