/* The recordings of one test. It is recorded again for as long as that could change its verdict. */
#pragma once

#include "model/selection.h"

/* The gate asks for fewer; this ends the series for a profile that notes no cost of its runs. */
enum { MOST_RECORDINGS = 9 };

struct reading;

/* What is known of another commit. Each member is NULL until it has been needed. */
struct old_commit {
    const char *id; /* of its tree */
    const char *recording;
    const struct reading *reading;
    const char *new_side; /* the tree with today's code, if both sides run the commit's workload */
};

/* Starts as {0}. */
struct recordings {
    const char *paths[MOST_RECORDINGS];
    size_t count;
    struct old_commit compared; /* the reference, or the one that the baseline describes */
    struct old_commit before;   /* the one before this change */
    const char *origin;         /* the baseline's commit, if the workload has changed since */
    uint64_t workload;          /* the digest of today's; 0 if there is none */
    bool are_merged;            /* as under a budget; otherwise each is judged by itself */
    bool is_alone;              /* no other test is running, so other commits may be built */

    /* Set instead of a verdict. The test is then judged anew, once it has got what it wants. */
    bool wants_another, wants_to_be_alone;
};

MUST_CHECK struct error *recording_load(const char *path, const struct selection *selection,
                                        const struct warnings *warnings, struct profile *run);

/*
 * All of them as one profile. If their costs agree, it has the counts of just one, which read
 * better in a baseline, with the facts of all.
 */
MUST_CHECK struct error *recordings_merge(const struct recordings *recordings,
                                          const struct selection *selection, const char *per,
                                          struct profile *run);
