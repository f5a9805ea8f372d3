#include "diff/bless.h"

#include "model/kept_samples.h"

#include <math.h>

static bool names_what_is_gone(const struct profile *kept, const struct diff *diff,
                               const struct profile *samples)
{
    FOR_EACH (info, kept->methods) {
        if (strcmp(info->name, OTHER_METHODS) != 0 && !profile_find(samples, info->name) &&
            !ledger_line_named(&diff->ledger, NEW, info->name))
            return true;
    }
    return false;
}

struct error *bless_samples(const struct diff *diff, const struct profile *samples,
                            struct profile *blessed)
{
    const double most_estimated = 0.05;
    CLEANUP(diff_deinit) struct diff sampled = {0};
    if (!diff || !diff->options.has_budget || !profile_has_samples(&diff->old_profile->header))
        return profile_keep_samples(blessed, samples);
    struct diff_options options = diff->options;
    options.reading = &(struct reading){.samples[NEW] = samples};
    options.policy = NULL;
    TRY(diff_profiles(diff->old_profile, diff->new_profile, &options, &sampled));
    const struct sampled_change *change = &sampled.evidence.sampled;
    const struct profile *kept = sampled.ledger.samples[OLD];
    bool still_hold = change->is_known && change->likely_low < 0 && change->likely_high > 0 &&
                      !diff->verdict.overrules_counts && sampled.ledger.bytes.impact == 0 &&
                      fabs(sampled.ledger.impact) < most_estimated &&
                      !names_what_is_gone(kept, diff, samples);
    return profile_keep_samples(blessed, still_hold ? kept : samples);
}
