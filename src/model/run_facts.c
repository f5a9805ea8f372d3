#include "model/run_facts.h"

#include "model/cost.h"

#include <inttypes.h>
#include <math.h>

static const char *const gap_keys[GAP_COUNT] = {"unrecorded", "other_vm", "counters", "unparsed"};

struct error *profile_set_fact(struct profile *profile, struct section_entry entry)
{
    section_list *sections = &profile->header.sections;
    section_list grown = {arena_allocate(&profile->arena, sections->length + 1, sizeof entry), 0};
    TRY_ALLOCATE(grown.items);
    FOR_EACH (old, *sections) {
        if (section_entry_compare(old, &entry))
            grown.items[grown.length++] = *old;
    }
    grown.items[grown.length++] = entry;
    sections_fold(&grown);
    *sections = grown;
    return NULL;
}

struct error *profile_note_digest(struct profile *profile, const char *key, uint64_t digest)
{
    const char *name = arena_format(&profile->arena, "%016" PRIx64, digest);
    TRY_ALLOCATE(name);
    return profile_set_fact(profile, (struct section_entry){SECTION_CODE, key, name, WHOLE, 1});
}

struct error *profile_note_gap(struct profile *profile, enum gap gap)
{
    return profile_set_fact(profile,
                            (struct section_entry){SECTION_GAPS, gap_keys[gap], NULL, WHOLE, 1});
}

unsigned profile_gaps(const struct profile *profile)
{
    section_list stated = sections_tagged(profile->header.sections, SECTION_GAPS);
    unsigned gaps = 0;
    for (enum gap gap = 0; gap < GAP_COUNT; gap++)
        gaps |= sections_total(stated, gap_keys[gap]) ? 1U << gap : 0;
    FOR_EACH (info, profile->methods)
        gaps |= info->wrapped ? 1U << GAP_COUNTERS : 0;
    return gaps;
}

enum tristate profiles_share_digest(const struct profile_header *a, const struct profile_header *b,
                                    const char *key)
{
    section_list ours = sections_tagged(a->sections, SECTION_CODE),
                 theirs = sections_tagged(b->sections, SECTION_CODE);
    FOR_EACH (entry, ours) {
        if (!strcmp(entry->key, key) && sections_find(theirs, *entry))
            return TRI_TRUE;
    }
    return sections_total(ours, key) && sections_total(theirs, key) ? TRI_FALSE : TRI_UNKNOWN;
}

struct error *profile_note_estimate(struct profile *profile)
{
    const char *version = arena_format(&profile->arena, "%d", ESTIMATE_VERSION);
    TRY_ALLOCATE(version);
    return profile_set_fact(profile,
                            (struct section_entry){SECTION_ESTIMATE, "version", version, WHOLE, 1});
}

struct count_range profile_estimates(const struct profile_header *header)
{
    section_list stated = sections_tagged(header->sections, SECTION_ESTIMATE);
    bool all_state_one = sections_total(stated, "version") >= header->runs;
    struct count_range versions = {all_state_one ? UINT64_MAX : 1, 1};
    FOR_EACH (entry, stated) {
        struct slice name = slice_of(entry->name ? entry->name : "");
        uint64_t version = UINT64_MAX;
        take_unsigned(&name, &version);
        versions =
            (struct count_range){MIN_OF(versions.low, version), MAX_OF(versions.high, version)};
    }
    return versions;
}

/* A logarithm is stored as a whole number of these steps, so that sums merge exactly. */
static const double log_step = 1e-4;

static const char *const spread_keys[] = {"runs", "sum", "squares"};

struct error *profile_note_run_cost(struct profile *profile, const char *per)
{
    struct cost cost = cost_of_profile(profile);
    double units = profile_units(profile, per);
    if (units <= 0)
        return NULL;
    TRY_ALLOCATE(!per || (per = arena_string(&profile->arena, per)));
    /* In picoseconds, since the logarithm must not be negative. */
    uint64_t steps = round_count(log(MAX_OF(cost_total(&cost) * 1000 / units, 1)) / log_step);
    const uint64_t counts[] = {1, steps, steps * steps};
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        TRY(profile_set_fact(profile, (struct section_entry){SECTION_SPREAD, spread_keys[i], per,
                                                             WHOLE, counts[i]}));
    return NULL;
}

struct samples profile_run_costs(const struct profile_header *header, const char *per)
{
    double sums[LENGTH_OF(spread_keys)];
    for (size_t i = 0; i < LENGTH_OF(sums); i++) {
        const struct section_entry *entry =
            sections_find(header->sections,
                          (struct section_entry){SECTION_SPREAD, spread_keys[i], per, WHOLE, 0});
        if (!entry || !entry->count)
            return (struct samples){0};
        sums[i] = (double)entry->count;
    }
    double mean = sums[1] / sums[0];
    return (struct samples){sums[0], mean * log_step,
                            MAX_OF(sums[2] - sums[1] * mean, 0) * log_step * log_step};
}
