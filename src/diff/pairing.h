/* Pairing the methods of two profiles, though javac may have renumbered lambdas and classes. */
#pragma once

#include "base/name_table.h"
#include "base/slice.h"
#include "diff/diff.h"

/* Starts as {0}. */
struct pairing {
    struct arena arena;
    VECTOR(struct method_pair) pairs; /* every record of both sides */
    struct name_table renames;
};

void pairing_deinit(struct pairing *pairing);

MUST_CHECK struct error *pair_methods(struct pairing *pairing, const struct profile *old_profile,
                                      const struct profile *new_profile);

/* What a numbered class of OLD is called in NEW. NULL if its methods do not show that. */
const char *pairing_new_class_name(const struct pairing *pairing, struct slice old_name);
