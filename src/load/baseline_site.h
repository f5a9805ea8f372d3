/* The lines of one site in baseline text. */
#pragma once

#include "load/builder.h"

/* `text` follows "#N: ". The site has its kind and index. */
MUST_CHECK struct error *baseline_read_entry(struct builder *builder, struct slice text,
                                             const struct warnings *warnings, struct site *site);

/* A "key: value" line under an entry. */
MUST_CHECK struct error *baseline_read_detail(struct builder *builder, struct slice text,
                                              struct site *site);

/* "A 1 | B 2". A last row "other N" goes to `other`, if that is given, and sets `has_other`. */
MUST_CHECK struct error *baseline_read_rows(struct builder *builder, struct slice text,
                                            row_list *rows, uint64_t *other, bool *has_other);

NEW_ERROR struct error *baseline_expected(const struct builder *builder, const char *place,
                                          const char *what);
