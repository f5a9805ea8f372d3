/* Comparing two profiles by what a JIT compiler would do differently. */
#pragma once

#include "diff/rule.h"
#include "model/cost.h"
#include "model/profile.h"
#include "source/leads.h"

struct cost_node;
struct policy;

/* One outcome of a site (a type, an arm, "taken") with its share on each side, in millionths. */
struct outcome {
    const char *label;
    uint32_t old_share, new_share;
};

/* Its texts are plain and may hold names, so a renderer escapes them. */
struct change {
    const struct rule *rule;
    enum severity severity; /* the rule's, or a note if the change is doubted or accepted */
    const char *method;     /* its name in NEW, or in OLD if it is gone */
    const struct profiling_info *old_info, *new_info; /* one is NULL if only one side has it */
    const struct site *old_site, *new_site;           /* both are NULL for a whole method */
    bool moved;     /* the site went from one method to another: old_info is not new_info's past */
    bool has_index; /* the index of change_site() is a place in NEW's code */
    const char *old_text, *new_text; /* the evidence, one line each */
    const char *why;                 /* the rule's sentence, or the doubt */
    SPAN(struct outcome) outcomes;   /* may be empty */
    uint64_t cost;                   /* executions per run that it affects */
    double own_impact;  /* the change in estimated cost, as a fraction of the old run's */
    double impact;      /* the same, with the changes that follow from it */
    bool is_about_cost; /* its subject is a part of a method's cost, and its site only where to look
                         */
    bool is_brief;      /* there is a budget, and this does not explain why it is passed */
    const char *decisions[SIDES]; /* what the compiler does on each side, in words; may be NULL */
    struct cost_node *node;       /* only while the diff is worked out */
    const struct change *cause;   /* the finding that this one follows from, or NULL */
    const char *accepted; /* the policy's reason if it accepts this, which makes it a note */
    struct source_place source;
    SPAN(struct lead) leads; /* its new types and callers, one of which is often the edit */
};

/* One method on the two sides. Either is NULL if that side lacks it. */
struct method_pair {
    const struct profiling_info *old_info, *new_info;
};

/* The impact of a pair, and the net impact of all the methods that changed together with it. */
struct pair_impact {
    double own, of_cluster;
    double old_share; /* of the old run's cost */
};

/* Why a diff is neither a pass nor a failure. */
enum shortfall {
    SHORTFALL_NONE,
    SHORTFALL_ENDED_EARLY, /* most of what was warm in OLD is cold in NEW */
    SHORTFALL_NEW_TOO_SHORT,
    SHORTFALL_OLD_TOO_SHORT,
    SHORTFALL_OLD_INCOMPLETE /* it lacks most of what is warm in NEW */
};

struct diff_options {
    const char *old_name, *new_name; /* for messages */
    const struct policy *policy;     /* may be NULL */
    unsigned fail_on;
    bool has_budget; /* then the cost decides the verdict, and fail_on does not */
    double budget;   /* a fraction of the old run's cost */
    const char *per; /* a glob; cost is divided by the calls of those methods. May be NULL. */
    bool is_between_commits; /* so there is no baseline to bless */
    bool all;                /* list every note, and not only those that follow from a finding */

    /* OLD against another recording of NEW, or NULL. Without a budget, only its findings count. */
    const struct diff *earlier;
};

/* Starts as {0}. Borrows from both profiles and from the options' names. */
struct diff {
    struct arena arena;
    /* If only one side is pruned, the other stands here pruned like it. */
    const struct profile *old_profile, *new_profile, *whole_new_profile;
    struct profile *pruned;
    struct pair_impact *pair_impacts; /* one for each pair, if there is a cost */
    struct diff_options options;
    SPAN(struct change) changes;    /* costliest first, each followed by those that it causes */
    SPAN(struct method_pair) pairs; /* every record of both sides */
    SPAN(struct method_pair) moves; /* for each site that changed methods, from where to where */
    uint32_t coverage;              /* of NEW's work, the share that is in methods which OLD has */
    name_list remarks;              /* sentences on what limits the comparison, or is stale */
    size_t totals[SEVERITY_NOTE];   /* findings, without what follows from them */
    size_t followers, accepted;
    size_t methods_compared;
    bool has_cost; /* both sides have an estimate, so the next three and the impacts are known */
    struct cost costs[SIDES]; /* of one run, or of one call of options.per */
    double impact;
    double largest_rise; /* under a budget: the net impact of the worst regression that is not
                            accepted */
    enum shortfall shortfall;
    bool is_upgrade; /* the sides ran on different releases of the VM */
    bool failed;
    bool has_gain; /* the cost fell by more than the budget */
};

/* The new record, or the old one of a method that is gone. */
static inline const struct profiling_info *latest_info(const struct method_pair *pair)
{
    return pair->new_info ? pair->new_info : pair->old_info;
}

static inline const struct profiling_info *info_on(const struct method_pair *pair, enum side side)
{
    return side == OLD ? pair->old_info : pair->new_info;
}

/* The site that a change is shown at: in NEW, or in OLD if it is gone. NULL for a whole method. */
static inline const struct site *change_site(const struct change *change)
{
    return change->new_site ? change->new_site : change->old_site;
}

static inline double diff_part_impact(const struct diff *diff, enum cost_part part)
{
    return (diff->costs[NEW].parts[part] - diff->costs[OLD].parts[part]) /
           cost_total(&diff->costs[OLD]);
}

/* An error if the families differ or nothing can be compared. Call diff_deinit() either way. */
MUST_CHECK struct error *diff_profiles(const struct profile *old_profile,
                                       const struct profile *new_profile,
                                       const struct diff_options *options, struct diff *diff);
void diff_deinit(struct diff *diff);
