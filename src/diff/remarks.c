#include "diff/remarks.h"

#include "diff/judge.h"
#include "model/describe.h"

struct error *take_remark(struct comparison *comparison)
{
    const char *remark;
    TRY(buffer_take(&comparison->text, &comparison->diff->arena, &remark));
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->remarks, remark));
    return NULL;
}

static struct error *remark_on_sources(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    bool probabilities_only = false;
    FOR_EACH (pair, diff->pairs) {
        probabilities_only |=
            pair->old_info && pair->new_info &&
            (pair->old_info->probabilities_only || pair->new_info->probabilities_only);
    }
    if (probabilities_only) {
        put_string(&comparison->text,
                   "A side gives only probabilities, so some sample sizes are estimates.");
        TRY(take_remark(comparison));
    }
    if (!producer_records(&comparison->headers[OLD]->producer, RECORDS_CONTEXTS))
        return NULL;
    put_string(&comparison->text, "The old profile covers ");
    put_percent(&comparison->text, diff->coverage);
    put_string(&comparison->text, " of the new run's work.");
    return take_remark(comparison);
}

struct error *remark_on_limits(struct comparison *comparison)
{
    if (comparison->judge->remark)
        TRY(comparison->judge->remark(comparison));
    return remark_on_sources(comparison);
}
