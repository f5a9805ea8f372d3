/* How alike two names or two sites are, when an edit may have renumbered or moved them. */
#pragma once

#include "base/buffer.h"
#include "model/profiling_info.h"

/* Whether a compiler or VM numbered part of the name: "lambda$run$3", "Outer$1", "$Proxy66". */
bool name_has_serial(const char *name);

/* The name without those numbers. */
void put_without_serials(struct buffer *out, const char *name);

/* Equal for names that differ only in those numbers. */
uint32_t hash_without_serials(const char *name);

/* Equal for sites of one kind whose ops differ only in those numbers. */
uint32_t site_key(const struct site *site);

/* Whether neither is more than `factor` times the other. */
bool are_within_factor(double a, double b, double factor);

/* Whether two sites of one kind went much the same way. */
bool sites_behave_alike(const struct site *a, const struct site *b);
