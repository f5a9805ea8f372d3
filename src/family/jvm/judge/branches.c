/* Branches and switches: shifted probabilities, and arms that come alive or die. */
#include "diff/comparison.h"
#include "family/jvm/family.h"

/*
 * Whether an arm that never ran on the other side runs on `live`, too often for that to be chance.
 */
static bool lives_only_on(const struct comparison *comparison, const struct paired_outcome *arm,
                          enum side live)
{
    if (arm->bounds[!live].high || !arm->shares[live])
        return false;
    const struct site *site = comparison->sites[live];
    uint64_t part = arm->rows[live]                     ? arm->rows[live]->count
                    : arm == comparison->outcomes.items ? site->taken
                                                        : site_total(site) - site->taken;
    double share = (double)part / (double)site_total(site),
           needed = comparison->thresholds[DEAD_ARM_HITS] - 1e-6;
    if (arm->noise) /* as for a shift, the range of the runs is widened by its own width */
        share = ((double)arm->bounds[live].low - arm->noise) / SHARE_ALL;
    double hits = share * (double)samples_on(comparison, live) /
                  (double)MAX_OF(comparison->infos[live]->runs, 1);
    return hits >= needed && share * (double)samples_on(comparison, !live) >= needed;
}

static struct error *judge_dead_arms(struct comparison *comparison, enum change_kind kind,
                                     bool *found)
{
    static const struct finding findings[SIDES] = {
        [OLD] = {.severity = SEVERITY_IMPROVEMENT,
                 .title = "arm no longer runs",
                 .why = "The JIT can now leave this arm out, and optimise the rest as "
                        "straight-line code."},
        [NEW] = {.severity = SEVERITY_REGRESSION,
                 .title = "dead arm came alive",
                 .why = "The JIT left this arm out; now it must deoptimize on reaching it, and "
                        "compile both arms."}};
    *found = false;
    for (enum side live = OLD; live < SIDES && !doubt_if_cold(comparison); live++) {
        bool any = false;
        FOR_EACH (arm, comparison->outcomes) {
            bool on_both_sides = kind == CHANGE_BRANCH || (arm->rows[OLD] && arm->rows[NEW]);
            any |= on_both_sides && arm->bounds[live].low && lives_only_on(comparison, arm, live);
        }
        struct finding finding = findings[live];
        finding.kind = kind;
        *found |= any;
        if (any)
            TRY(report(comparison, finding));
    }
    return NULL;
}

/* Such a branch follows a race or a salt, and a few runs say little about how far it can go. */
static bool has_an_arm_that_comes_and_goes(const struct comparison *comparison)
{
    enum { CLEARLY_ALIVE = SHARE_ALL / 100 };
    FOR_EACH (arm, comparison->outcomes) {
        for (enum side side = OLD; side < SIDES; side++) {
            if (!arm->bounds[side].low && arm->bounds[side].high >= CLEARLY_ALIVE)
                return true;
        }
    }
    return false;
}

struct error *judge_branch(struct comparison *comparison)
{
    bool found;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        if (!(site->known & SITE_HAS_TAKEN) || !site_total(site) || site_is_goto(site))
            return NULL;
    }
    TRY(pair_branch_outcomes(comparison));
    TRY(judge_dead_arms(comparison, CHANGE_BRANCH, &found));
    struct finding shift = {
        .kind = CHANGE_BRANCH,
        .severity = SEVERITY_CHANGE,
        .title = "branch probability shifted",
        .why = "The JIT lays out, inlines and picks conditional moves by this probability."};
    if (has_an_arm_that_comes_and_goes(comparison))
        shift.doubt = "An arm ran in only some runs of one side, so the branch depends on chance.";
    return found ? NULL : judge_shift(comparison, shift, &found);
}

struct error *judge_switch(struct comparison *comparison)
{
    bool found;
    if (!rows_total(comparison->sites[OLD]->rows) || !rows_total(comparison->sites[NEW]->rows))
        return NULL;
    TRY(pair_outcomes(comparison));
    struct finding shift = {
        .kind = CHANGE_SWITCH,
        .severity = SEVERITY_CHANGE,
        .title = "switch spread shifted",
        .why = "The JIT orders a switch's tests, and leaves cases out, by these shares."};
    size_t before = comparison->changes.length;
    TRY(judge_shift(comparison, shift, &found));
    if (found)
        return NULL;
    size_t noted = comparison->changes.length;
    TRY(judge_dead_arms(comparison, CHANGE_SWITCH, &found));
    if (found && noted > before) /* the finding replaces the note on the shift */
        comparison->changes.items[before] = comparison->changes.items[--comparison->changes.length];
    return NULL;
}
