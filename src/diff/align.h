/* Pairing the sites of a method whose code may have been edited. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "model/profiling_info.h"

/* Either is NULL if that side lacks the site. */
struct site_pair {
    const struct site *old_site, *new_site;
};

typedef VECTOR(struct site_pair) site_pair_list;

/* Whether the two records are known to describe different code. */
bool code_was_edited(const struct profiling_info *old_info, const struct profiling_info *new_info);

/* Replaces `pairs` with every site of both. Time and memory grow in step with their number. */
MUST_CHECK struct error *align_sites(const struct profiling_info *old_info,
                                     const struct profiling_info *new_info, site_pair_list *pairs);
