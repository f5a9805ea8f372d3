/*
 * The estimated cost of both sides, method by method, and which methods changed together. An impact
 * is a change in cost as a fraction of the old run's.
 */
#pragma once

#include "base/name_table.h"
#include "diff/diff.h"

struct comparison;

/* One pair of methods. The last node stands for all callers that the profiles do not have. */
struct cost_node {
    struct cost costs[SIDES]; /* as fractions of the old run */
    double calls[SIDES];      /* in one run, or for each call of diff_options.per */

    bool is_edited;  /* or only one side has it */
    bool follows_vm; /* its dispatch differs only because the VM does; see upgrade.h */

    /* The call that explains most of the change in how often it is called. */
    struct {
        struct cost_node *caller; /* NULL if it is called as often as it was */
        double calls[SIDES];
        enum side side; /* the one that makes more of them */
        int32_t index;  /* in that side's caller */
    } main_call;

    /*
     * An edit that moves work between methods changes the calls between them, or edits both. Such
     * methods form a cluster, and only its net impact is real.
     */
    struct cost_node *joined_to;
    struct cost net;        /* of the cluster, in the node that cluster_of() gives */
    double accepted_impact; /* the same */
};

struct impacts {
    SPAN(struct cost_node) nodes; /* as diff->pairs; empty if the sides' costs cannot be compared */
    double scale[SIDES];          /* from a count in the profile to one run, or one call */
    double base;                  /* the old run's cost */
    double rest;                  /* the impact of what pruned profiles have summed */
    struct name_table by_name[SIDES];
    size_t *node_numbers[SIDES]; /* by record */
};

void impacts_deinit(struct impacts *impacts);

/* Also fills the diff's cost and impact. An error if the options need a cost that a side lacks. */
MUST_CHECK struct error *measure_impacts(struct comparison *comparison);

struct cost_node *node_of(const struct comparison *comparison, enum side side,
                          const struct profiling_info *info);
struct cost_node *cluster_of(struct cost_node *node);

/* NULL for the node of unknown callers. */
const struct method_pair *methods_of(const struct comparison *comparison,
                                     const struct cost_node *node);

/* What the entries of a side's method come to, as a fraction of the old run. */
struct cost cost_fraction(const struct comparison *comparison, enum side side,
                          section_list entries);

/*
 * If the node's cost changed because it is called more or less, the node whose main_call began
 * that: its caller does not merely pass on a change in its own calls. Otherwise NULL.
 */
struct cost_node *first_called_differently(const struct comparison *comparison,
                                           struct cost_node *node);

static inline double part_impact(const struct cost_node *node, enum cost_part part)
{
    return node->costs[NEW].parts[part] - node->costs[OLD].parts[part];
}

bool node_is_platform(const struct comparison *comparison, const struct cost_node *node);
