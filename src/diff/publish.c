/* Copies the changes that a report shows into the diff, and reaches the verdict. */
#include "diff/publish.h"

#include <math.h>

/* A finding's impact has grown by its followers'. Otherwise the addresses are in order. */
static int compare_by_cause(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = *(const struct change *const *)a_pointer,
                        *b = *(const struct change *const *)b_pointer;
    const struct change *a_head = a->cause ? a->cause : a, *b_head = b->cause ? b->cause : b;
    int order = COMPARE(a_head->severity == SEVERITY_NOTE && !a_head->accepted,
                        b_head->severity == SEVERITY_NOTE && !b_head->accepted);
    order = order ? order : COMPARE(b_head->impact, a_head->impact);
    order = order ? order : COMPARE(a_head, b_head);
    order = order ? order : COMPARE(a->cause != NULL, b->cause != NULL);
    order = order ? order : COMPARE(fabs(b->impact), fabs(a->impact));
    return order ? order : COMPARE(a, b);
}

static struct error *publish_pair_impacts(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    TRY_ALLOCATE(diff->pair_impacts =
                     arena_allocate(&diff->arena, diff->pairs.length, sizeof *diff->pair_impacts));
    for (size_t i = 0; i < diff->pairs.length; i++) {
        struct cost_node *node = &comparison->impacts.nodes.items[i];
        diff->pair_impacts[i] =
            (struct pair_impact){cost_total(&node->costs[NEW]) - cost_total(&node->costs[OLD]),
                                 cost_total(&cluster_of(node)->net), cost_total(&node->costs[OLD])};
    }
    return NULL;
}

struct error *publish_changes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    CLEANUP(vector_release) VECTOR(const struct change *) listed = {0};
    FOR_EACH (change, comparison->changes) {
        bool wanted = diff->options.all ||
                      (change->cause ? change->cause : change)->severity != SEVERITY_NOTE;
        TRY_ALLOCATE(!wanted || VECTOR_PUSH(&listed, change));
    }
    SORT(listed, compare_by_cause);
    TRY_ALLOCATE(diff->changes.items =
                     arena_allocate(&diff->arena, listed.length, sizeof *diff->changes.items));
    const struct change *cause = NULL;
    FOR_EACH (source, listed) {
        struct change *change = &diff->changes.items[diff->changes.length++];
        *change = **source;
        change->node = NULL;
        if (change->cause)
            change->cause = cause;
        else
            cause = change;
        diff->failed |= !diff->options.has_budget && !change->accepted &&
                        diff->options.fail_on >> change->severity & 1;
        if (change->severity != SEVERITY_NOTE)
            ++*(change->cause ? &diff->followers : &diff->totals[change->severity]);
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&diff->arena, &diff->remarks, comparison->remarks));
    return diff->has_cost ? publish_pair_impacts(comparison) : NULL;
}
