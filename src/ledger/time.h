/*
 * The ledger's counterpart for real time: its change, shared among methods by the samples.
 * Amounts are fractions of the old side's time.
 */
#pragma once

#include "ledger/ledger.h"
#include "ledger/reading.h"

/* One method, or with no names the time that no included method is behind. */
struct time_account {
    const char *names[SIDES];       /* a side's may be NULL */
    section_list entries[SIDES];    /* its samples; see model/time_spent.h */
    const struct ledger_line *line; /* NULL if it ran too little to be in the profiles */
    bool is_edited;                 /* both sides have it, with different code */
    double own[SIDES];
    const struct time_account
        *cause;           /* the edited method that its change is put down to, or itself */
    const char *accepted; /* the policy's reason for its rise, or NULL */
};

/* Starts as {0}. Borrows from the ledger and its reading. It has no accounts without samples. */
struct time_ledger {
    const struct profile *samples[SIDES];
    struct sampled_change sampled; /* what they say of the whole, where nothing was timed */
    VECTOR(struct time_account) accounts;
    double busy_scale[SIDES], lock_scale[SIDES], waiting_scale[SIDES]; /* from microseconds */
    double accepted;
};

void time_ledger_deinit(struct time_ledger *times);
MUST_CHECK struct error *time_ledger_build(struct time_ledger *times, const struct ledger *ledger);

/* An entry's part of the time. 0 for one about a callee, which has its own account. */
double time_of_entry(const struct time_ledger *times, enum side side,
                     const struct section_entry *entry);

/* Whether the samples of either side show the one method calling the other. */
bool account_calls(const struct time_account *caller, const struct time_account *callee);

/* For struct timing. Without OLD's samples it is 0, or if `at_best` the most that it could be. */
double reading_warm_share(const struct reading *reading, bool at_best);

static inline const char *account_name(const struct time_account *account)
{
    return account->names[account->names[NEW] ? NEW : OLD];
}

static inline double account_rise(const struct time_account *account)
{
    return account->own[NEW] - account->own[OLD];
}
