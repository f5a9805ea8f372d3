/*
 * Long arrays. The counts know their bytes only where the length is a constant, and the samples
 * know all. No JIT removes such an array, so its bytes are the same on any machine.
 */
#include "ledger/steps.h"

#include "ledger/yardstick.h"
#include "model/kept_samples.h"
#include "model/run_facts.h"

#include <math.h>

/*
 * The sampler's interval starts at the first of these numbers, and grows, but never beyond the
 * given part of the bytes allocated so far.
 */
static const struct {
    double first_interval, interval_part, deviations;
} limits = {.first_interval = 256 * 1024, .interval_part = 1.0 / 4096, .deviations = 4};

static double bytes_in(const struct profile *samples, section_list entries)
{
    return (double)sections_total(entries, KEY_ARRAY_BYTES) / (double)samples->header.runs;
}

static double all_bytes(const struct profile *samples)
{
    double total = bytes_in(samples, samples->header.sections);
    FOR_EACH (info, samples->methods)
        total += bytes_in(samples, info->sections);
    return total;
}

static double counted_bytes(const struct profile *profile, const struct cost_weight *weight)
{
    struct family one_weight = {.weights = {weight, 1}};
    struct cost cost = cost_of_profile_in(&one_weight, profile);
    return cost_total(&cost) / weight->nanoseconds;
}

static const struct profiling_info *counterpart(const struct ledger *ledger, enum side side,
                                                const struct profiling_info *sampled)
{
    const struct ledger_line *line = ledger_line_named(ledger, side, sampled->name);
    const struct profiling_info *other = line ? info_on(&line->methods, !side) : NULL;
    return profile_find(ledger->samples[!side], other ? other->name : sampled->name);
}

static void find_method(struct ledger *ledger, enum side more)
{
    struct byte_change *change = &ledger->bytes;
    const struct profile *own = ledger->samples[more], *others = ledger->samples[!more];
    double most = 0;
    FOR_EACH (info, own->methods) {
        double bytes = bytes_in(own, info->sections);
        if (bytes <= most || !strcmp(info->name, OTHER_METHODS))
            continue;
        const struct profiling_info *other = counterpart(ledger, more, info);
        double other_bytes = other ? bytes_in(others, other->sections) : 0;
        if (bytes - other_bytes > most) {
            most = bytes - other_bytes;
            change->methods[more] = info;
            change->methods[!more] = other;
            change->bytes[more] = bytes;
            change->bytes[!more] = other_bytes;
        }
    }
}

void ledger_add_bytes(struct ledger *ledger)
{
    const struct cost_weight *weight =
        ledger->priced.array_bytes_key
            ? cost_weight_of(&ledger->priced, ledger->priced.array_bytes_key)
            : NULL;
    double uncounted[SIDES], variance = 0;
    if (!weight || !ledger->samples[OLD] || !ledger->samples[NEW] || ledger->is_upgrade ||
        !ledger_has_equal_runs(ledger) ||
        profiles_share_digest(&ledger->profiles[OLD]->header, &ledger->profiles[NEW]->header,
                              KEY_LOADED) == TRI_TRUE)
        return;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = ledger->profiles[side];
        double scale = ledger->scale[side] * (double)profile->header.runs;
        double bytes = ledger->bytes.bytes[side] = all_bytes(ledger->samples[side]);
        uncounted[side] = fmax(bytes - counted_bytes(profile, weight), 0) * scale;
        variance += bytes * (limits.first_interval + bytes * limits.interval_part) * scale * scale;
    }
    double rise = uncounted[NEW] - uncounted[OLD];
    if (fabs(rise) <= limits.deviations * sqrt(variance))
        return;
    /* The old run's cost lacks its own uncounted bytes, which may well be most of it. */
    ledger->bytes.impact =
        rise * weight->nanoseconds / (ledger->base + uncounted[OLD] * weight->nanoseconds);
    ledger->totals[NEW].parts[COST_ALLOCATION] += ledger->bytes.impact;
    ledger->impact += ledger->bytes.impact;
    find_method(ledger, rise > 0 ? NEW : OLD);
}
