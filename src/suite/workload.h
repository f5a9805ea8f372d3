/*
 * The files under a suite's `workload` that git tracks or would track. The suite and its baselines
 * are never among them.
 */
#pragma once

#include "suite/repository.h"
#include "suite/suite.h"

/* Files of one tree that are laid over a checkout. Names are from the top of either. */
struct overlay {
    const char *source; /* the top of that tree */
    name_list replaced; /* what the checkout loses */
    name_list files;    /* what it gets */
};

enum overlay_part { THE_WORKLOAD, ALL_BUT_THE_WORKLOAD };

/*
 * What gives a checkout of `commit` that part of the tree at overlay->source, which has the commit
 * `other`, or is the work tree if that is NULL. Nothing is replaced if the two agree.
 */
MUST_CHECK struct error *overlay_find(struct repository *repository, const struct suite *suite,
                                      const char *commit, const char *other, enum overlay_part part,
                                      struct overlay *overlay);
MUST_CHECK struct error *overlay_digest(struct arena *arena, const struct overlay *overlay,
                                        uint64_t *digest);
MUST_CHECK struct error *overlay_apply(struct arena *arena, const struct overlay *overlay,
                                       const char *top);

/* Of today's workload, for a baseline to keep. It needs no repository. */
MUST_CHECK struct error *workload_digest(const struct suite *suite, uint64_t *digest);
