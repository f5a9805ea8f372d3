/*
 * The stages of a diff: pair, measure, decide what the compiler does, weigh the evidence, explain.
 */
#include "diff/diff.h"

#include "diff/accept.h"
#include "diff/budget.h"
#include "diff/decide.h"
#include "diff/decide_cost.h"
#include "diff/explain.h"
#include "diff/measure.h"
#include "diff/pair.h"
#include "diff/publish.h"
#include "diff/remarks.h"
#include "diff/repeat.h"
#include "diff/sufficiency.h"
#include "diff/weigh.h"
#include "model/prune.h"

void diff_deinit(struct diff *diff)
{
    if (diff->pruned)
        profile_deinit(diff->pruned);
    arena_deinit(&diff->arena);
    *diff = (struct diff){0};
}

static void comparison_deinit(struct comparison *comparison)
{
    pairing_deinit(&comparison->pairing);
    impacts_deinit(&comparison->impacts);
    vector_release(&comparison->site_pairs);
    vector_release(&comparison->outcomes);
    vector_release(&comparison->claims);
    vector_release(&comparison->changes);
    vector_release(&comparison->remarks);
    buffer_deinit(&comparison->text);
}

static void turn_to(struct comparison *comparison, const struct subject *subject)
{
    bool same_methods = comparison->infos[OLD] == subject->infos[OLD] &&
                        comparison->infos[NEW] == subject->infos[NEW];
    for (enum side side = OLD; side < SIDES; side++) {
        comparison->infos[side] = subject->infos[side];
        comparison->sites[side] = subject->sites[side];
    }
    comparison->moved = subject->moved;
    if (!same_methods)
        comparison->is_edited = subject->infos[OLD] && subject->infos[NEW] &&
                                code_was_edited(subject->infos[OLD], subject->infos[NEW]);
    if (!same_methods)
        policy_thresholds(comparison->diff->options.policy, subject_name(comparison),
                          comparison->thresholds);
}

/* Subjects go through the stages one at a time, so that no stage's results pile up in memory. */
static struct error *judge_subjects(struct comparison *comparison, const struct subject *subjects,
                                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        turn_to(comparison, &subjects[i]);
        TRY(measure_subject(comparison));
        TRY(decide_claims(comparison));
        if (!comparison->claims.length)
            continue;
        weigh_claims(comparison);
        TRY(explain_claims(comparison));
    }
    return NULL;
}

static struct error *judge_cost(struct comparison *comparison, const struct subject *subject)
{
    turn_to(comparison, subject);
    comparison->claims.length = comparison->outcomes.length = 0;
    TRY(comparison->judge->decide_cost(comparison));
    weigh_claims(comparison);
    return explain_claims(comparison);
}

static struct error *judge_methods_and_sites(struct comparison *comparison)
{
    subject_list *sites = &comparison->site_pairs;
    FOR_EACH (methods, comparison->diff->pairs) {
        struct subject whole = subject_of_methods(methods);
        TRY(judge_subjects(comparison, &whole, 1));
        TRY(pair_sites(&comparison->pairing, methods, sites));
        TRY(judge_subjects(comparison, sites->items, sites->length));
    }
    TRY(pair_strays(&comparison->pairing, comparison->diff, sites));
    return judge_subjects(comparison, sites->items, sites->length);
}

static struct error *check_comparable(const struct diff *diff)
{
    const struct diff_options *options = &diff->options;
    TRY(profile_check_compatible(&diff->old_profile->header, options->old_name,
                                 &diff->new_profile->header, options->new_name, "compare"));
    if (profile_has_data(diff->old_profile) && profile_has_data(diff->new_profile))
        return NULL;
    return error_new("%s: nothing to compare: the profile is empty, with no counts or other data",
                     profile_has_data(diff->old_profile) ? options->new_name : options->old_name);
}

static struct error *prune_alike(struct diff *diff)
{
    bool is_old = profile_is_pruned(&diff->old_profile->header);
    const struct profile **whole = is_old ? &diff->new_profile : &diff->old_profile;
    CLEANUP(pairing_deinit) struct pairing pairing = {.judge = (*whole)->header.family->judge};
    CLEANUP(profile_deinit) struct profile like = {0};
    struct prune_options options = {.per = diff->options.per, .like = &like};
    if (is_old == profile_is_pruned(&diff->new_profile->header) ||
        !profile_has_cost(&(*whole)->header))
        return NULL;
    /* A method that the pruned side lists must stay, whatever it is now called. */
    const struct profile *sides[SIDES] = {diff->old_profile, diff->new_profile};
    TRY(name_like_mates(&pairing, sides, is_old ? OLD : NEW, &like));
    TRY_ALLOCATE(diff->pruned = arena_allocate(&diff->arena, 1, sizeof *diff->pruned));
    TRY(profile_prune(*whole, "", &options, diff->pruned));
    *whole = diff->pruned;
    return NULL;
}

static void drop_pairs_beyond_a_part(struct comparison *comparison)
{
    bool old_is_partial = producer_is_partial(&comparison->headers[OLD]->producer),
         new_is_partial = producer_is_partial(&comparison->headers[NEW]->producer);
    size_t kept = 0;
    FOR_EACH (pair, comparison->pairing.pairs) {
        if ((pair->old_info || !old_is_partial) && (pair->new_info || !new_is_partial))
            comparison->pairing.pairs.items[kept++] = *pair;
    }
    comparison->pairing.pairs.length = kept;
}

struct error *diff_profiles(const struct profile *old_profile, const struct profile *new_profile,
                            const struct diff_options *options, struct diff *diff)
{
    *diff = (struct diff){.old_profile = old_profile,
                          .new_profile = new_profile,
                          .whole_new_profile = new_profile,
                          .options = *options};
    diff->options.all |= options->fail_on >> SEVERITY_NOTE & 1;
    TRY(check_comparable(diff));
    diff->is_upgrade =
        producers_differ_in_release(&old_profile->header.producer, &new_profile->header.producer);
    TRY(prune_alike(diff));
    old_profile = diff->old_profile;
    new_profile = diff->new_profile;
    const struct judge *judge = old_profile->header.family->judge;
    CLEANUP(comparison_deinit)
    struct comparison comparison = {.diff = diff,
                                    .judge = judge,
                                    .headers = {&old_profile->header, &new_profile->header},
                                    .sources_differ =
                                        producers_count_differently(&old_profile->header.producer,
                                                                    &new_profile->header.producer),
                                    .pairing.judge = judge};
    TRY(pair_methods(&comparison.pairing, old_profile, new_profile));
    drop_pairs_beyond_a_part(&comparison);
    TRY_ALLOCATE(ARENA_COPY_LIST(&diff->arena, &diff->pairs, comparison.pairing.pairs));
    measure_profiles(&comparison);
    /* A pruned profile may list just the few methods that an edit replaced. */
    if (!diff->methods_compared && !diff->pruned)
        return error_new("%s: nothing to compare: it has no method in common with %s",
                         options->new_name, options->old_name);
    TRY(measure_impacts(&comparison));
    TRY(judge_methods_and_sites(&comparison));
    if (diff->has_cost)
        TRY(for_each_cost_subject(&comparison, judge_cost));
    TRY(doubt_unrepeated(&comparison));
    TRY(explain_causes(&comparison));
    TRY(remark_on_limits(&comparison));
    TRY(accept_changes(&comparison));
    if (options->has_budget)
        judge_budget(&comparison);
    TRY(publish_changes(&comparison));
    if (judge->needs_samples)
        judge_sufficiency(&comparison);
    return NULL;
}
