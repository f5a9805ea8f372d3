#include "model/cost.h"

#include "model/run_facts.h"
#include "model/selection.h"

const char *const cost_part_names[] = {"work",       "dispatch",       "inlining", "allocation",
                                       "exceptions", "deoptimization", "locking",  NULL};

const struct cost_weight *cost_weight_of(const struct family *family, const char *key)
{
    FOR_EACH (weight, family->weights) {
        if (!strcmp(weight->key, key))
            return weight;
    }
    return NULL;
}

void cost_add_entries(struct cost *cost, const struct family *family, section_list entries,
                      double scale)
{
    FOR_EACH (entry, entries) {
        const struct cost_weight *weight = cost_weight_of(family, entry->key);
        if (weight)
            cost->parts[weight->part] += weight->nanoseconds * (double)entry->count * scale;
    }
}

void cost_add_method(struct cost *cost, const struct family *family,
                     const struct profiling_info *info, double scale)
{
    cost_add_entries(cost, family, sections_tagged(info->sections, SECTION_COST), scale);
    cost_add_entries(cost, family, sections_tagged(info->sections, SECTION_OUTSIDE), scale);
}

void cost_add(struct cost *sum, const struct cost *part, double factor)
{
    for (size_t i = 0; i < COST_PART_COUNT; i++)
        sum->parts[i] += part->parts[i] * factor;
}

double profile_units(const struct profile *profile, const char *per)
{
    double calls = 0;
    if (!per)
        return (double)profile->header.runs;
    FOR_EACH (info, profile->methods)
        calls += glob_matches(per, info->name) ? (double)info->invocations : 0;
    return calls;
}

struct cost cost_of_profile_in(const struct family *family, const struct profile *profile)
{
    struct cost cost = {0};
    cost_add_entries(&cost, family, sections_tagged(profile->header.sections, SECTION_REST),
                     1 / (double)profile->header.runs);
    cost_add_entries(&cost, family, sections_tagged(profile->header.sections, SECTION_UNTRACED),
                     1 / (double)profile->header.runs);
    FOR_EACH (info, profile->methods)
        cost_add_method(&cost, family, info, 1 / (double)profile->header.runs);
    return cost;
}

double cost_total(const struct cost *cost)
{
    double total = 0;
    for (size_t part = 0; part < COST_PART_COUNT; part++)
        total += cost->parts[part];
    return total;
}

struct error *no_cost_error(const struct profile *profile, const char *name)
{
    if (profile_is_live(&profile->header))
        return error_new("%s: it was read from a running VM, whose counts stop at warm-up, so it "
                         "has no cost for a budget; compare it without one, or record a run",
                         name);
    if (profile_gaps(profile) & 1U << GAP_UNPARSED)
        return error_new("%s: it has no cost, since node's own parser cannot read the scripts that "
                         "ran; record with a later node, or compile their syntax away",
                         name);
    return error_new(
        "%s: it has no cost data, which a budget needs; record it again with profrecord", name);
}
