/* What a family of profiles adds to each stage of a diff. A hook may be NULL where it says so. */
#pragma once

#include "findings/comparison.h"

struct judge {
    const struct rule *rules;
    size_t rule_count;

    struct pairing_rules pairing;

    /* Measure: the site's outcomes, with the functions of measure.h. May be NULL. */
    struct error *(*measure_site)(struct comparison *comparison);

    /* Decide: each proposes claims, as decide.h has it. Their rules say how to weigh them. */
    struct error *(*decide_method)(struct comparison *comparison);
    struct error *(*decide_site)(struct comparison *comparison);

    /* The same for comparison->cost, a part of a method's cost. NULL if the family has none. */
    struct error *(*decide_cost)(struct comparison *comparison);

    /* Explain */

    /*
     * Sets the cause of each change that follows from another; costliest come first. May be NULL.
     */
    struct error *(*find_causes)(struct comparison *comparison);

    /* Adds remarks on how the sides were recorded. May be NULL. */
    struct error *(*remark)(struct comparison *comparison);

    /* Adds all changes and remarks, in place of the stages, if a side is live. May be NULL. */
    struct error *(*compare_live)(struct comparison *comparison);

    /* No finding needs the sites of another method; see findings/preview.h. */
    bool judges_methods_apart;

    bool blesses_in_part; /* a baseline may hold blocks from different recordings */
};
