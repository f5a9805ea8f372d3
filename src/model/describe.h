/* What a site saw, in a line for people. Names in it are not escaped. */
#pragma once

#include "base/buffer.h"
#include "model/family.h"
#include "model/site.h"

/* "33.3%". Only "never" is 0%, and only "always" is 100%. */
void put_percent(struct buffer *out, uint32_t share);

/* "+12.3%" for 0.123, and "0%" for what rounds to nothing. */
void put_impact(struct buffer *out, double fraction);

/* "1 run", "1,200 runs" */
void put_counted(struct buffer *out, uint64_t count, const char *singular);

/* "Megamorphic: A 60% | B 30% | other 10% (480,000 calls)", for a site of `runs` runs. */
static inline void put_site_evidence(struct buffer *out, const struct family *family,
                                     const struct site *site, uint64_t runs)
{
    site->kind->describe(out, family, site, runs);
}

static inline bool site_is_worth_showing(const struct site *site)
{
    return !site->kind->is_plain &&
           (site->count || !(site->known & SITE_HAS_COUNT) || site->traps.length);
}

/* "; through a table", if the profile has the compiler's decision at the site. */
void put_site_decision(struct buffer *out, const struct profile_header *header,
                       const struct profiling_info *info, const struct site *site);

/* All that is known of a site: its op, what it saw in one run, and the compiler's decision. */
void put_site_account(struct buffer *out, const struct profile_header *header,
                      const struct profiling_info *info, const struct site *site);

/* "range_check, null_check", or "none". */
void put_reason_names(struct buffer *out, row_list reasons);

/* For site_kind.describe: a share with its range between runs, if that is notable. */
void put_site_share(struct buffer *out, const struct site *site, uint32_t share,
                    struct spread spread);

/* For site_kind.describe: "A 60% | B 30% | other 10%". */
void put_site_mix(struct buffer *out, const struct site *site);
