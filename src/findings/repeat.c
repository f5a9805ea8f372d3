#include "findings/repeat.h"

#include <stdlib.h>

/* By OLD's names and places where it has them, since both diffs share that side. */
static const char *method_of(const struct change *change)
{
    return change->old_info ? change->old_info->name : change->method;
}

static int32_t place_of(const struct change *change)
{
    const struct site *site = change->old_site ? change->old_site : change->new_site;
    return site && !change->is_about_cost ? site->index : WHOLE;
}

/*
 * Findings are matched without regard to their rule: a call that goes bimorphic in one recording
 * and megamorphic in the next has got worse both times.
 */
static int compare_findings(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = *(const struct change *const *)a_pointer,
                        *b = *(const struct change *const *)b_pointer;
    int order = COMPARE(a->rule->kind, b->rule->kind);
    order = order ? order : COMPARE(a->severity, b->severity);
    order = order ? order : COMPARE(place_of(a), place_of(b));
    return order ? order : strcmp(method_of(a), method_of(b));
}

struct error *doubt_unrepeated(struct comparison *comparison)
{
    CLEANUP(vector_release) VECTOR(const struct change *) earlier = {0};
    if (!comparison->options->earlier || comparison->options->has_budget)
        return NULL;
    FOR_EACH (change, comparison->options->earlier->changes)
        TRY_ALLOCATE(VECTOR_PUSH(&earlier, change));
    SORT(earlier, compare_findings);
    FOR_EACH (change, comparison->changes) {
        if (change->severity == SEVERITY_NOTE ||
            (earlier.length &&
             bsearch(&change, earlier.items, earlier.length, sizeof(void *), compare_findings)))
            continue;
        change->severity = SEVERITY_NOTE;
        change->why = "Only one of two recordings has it.";
    }
    return NULL;
}
