/*
 * Turning C2's decisions into counts. A site is compiled once for each place where its method is
 * inlined, and each copy claims the part of the site's executions that its callers account for.
 */
#pragma once

#include "family/jvm/compiler/log.h"
#include "model/profile.h"

/* What the compilations have claimed of one record. */
struct claimed_record {
    struct profiling_info *info;
    double unclaimed;      /* the part of its calls that no compiled copy stands for */
    double *claimed_sites; /* for each of its sites, the part that copies stand for */
};

struct code_claims {
    struct arena arena;
    struct claimed_record *records;    /* as the profile's methods */
    struct claimed_record **by_method; /* by logged_method.number; NULL without a record */
};

void code_claims_deinit(struct code_claims *claims);

/* Fills `claims`, which starts as {0}, and the claimed parts of the log's frames and steps. */
MUST_CHECK struct error *claims_settle(struct code_claims *claims, struct compiler_log *log,
                                       struct profile *profile);

/*
 * How a call's executions divide between its targets. Returns the part that is left for the table.
 * `site` is NULL if the profile has none.
 */
double call_divide(const struct compiled_step *call, const struct site *site,
                   double shares[MOST_TARGETS]);
