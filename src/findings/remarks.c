#include "findings/remarks.h"

#include "findings/judge.h"
#include "model/describe.h"

struct error *take_remark(struct comparison *comparison)
{
    const char *remark;
    TRY(buffer_take(&comparison->text, &comparison->findings->arena, &remark));
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->remarks, remark));
    return NULL;
}

static struct error *remark_on_sources(struct comparison *comparison)
{
    bool probabilities_only = false;
    FOR_EACH (pair, comparison->pairing->pairs) {
        probabilities_only |=
            pair->old_info && pair->new_info &&
            (pair->old_info->probabilities_only || pair->new_info->probabilities_only);
    }
    if (probabilities_only) {
        put_string(&comparison->text,
                   "A side gives only probabilities, so some sample sizes are estimates.");
        TRY(take_remark(comparison));
    }
    for (enum side side = OLD; side < SIDES; side++) {
        if (!producer_is_partial(&comparison->headers[side]->producer))
            continue;
        put_format(
            &comparison->text,
            "The %s side is only a part of a dump, so the methods that it lacks are not judged.",
            side == OLD ? "old" : "new");
        TRY(take_remark(comparison));
    }
    if (!producer_records(&comparison->headers[OLD]->producer, RECORDS_CONTEXTS))
        return NULL;
    put_string(&comparison->text, "The old profile covers ");
    put_percent(&comparison->text, comparison->findings->coverage);
    put_string(&comparison->text, " of the new run's work.");
    return take_remark(comparison);
}

static struct error *remark_on_cost(struct comparison *comparison)
{
    if (cost_rise(comparison->ledger->rest) > MAX_OF(comparison->options->budget / 2, 0.005)) {
        put_string(&comparison->text,
                   "Methods that are each too small to be listed in the baseline add up to ");
        put_impact(&comparison->text, cost_rise(comparison->ledger->rest));
        put_string(&comparison->text, "; compare two whole profiles to see which.");
        TRY(take_remark(comparison));
    }
    if (comparison->ledger->has_cost && comparison->ledger->is_recounted) {
        put_string(&comparison->text,
                   "Two versions of the estimate counted the sides, so only what both count is "
                   "compared; record the older side again, or bless, to judge all of it.");
        TRY(take_remark(comparison));
    }
    if (comparison->ledger->has_cost)
        return NULL;
    if (only_one_side_records(comparison, SECTION_COST))
        put_format(&comparison->text,
                   "The %s side has no cost data, so all parts of the estimate are missing, and "
                   "calls are judged by their shares alone; record it again.",
                   profile_has_cost(comparison->headers[OLD]) ? "new" : "old");
    else if (only_one_side_records(comparison, SECTION_DECISIONS))
        put_string(&comparison->text,
                   "Only one side was recorded with --compiler, so their costs are not compared.");
    return comparison->text.length ? take_remark(comparison) : NULL;
}

static void put_names(struct buffer *out, name_list names)
{
    FOR_EACH (name, names)
        put_format(out, "%s%s", name == names.items ? "" : " and ", *name);
}

static struct error *remark_on_vms(struct comparison *comparison)
{
    name_list was = comparison->headers[OLD]->producer.vms,
              now = comparison->headers[NEW]->producer.vms;
    if (!was.length || !now.length || names_equal(was, now))
        return NULL;
    put_string(&comparison->text, "The sides ran on different VMs (old: ");
    put_names(&comparison->text, was);
    put_string(&comparison->text, "; new: ");
    put_names(&comparison->text, now);
    put_string(&comparison->text,
               comparison->ledger->is_upgrade
                   ? "). What only the VM and its library do differently is not judged; record the "
                     "old side again, or bless, to judge all of it."
                   : ").");
    return take_remark(comparison);
}

struct error *remark_on_limits(struct comparison *comparison)
{
    if (comparison->judge->remark)
        TRY(comparison->judge->remark(comparison));
    TRY(remark_on_vms(comparison));
    TRY(remark_on_cost(comparison));
    return remark_on_sources(comparison);
}
