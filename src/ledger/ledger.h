/*
 * The ledger: the estimated cost of both sides, method by method. It rests on the pairing and the
 * policy alone. An impact is a change in cost, as a fraction of the old run's whole cost.
 */
#pragma once

#include "gate/gate.h"
#include "model/cost.h"
#include "pair/pair.h"

/* One pair of methods. */
struct ledger_line {
    struct method_pair methods;
    struct cost costs[SIDES]; /* as fractions of the old run */
    double calls[SIDES];      /* in one run, or for each call of diff_options.per */

    bool is_edited;    /* or only one side has it */
    bool is_platform;  /* it is in the VM's own library */
    bool is_generated; /* it has no source, as a lambda's class has none */
    bool is_unlisted;  /* a pruned side lacks it, and it is so small that this says nothing */
    bool follows_vm;   /* its dispatch differs only because the VM does */

    /* The call that explains most of the change in how often it is called. */
    struct main_call {
        const struct ledger_line *caller; /* NULL if it is unknown, or the calls did not change */
        double calls[SIDES];
        enum side side; /* the one that makes more of them */
        int32_t index;  /* in that side's caller */
    } main_call;

    /*
     * An edit that moves work between methods changes the calls between them, or edits both. Such
     * methods form a cluster, and only its net impact is real. This is the line that stands for it.
     */
    struct ledger_line *cluster;
    struct cost net; /* of the cluster, in that line, like the next two */
    double net_accepted;
    bool net_has_edit;

    struct cost accepted;                 /* the rise in each part that the policy accepts */
    const char *reasons[COST_PART_COUNT]; /* the policy's, for those */
};

/* A change in the bytes of long arrays that only the samples show. */
struct byte_change {
    double impact; /* 0 if there is none; it is part of the ledger's totals, and of no line */
    const struct profiling_info *methods[SIDES]; /* the samples where it is largest; may be NULL */
    double bytes[SIDES];                         /* there, or else in all; in one run */
    const char *accepted;                        /* the policy's reason, or NULL */
};

/* Starts as {0}. Borrows from the pairing and the options. Without a cost it has no lines. */
struct ledger {
    struct arena arena;
    const struct profile *profiles[SIDES];
    const struct diff_options *options;
    bool has_cost;        /* both sides have an estimate, and the two can be compared */
    bool is_upgrade;      /* the sides ran on different releases of the VM */
    bool is_recounted;    /* different versions of the estimate counted them */
    struct family priced; /* theirs, with only the weights of what both sides count */

    SPAN(struct ledger_line) lines; /* as the pairing's pairs */
    double scale[SIDES];            /* from a count in the profile to one run, or one call */
    double base;                    /* the old run's cost, in nanoseconds */
    struct cost totals[SIDES];      /* as fractions of that, like the next two */
    struct cost rest[SIDES];        /* what a pruned side has summed, and the unlisted lines */
    struct cost untraced[SIDES]; /* in methods that were left out, and that no known call reaches */
    double impact;

    /* The reading's, or else those that the profile keeps, or NULL; see model/time_spent.h. */
    const struct profile *samples[SIDES];
    struct profile kept_samples[SIDES];
    struct byte_change bytes;

    struct range accepted; /* by the policy, in all */
    bool *is_entry_used;   /* for each of the policy's entries */
    double rest_withheld;  /* the change in `rest` that was put down to an upgrade */

    struct name_table by_name[SIDES];
    struct ledger_line **by_record[SIDES];
};

void ledger_deinit(struct ledger *ledger);

/* An error if the options need a cost that a side lacks. */
MUST_CHECK struct error *ledger_build(struct ledger *ledger, const struct pairing *pairing,
                                      const struct diff_options *options);

/* What the gate needs to know, for a ledger that has a budget. */
struct evidence ledger_evidence(const struct ledger *ledger, const struct pairing *pairing);

/* The calls of built-in functions that one side makes and the other does not. */
struct swap {
    double cost;      /* what they may take, as a fraction of the old run */
    const char *name; /* of the one with the most such calls, or NULL */
    double calls;
};

struct swap ledger_swap(const struct ledger *ledger, enum side side);

/* NULL for a record that the pairing left out. */
static inline struct ledger_line *ledger_line_of(const struct ledger *ledger, enum side side,
                                                 const struct profiling_info *info)
{
    return ledger->by_record[side][info - ledger->profiles[side]->methods.items];
}

/* The line of that side's first record with the name, which may be NULL; or NULL. */
struct ledger_line *ledger_line_named(const struct ledger *ledger, enum side side,
                                      const char *name);

/* What entries of a side's sections come to, as a fraction of the old run. */
struct cost ledger_price(const struct ledger *ledger, enum side side, section_list entries);

/* A side lists no method that costs less than this fraction of the old run. 0 if it lists all. */
double ledger_least_listed(const struct ledger *ledger, enum side side);

/*
 * If the line's cost changed because it is called more or less, the line whose main_call began
 * that: its caller does not merely pass on a change in its own calls. Otherwise NULL.
 */
const struct ledger_line *first_called_differently(const struct ledger_line *line);

/* The same, but a call that has no source gives way to the one that led to it, or to NULL. */
static inline const struct ledger_line *first_call_to_show(const struct ledger_line *line)
{
    const struct ledger_line *first = first_called_differently(line);
    if (!first || !first->main_call.caller->is_generated)
        return first;
    first = first->main_call.caller;
    return first->main_call.caller && !first->main_call.caller->is_generated ? first : NULL;
}

static inline double cost_rise(const struct cost sides[SIDES])
{
    return cost_total(&sides[NEW]) - cost_total(&sides[OLD]);
}

static inline double part_rise(const struct cost sides[SIDES], enum cost_part part)
{
    return sides[NEW].parts[part] - sides[OLD].parts[part];
}

/* What the policy and the findings call a change in that part. */
enum change_kind kind_of_part(enum cost_part part);
