#include "diff/diff.h"

#include "diff/unjudged.h"
#include "findings/judge.h"
#include "ledger/sufficiency.h"
#include "model/prune.h"
#include "shares/shares.h"

void diff_deinit(struct diff *diff)
{
    arena_deinit(&diff->findings.arena);
    time_ledger_deinit(&diff->times);
    ledger_deinit(&diff->ledger);
    pairing_deinit(&diff->pairing);
    *diff = (struct diff){0};
}

/* Under the default tiers a method stops counting once it is compiled, so its cost is chance. */
static bool has_sound_cost(const struct profile_header *header)
{
    return profile_has_cost(header) && !(header->producer.mode & MODE_TIERED);
}

void diff_choose_gate(struct diff_options *options, const struct profile_header *old_header,
                      const struct profile_header *new_header)
{
    if (!options->is_gate_open)
        return;
    options->has_budget = has_sound_cost(old_header) && has_sound_cost(new_header);
    options->budget = DEFAULT_BUDGET;
}

static struct error *check_comparable(const struct diff *diff)
{
    const struct diff_options *options = &diff->options;
    TRY(profile_check_compatible(&diff->old_profile->header, options->old_name,
                                 &diff->new_profile->header, options->new_name, "compare"));
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = side == OLD ? diff->old_profile : diff->new_profile;
        if ((options->has_budget || options->per) && profile_is_live(&profile->header))
            return no_cost_error(profile, side == OLD ? options->old_name : options->new_name);
    }
    if (profile_has_data(diff->old_profile) && profile_has_data(diff->new_profile))
        return NULL;
    return error_new("%s: nothing to compare: the profile is empty, with no counts or other data",
                     profile_has_data(diff->old_profile) ? options->new_name : options->old_name);
}

static struct error *pair(struct diff *diff)
{
    diff->pairing.rules = &diff->old_profile->header.family->judge->pairing;
    TRY(pair_methods(&diff->pairing, diff->old_profile, diff->new_profile));
    FOR_EACH (pair, diff->pairing.pairs) {
        if (pair->old_info && pair->new_info)
            return NULL;
    }
    /* A pruned profile may list just the few methods that an edit replaced. */
    if (profile_is_pruned(&diff->old_profile->header) ||
        profile_is_pruned(&diff->new_profile->header))
        return NULL;
    return error_new("%s: nothing to compare: it has no method in common with %s",
                     diff->options.new_name, diff->options.old_name);
}

static struct error *add_timing(struct diff *diff)
{
    const struct reading *reading = diff->options.reading;
    TRY(time_ledger_build(&diff->times, &diff->ledger));
    if (reading_has_pairs(reading)) {
        diff->evidence.timing = reading->timing;
        diff->evidence.timing.warm_share = reading_warm_share(reading, false);
    }
    diff->evidence.sampled = diff->times.sampled;
    diff->evidence.timing.accepted = diff->times.accepted;
    return NULL;
}

struct error *diff_profiles(const struct profile *old_profile, const struct profile *new_profile,
                            const struct diff_options *options, struct diff *diff)
{
    *diff = (struct diff){old_profile, new_profile, .options = *options};
    diff_choose_gate(&diff->options, &old_profile->header, &new_profile->header);
    diff->options.all = lists_every_note(options);
    TRY(check_comparable(diff));
    TRY(pair(diff));
    TRY(ledger_build(&diff->ledger, &diff->pairing, &diff->options));
    if (diff->options.has_budget) {
        diff->evidence = ledger_evidence(&diff->ledger, &diff->pairing);
        TRY(add_timing(diff));
        diff->verdict = gate_decide(&diff->evidence);
        TRY(find_changes(&diff->findings, &diff->pairing, &diff->ledger, &diff->times,
                         &diff->verdict));
    } else {
        TRY(find_changes(&diff->findings, &diff->pairing, &diff->ledger, &diff->times, NULL));
        diff->verdict = shares_decide(&diff->findings, options->fail_on,
                                      pairing_has_live_side(&diff->pairing)
                                          ? OBSTACLE_NONE
                                          : find_shortfall(&diff->ledger, &diff->pairing));
    }
    return explain_unjudged(diff);
}

struct error *diff_add_reading(struct diff *diff, const struct reading *reading)
{
    const struct profile *old_profile = diff->old_profile, *new_profile = diff->new_profile;
    struct diff_options options = diff->options;
    options.reading = reading;
    diff_deinit(diff);
    return diff_profiles(old_profile, new_profile, &options, diff);
}
