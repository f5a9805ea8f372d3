/*
 * Stage 2: what the compiler does differently with the subject. The family knows that, and proposes
 * a claim for each rule that may apply. Whether the data can bear a claim is for the next stage.
 */
#pragma once

#include "findings/judge.h"

/* Replaces the comparison's claims with those on its subject. */
MUST_CHECK static inline struct error *decide_claims(struct comparison *comparison)
{
    const struct judge *judge = comparison->judge;
    comparison->claims.length = 0;
    return (subject_is_site(comparison) ? judge->decide_site : judge->decide_method)(comparison);
}

MUST_CHECK struct error *propose(struct comparison *comparison, struct claim claim);

/* Proposes `gone` if OLD has a reason to deoptimize that NEW lacks, and `came` for the reverse. */
MUST_CHECK struct error *propose_reasons(struct comparison *comparison, row_list old_reasons,
                                         row_list new_reasons, const struct rule *gone,
                                         const struct rule *came);
