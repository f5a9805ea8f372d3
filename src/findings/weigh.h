/* Stage 3: whether the evidence bears each claim. A claim's rule lists the doubts to try. */
#pragma once

#include "findings/comparison.h"

/* Sets each claim's doubt, and drops the claims that are not worth a note or lose a choice. */
void weigh_claims(struct comparison *comparison);

/* What a doubt_test gives to drop a claim altogether. Those named drop_ give nothing else. */
extern const char not_worth_a_note[];

#define DOUBT_VARIED "It varied this much between the runs of one side."
#define DOUBT_TOO_SMALL "It is too small a part of the work to matter."

/* The doubts that hold for any VM that counts. */
doubt_test drop_if_pruned, doubt_if_cold, doubt_if_faint;

/* For a shift in a site's outcomes. The first also doubts a cold site. */
doubt_test doubt_if_shift_is_small, doubt_if_shift_is_chance;

/* For a method's work. */
doubt_test doubt_if_method_is_cold, drop_if_work_is_steady, doubt_about_work;
