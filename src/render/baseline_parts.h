/* The pieces of baseline text from which a family writes its sites. */
#pragma once

#include "model/baseline_words.h"

/* What a line beneath an entry starts with. */
#define BASELINE_DETAIL "        "

/* Trailing blanks are not read back, so one that belongs to the name is escaped. */
void put_last_on_line(struct buffer *out, const char *name);

/* Ends an entry's line, with the site's op if it has one. */
void put_baseline_op(struct buffer *out, const struct site *site);

/* "A 1 | B 2", and after such rows " | other 3". */
void put_baseline_rows(struct buffer *out, row_list rows, bool in_brackets);
void put_baseline_other(struct buffer *out, row_list rows, uint64_t other);

/* The number, or "?". */
void put_baseline_count(struct buffer *out, bool known, uint64_t count);

/* A whole line beneath an entry. */
void put_baseline_detail(struct buffer *out, const char *key, bool known, uint64_t value);
