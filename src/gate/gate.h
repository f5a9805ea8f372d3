/*
 * The gate on cost: does the same work cost more than the budget allows? It takes numbers and gives
 * a verdict. Amounts are fractions of the old run's cost, or for the clock of its time.
 */
#pragma once

#include "base/student.h"
#include "gate/verdict.h"

struct range {
    double low, high;
};

struct evidence {
    double budget;
    double impact;        /* the change in the whole run's cost */
    struct range charged; /* that, less what the policy accepts; wide if a baseline cannot say */
    struct range swapped; /* how far built-in functions that one side calls more could move it */
    double work_not_done; /* what NEW would cost more, had it done as much work as OLD */
    double turns_shift;   /* the same for the turns of a run for a time; negative if it made more */
    double part_rise;     /* what rose, before the parts that fell are set against it */
    double gross_rise;    /* the same, with cost that seems only to have moved between methods */
    struct samples old_runs, new_runs; /* the logarithms of the costs of single runs */

    bool is_same_code;           /* the same command ran the same code */
    bool may_be_same_code;       /* OLD has no digest, and lists no code that differs */
    bool may_run_for_a_time;     /* then both sides take as long, however slow a turn is */
    bool old_is_baseline;        /* so any number of changes may lie between the sides */
    unsigned old_gaps, new_gaps; /* a bit for each enum gap */
    enum obstacle obstacle;      /* one that was found in the profiles themselves */

    struct timing timing;
    struct sampled_change sampled; /* where nothing was timed; timing.accepted holds for it too */
};

struct verdict gate_decide(const struct evidence *evidence);

/* What a measured rise must exceed: the budget, or what two copies of one program may differ by. */
double gate_time_budget(double budget);

/* Whether a baseline made from these runs would know too little of how they vary. */
bool gate_wants_runs_for_baseline(struct samples runs, double budget);
