/* Saying why a diff is unjudged, and what would tell. */
#pragma once

#include "diff/diff.h"

/* Sets diff->unjudged. */
MUST_CHECK struct error *explain_unjudged(struct diff *diff);

/* The same words, for a run that is too short or has gaps, whatever it is compared with. */
void put_gap(struct buffer *out, const char *name, unsigned gaps);
void put_too_short(struct buffer *out, const char *name);
