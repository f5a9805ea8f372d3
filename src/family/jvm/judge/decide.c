/*
 * What follows from shares alone. The compiler leaves out an arm that never ran. Where a side lacks
 * C2's dispatch, as an .iprof does, the compiler is taken to inline up to two receivers.
 */
#include "family/jvm/judge/stages.h"

#include "findings/decide.h"
#include "findings/measure.h"
#include "model/ranking.h"

/* Which way a count of types leans where the runs of a side disagree. */
enum leaning { AT_LEAST, AT_MOST };

static uint32_t bound(struct spread bounds, enum leaning leaning)
{
    return leaning == AT_LEAST ? bounds.low : bounds.high;
}

/*
 * Whether a type with the share `here` counts toward morphism. One that counts on the other side
 * still does down to a quarter of the threshold, so that a share near it does not flip the verdict.
 */
static bool counts(const struct comparison *comparison, uint32_t here, uint32_t there)
{
    uint32_t threshold = threshold_share(comparison, TYPE_SHARE);
    return here >= threshold || (there >= threshold && here >= MAX_OF(threshold / 4, 1));
}

/* 1, 2 or MEGAMORPHIC, for the run with the fewest types or the one with the most. */
static uint32_t count_types(const struct comparison *comparison, enum side side,
                            enum leaning leaning)
{
    const struct site *site = comparison->sites[side];
    struct spread other_there = comparison->unlisted[!side];
    uint32_t types = leaning == AT_MOST && hides_failing_types(comparison, side) ? MEGAMORPHIC : 0;
    FOR_EACH (type, comparison->outcomes)
        types += counts(comparison, bound(type->bounds[side], leaning),
                        type->rows[!side] ? type->bounds[!side].high : other_there.high);
    uint32_t unlisted_there = other_there.high;
    FOR_EACH (type, comparison->outcomes)
        unlisted_there = MAX_OF(unlisted_there, type->rows[side] ? 0 : type->bounds[!side].high);
    if (counts(comparison, bound(comparison->unlisted[side], leaning), unlisted_there)) {
        /*
         * Rows go to the first types to arrive. If the other side shows enough rare types to fill
         * them, the samples without a row may all be of one type.
         */
        bool by_arrival = leaning == AT_LEAST && would_overflow(comparison, !side);
        types = by_arrival ? types + 1 : MAX_OF(types + 1, site_morphism(site));
    } else if (leaning == AT_MOST && may_have_dropped_types(comparison, side)) {
        types = MEGAMORPHIC;
    }
    return MAX_OF(MIN_OF(types, MEGAMORPHIC), 1);
}

/* The same for all runs together, and however rare a type is. */
static uint32_t count_seen_types(const struct comparison *comparison, enum side side)
{
    uint32_t types = comparison->unlisted[side].high > 0;
    FOR_EACH (type, comparison->outcomes)
        types += type->shares[side] > 0;
    return MAX_OF(MIN_OF(types, MEGAMORPHIC), 1);
}

static struct claim morphism_claim(const struct comparison *comparison, enum side more,
                                   uint32_t new_types)
{
    /* By the side with more types, and then by NEW's number of types. */
    static const enum jvm_rule calls[SIDES][MEGAMORPHIC + 1] = {
        [OLD] = {[1] = CALL_MONOMORPHIC, [2] = CALL_BACK_TO_BIMORPHIC},
        [NEW] = {[2] = CALL_BIMORPHIC, [3] = CALL_MEGAMORPHIC}};
    static const enum jvm_rule checks[SIDES][MEGAMORPHIC + 1] = {
        [OLD] = {[1] = CHECK_MONOMORPHIC, [2] = CHECK_BACK_TO_BIMORPHIC},
        [NEW] = {[2] = CHECK_BIMORPHIC, [3] = CHECK_MEGAMORPHIC}};
    bool is_check = site_is_type_check(comparison->sites[NEW]);
    return (struct claim){.rule = &jvm_rules[(is_check ? checks : calls)[more][new_types]],
                          .side = more,
                          .choice = FIRST_CHOICE};
}

struct error *decide_dispatch(struct comparison *comparison)
{
    if (comparison->ledger->has_cost)
        return propose(comparison,
                       (struct claim){&jvm_rules[RECEIVER_SHIFTED], .choice = LAST_CHOICE});
    uint32_t least = count_types(comparison, NEW, AT_LEAST),
             most = count_types(comparison, NEW, AT_MOST);
    if (least > count_types(comparison, OLD, AT_MOST))
        TRY(propose(comparison, morphism_claim(comparison, NEW, least)));
    else if (most < count_types(comparison, OLD, AT_LEAST))
        TRY(propose(comparison, morphism_claim(comparison, OLD, most)));
    TRY(propose(comparison, (struct claim){&jvm_rules[RECEIVER_SHIFTED], .choice = SECOND_CHOICE}));

    uint32_t old_types = count_seen_types(comparison, OLD),
             new_types = count_seen_types(comparison, NEW);
    if (old_types == new_types)
        return NULL;
    struct claim faint = morphism_claim(comparison, new_types > old_types ? NEW : OLD, new_types);
    faint.is_faint = true;
    return propose(comparison, faint);
}

static struct error *decide_arms(struct comparison *comparison, enum jvm_rule died,
                                 enum jvm_rule woke, enum choice choice)
{
    for (enum side live = OLD; live < SIDES; live++) {
        bool any = false;
        FOR_EACH (arm, comparison->outcomes)
            any |= arm_ran_only_on(comparison, arm, live);
        if (any)
            TRY(propose(comparison, (struct claim){&jvm_rules[live == NEW ? woke : died], live,
                                                   .choice = choice}));
    }
    return NULL;
}

struct error *decide_branch(struct comparison *comparison)
{
    TRY(decide_arms(comparison, ARM_DIED, ARM_WOKE, FIRST_CHOICE));
    return propose(comparison, (struct claim){&jvm_rules[BRANCH_SHIFTED], .choice = SECOND_CHOICE});
}

struct error *decide_switch(struct comparison *comparison)
{
    /*
     * When a switch's shares shift a lot, some case usually runs for the first time too. The shift
     * describes that better, so it is the first choice.
     */
    TRY(propose(comparison, (struct claim){&jvm_rules[SWITCH_SHIFTED], .choice = FIRST_CHOICE}));
    return decide_arms(comparison, CASE_DIED, CASE_WOKE, SECOND_CHOICE);
}
