/* Calls and type checks: morphism, and the mix of receivers. */
#include "diff/comparison.h"

#include "family/jvm/family.h"
#include "model/ranking.h"

/* Which way a count of types leans where the runs of a side disagree. */
enum leaning { AT_LEAST, AT_MOST };

static uint32_t bound(struct spread bounds, enum leaning leaning)
{
    return leaning == AT_LEAST ? bounds.low : bounds.high;
}

/*
 * A type counts from the threshold. If it does on the other side, it leaves only below a quarter of
 * it.
 */
static bool counts(const struct comparison *comparison, uint32_t here, uint32_t there)
{
    uint32_t threshold = threshold_share(comparison, TYPE_SHARE);
    return here >= threshold || (there >= threshold && here >= MAX_OF(threshold / 4, 1));
}

/* Up to JDK 21, a type check whose rows are full drops further types without counting them. */
static bool may_hide_types(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    uint32_t width = comparison->headers[side]->producer.type_width;
    return width && site->rows.length >= width && site_is_type_check(site) &&
           !producer_records(&comparison->headers[side]->producer, RECORDS_CHECK_TYPES);
}

/* Those JDKs also give no row to a type that fails the check, as later ones do. */
static bool hides_failing_types(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    return !(comparison->sites[!side]->known & SITE_HAS_FAILED) &&
           share_of(site->failed, site_total(site)) >=
               MAX_OF(threshold_share(comparison, TYPE_SHARE) / 4, 1);
}

/* Whether `side` has more types, however rare, than the other side's VM had rows for. */
static bool would_overflow(const struct comparison *comparison, enum side side)
{
    const struct site *there = comparison->sites[!side];
    uint32_t width = comparison->headers[!side]->producer.type_width;
    return site_morphism(comparison->sites[side]) > (width ? width : there->rows.length);
}

static uint32_t count_types(const struct comparison *comparison, enum side side,
                            enum leaning leaning)
{
    const struct site *site = comparison->sites[side];
    struct spread other_there = other_bounds(comparison, !side);
    uint32_t types = leaning == AT_MOST && hides_failing_types(comparison, side) ? MEGAMORPHIC : 0;
    FOR_EACH (type, comparison->outcomes)
        types += counts(comparison, bound(type->bounds[side], leaning),
                        type->rows[!side] ? type->bounds[!side].high : other_there.high);
    uint32_t unlisted_there = other_there.high;
    FOR_EACH (type, comparison->outcomes)
        unlisted_there = MAX_OF(unlisted_there, type->rows[side] ? 0 : type->bounds[!side].high);
    if (counts(comparison, bound(other_bounds(comparison, side), leaning), unlisted_there)) {
        /*
         * Rows go to the first types to arrive. If rare ones can fill them, the rest may be one
         * type.
         */
        bool by_arrival = leaning == AT_LEAST && would_overflow(comparison, !side);
        types = by_arrival ? types + 1 : MAX_OF(types + 1, site_morphism(site));
    } else if (leaning == AT_MOST && may_hide_types(comparison, side) &&
               would_overflow(comparison, !side)) {
        types = MEGAMORPHIC;
    }
    return MAX_OF(MIN_OF(types, MEGAMORPHIC), 1);
}

static const struct finding *morphism_finding(bool is_check, bool rose, uint32_t morphism)
{
    static const struct finding calls[2][MEGAMORPHIC + 1] = {
        {[1] = {.title = "call became monomorphic",
                .why = "The JIT can now inline the one target behind a single type check."},
         [2] = {.title = "call became bimorphic",
                .why =
                    "The JIT can now inline both targets instead of dispatching through a table."}},
        {[2] = {.title = "call went bimorphic",
                .why = "The JIT must now test for two types and inline two bodies, which uses up "
                       "its inlining budget."},
         [3] = {.title = "call went megamorphic",
                .why = "The JIT inlines at most two receivers, so unless one has 90% it now calls "
                       "through a table and optimises nothing across the call."}}};
    static const struct finding checks[2][MEGAMORPHIC + 1] = {
        {[1] = {.title = "type check became monomorphic",
                .why = "The JIT can now reduce the check to one comparison, and knows the exact "
                       "type after it."},
         [2] = {.title = "type check became bimorphic",
                .why = "Fewer types reach the check, and the calls that follow it."}},
        {[2] = {.title = "type check went bimorphic",
                .why =
                    "The JIT can no longer assume one exact type here, so it does the full check."},
         [3] = {.title = "type check went megamorphic",
                .why = "The JIT must do the full subtype check, and learns nothing of the type "
                       "from it."}}};
    return &(is_check ? checks : calls)[rose][morphism];
}

