/* Findings: what a JIT compiler would do differently, and where. They only read a verdict. */
#pragma once

#include "findings/rule.h"
#include "ledger/time.h"
#include "model/live.h"
#include "source/leads.h"

#include <math.h>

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
    uint64_t executions;             /* of its site or method, in one run */
    double own_impact; /* the change in estimated cost, as a fraction of the old run's */
    double impact;     /* the same, with the changes that follow from it */
    double measured;   /* the part of the measured change that it explains, or 0 */
    double time_share; /* with a live profile: its line's or method's share of the sampled time */
    uint32_t sampled_line; /* where that time is spent in NEW, or 0 */
    bool is_about_cost; /* its subject is a part of a method's cost, and its site only where to look
                         */
    bool is_urgent;     /* a regression that stands before any gain, however large */
    bool is_brief;      /* there is a budget, and this does not explain why it is passed */
    const char *decisions[SIDES];   /* what the compiler does on each side, in words; may be NULL */
    const struct ledger_line *line; /* NULL without a cost, and for a method that was left out */
    enum cost_part part;            /* the one that own_impact is in */
    const struct change *cause;     /* the finding that this one follows from, or NULL */
    const char *accepted; /* the policy's reason if it accepts this, which makes it a note */
    struct source_place source;
    SPAN(struct lead) leads; /* its new types and callers, one of which is often the edit */
};

/* Starts as {0}. Borrows from both profiles, the pairing and the ledger. */
struct findings {
    struct arena arena;
    SPAN(struct change)
    changes;           /* rises that matter, then the largest; each before its followers */
    name_list remarks; /* sentences on what limits the comparison, or is stale */
    size_t totals[SEVERITY_NOTE]; /* without what follows from them */
    size_t followers, accepted;
    size_t methods_compared;
    uint32_t coverage; /* of NEW's work, the share that is in methods which OLD has */
};

/* `verdict` is the budget's, or NULL if the findings are to decide. It goes on to pair the sites.
 */
MUST_CHECK struct error *find_changes(struct findings *findings, struct pairing *pairing,
                                      const struct ledger *ledger, const struct time_ledger *times,
                                      const struct verdict *verdict);

static inline bool pairing_has_live_side(const struct pairing *pairing)
{
    return profile_is_live(&pairing->profiles[OLD]->header) ||
           profile_is_live(&pairing->profiles[NEW]->header);
}

/* The site that a change is shown at: in NEW, or in OLD if it is gone. NULL for a whole method. */
static inline const struct site *change_site(const struct change *change)
{
    return change->new_site ? change->new_site : change->old_site;
}

/* What the clock or the samples put down to the change, or else its estimated impact. */
static inline double change_size(const struct change *change)
{
    return fabs(change->measured) > 0 ? change->measured : change->impact;
}

/* Such as an access that sees more shapes, but runs so much less that its cost fell. */
static inline bool change_goes_against_its_rule(const struct change *change)
{
    return (change->rule->severity == SEVERITY_REGRESSION && change_size(change) < 0) ||
           (change->rule->severity == SEVERITY_IMPROVEMENT && change_size(change) > 0);
}

static inline struct acceptable change_as_acceptable(const struct change *change)
{
    return (struct acceptable){change->method, change_site(change), change->rule->kind,
                               change->severity};
}
