/* Copies the changes that a report shows into the findings. */
#include "findings/publish.h"

#include <math.h>

/* A finding's impact has grown by its followers'. Otherwise the addresses are in order. */
static int compare_by_cause(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = *(const struct change *const *)a_pointer,
                        *b = *(const struct change *const *)b_pointer;
    const struct change *a_head = a->cause ? a->cause : a, *b_head = b->cause ? b->cause : b;
    int order = COMPARE(a_head->severity == SEVERITY_NOTE && !a_head->accepted,
                        b_head->severity == SEVERITY_NOTE && !b_head->accepted);
    order = order ? order : COMPARE(fabs(b_head->measured), fabs(a_head->measured));
    order = order ? order : COMPARE(b_head->impact, a_head->impact);
    order = order ? order : COMPARE(a_head, b_head);
    order = order ? order : COMPARE(a->cause != NULL, b->cause != NULL);
    order = order ? order : COMPARE(fabs(b->impact), fabs(a->impact));
    return order ? order : COMPARE(a, b);
}

struct error *publish_changes(struct comparison *comparison)
{
    struct findings *findings = comparison->findings;
    CLEANUP(vector_release) VECTOR(const struct change *) listed = {0};
    FOR_EACH (change, comparison->changes) {
        bool wanted = comparison->options->all ||
                      (change->cause ? change->cause : change)->severity != SEVERITY_NOTE;
        TRY_ALLOCATE(!wanted || VECTOR_PUSH(&listed, change));
    }
    SORT(listed, compare_by_cause);
    TRY_ALLOCATE(findings->changes.items = arena_allocate(&findings->arena, listed.length,
                                                          sizeof *findings->changes.items));
    const struct change *cause = NULL;
    FOR_EACH (source, listed) {
        struct change *change = &findings->changes.items[findings->changes.length++];
        *change = **source;
        if (change->cause)
            change->cause = cause;
        else
            cause = change;
        if (change->severity != SEVERITY_NOTE)
            ++*(change->cause ? &findings->followers : &findings->totals[change->severity]);
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&findings->arena, &findings->remarks, comparison->remarks));
    return NULL;
}