static uint32_t count_by_mean(const struct comparison *comparison, enum side side)
{
    uint32_t types = other_bounds(comparison, side).high > 0;
    FOR_EACH (type, comparison->outcomes)
        types += type->shares[side] > 0;
    return MAX_OF(MIN_OF(types, MEGAMORPHIC), 1);
}

static struct error *report_morphism(struct comparison *comparison, bool rose, uint32_t morphism,
                                     const char *doubt)
{
    struct finding finding =
        *morphism_finding(site_is_type_check(comparison->sites[NEW]), rose, morphism);
    finding.kind = CHANGE_MORPHISM;
    finding.severity = rose ? SEVERITY_REGRESSION : SEVERITY_IMPROVEMENT;
    finding.doubt = doubt;
    return report(comparison, finding);
}

/* Widens each type's bounds by the samples that may be of that type without showing it. */
static bool allow_for_unseen_types(struct comparison *comparison)
{
    bool comparable =
        !hides_failing_types(comparison, OLD) && !hides_failing_types(comparison, NEW);
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint64_t total = site_total(site),
                 typed = saturating_add(rows_total(site->rows), site_other(site));
        comparable &= !may_hide_types(comparison, side) || !would_overflow(comparison, !side);
        uint32_t untyped = share_of(total - MIN_OF(typed, total), total),
                 other = other_bounds(comparison, side).high;
        FOR_EACH (type, comparison->outcomes) {
            struct spread *bounds = &type->bounds[side];
            bounds->high = MAX_OF(bounds->high, bounds->low ? 0 : other) + untyped;
        }
    }
    return comparable;
}

static bool shows_types(const struct site *site)
{
    return site_total(site) && (site_morphism(site) || !site_is_type_check(site));
}

struct error *judge_types(struct comparison *comparison)
{
    /*
     * A call with a count and no types was bound statically, which is one type as far as a JIT
     * goes.
     */
    if (!shows_types(comparison->sites[OLD]) || !shows_types(comparison->sites[NEW]))
        return NULL;
    for (enum side side = OLD; side < SIDES; side++) {
        if (!site_morphism(comparison->sites[side]) && !comparison->sites[side]->op)
            return NULL;
    }
    TRY(pair_outcomes(comparison));
    const char *cold = doubt_if_cold(comparison);
    uint32_t least = count_types(comparison, NEW, AT_LEAST),
             most = count_types(comparison, NEW, AT_MOST);
    if (!cold && least > count_types(comparison, OLD, AT_MOST))
        return report_morphism(comparison, true, least, NULL);
    if (!cold && most < count_types(comparison, OLD, AT_LEAST))
        return report_morphism(comparison, false, most, NULL);

    uint32_t old_types = count_by_mean(comparison, OLD), new_types = count_by_mean(comparison, NEW);
    struct finding shift = {.kind = CHANGE_RECEIVER,
                            .severity = SEVERITY_CHANGE,
                            .title = "receiver mix shifted",
                            .why = "The JIT tests for, and inlines, the commonest types first."};
    if (!allow_for_unseen_types(comparison))
        shift.doubt = "This JVM does not count the types that fail a check or find no free row.";
    bool found;
    TRY(judge_shift(comparison, shift, &found));
    if (found || old_types == new_types)
        return NULL;
    return report_morphism(comparison, new_types > old_types, new_types,
                           cold ? cold
                                : "The types that differ are rare, or did not show in every run.");
}

struct error *judge_lone_site(struct comparison *comparison)
{
    enum side side = comparison->sites[NEW] ? NEW : OLD;
    const struct site *site = comparison->sites[side];
    struct finding finding = {
        .kind = CHANGE_SITE,
        .severity = SEVERITY_CHANGE,
        .title = side == NEW ? "site appeared" : "site disappeared",
        .why = "The JIT has a hot decision to make here that only one side has."};
    if (site->kind == SITE_TRAP || site_is_goto(site) || !site->count)
        return NULL;
    double per_run = (double)site->count / (double)comparison->headers[side]->runs;
    bool polymorphic =
        site->kind == SITE_TYPE && site_morphism(site) > 1 && !site_is_type_check(site) &&
        (!site->rows.length || share_of(site->rows.items[0].count, site_total(site)) <=
                                   SHARE_ALL - threshold_share(comparison, TYPE_SHARE));
    if (per_run < comparison->thresholds[MIN_SAMPLES] ||
        per_run < comparison->work_per_run[side] * comparison->thresholds[METHOD_SHARE] /
                      (polymorphic ? 10 : 1))
        finding.doubt = "It is too small a part of the work to matter.";
    else if (!polymorphic && code_was_edited(comparison->infos[OLD], comparison->infos[NEW]))
        finding.doubt = "It is part of an edit, and is no polymorphic call.";
    else if (comparison->sources_differ || comparison->infos[!side]->mature == TRI_FALSE)
        finding.doubt = "The other side's source may leave such a site out.";
    return report(comparison, finding);
}
