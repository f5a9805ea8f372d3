/* The uses of built-in functions whose time depends on their input, or that allocate much. */
#pragma once

#include "family/v8/script/script.h"
#include "model/profile.h"

enum { MOST_BUILT_INS = 48 };

/* Starts as {0}. */
struct built_in_tally {
    double calls[MOST_BUILT_INS];
};

/* The token is the name of a call that reached none of the program's functions, or an operator. */
void built_ins_add(struct built_in_tally *tally, const struct source *source, size_t token,
                   double calls);

/* As SECTION_BUILT_INS. */
MUST_CHECK struct error *built_ins_note(const struct built_in_tally *tally,
                                        struct profile *profile);
