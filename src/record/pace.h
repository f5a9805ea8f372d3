/* How fast this machine is just now: the time of a fixed loop, beside a run that is sampled. */
#pragma once

#include "model/time_spent.h"

/* Starts as {0}. */
struct pace {
    double nanoseconds;
    unsigned readings;
};

/* Takes about a twentieth of a millisecond. */
void pace_read(struct pace *pace);

/* Adds the section on sampling, for one run. */
MUST_CHECK struct error *pace_note(struct pace *pace, struct time_tally *tally);
