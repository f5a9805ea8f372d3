#include "model/time_shares.h"

#include "model/kept_samples.h"
#include "model/live.h"

/* The least sampled time in included methods. A shorter run is mostly warming up. */
static const double least_microseconds = 50000;

bool time_is_busy(const struct section_entry *entry)
{
    return !strcmp(entry->key, KEY_RUNNING) || !strcmp(entry->key, KEY_COLLECTOR) ||
           !strcmp(entry->key, KEY_LOCK);
}

double busy_time(section_list sections)
{
    double total = 0;
    FOR_EACH (entry, sections_tagged(sections, SECTION_TIME))
        total += time_is_busy(entry) ? (double)entry->count : 0;
    return total;
}

struct error *time_shares_init(struct time_shares *shares, const struct profile_header *header)
{
    double included = 0;
    if (!profile_has_samples(header) && !profile_is_live(header))
        return NULL;
    TRY(profile_get_samples(header, &shares->samples));
    FOR_EACH (info, shares->samples.methods)
        included += busy_time(info->sections);
    if (included < least_microseconds)
        return NULL;
    FOR_EACH (info, shares->samples.methods) {
        struct name_entry *entry =
            name_table_add(&shares->by_name, NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        entry->pointer = info;
    }
    shares->total = included + busy_time(shares->samples.header.sections);
    return NULL;
}

void time_shares_deinit(struct time_shares *shares)
{
    name_table_deinit(&shares->by_name);
    profile_deinit(&shares->samples);
}

static const struct profiling_info *samples_of(const struct time_shares *shares, const char *method)
{
    const struct name_entry *entry = name_table_find(&shares->by_name, method, strlen(method));
    return entry ? entry->pointer : NULL;
}

double method_time_share(const struct time_shares *shares, const char *method)
{
    const struct profiling_info *sampled = samples_of(shares, method);
    return sampled ? busy_time(sampled->sections) / shares->total : 0;
}

double line_time_share(const struct time_shares *shares, const char *method, uint32_t line)
{
    const struct profiling_info *sampled = samples_of(shares, method);
    if (!sampled || line > INT32_MAX)
        return 0;
    return busy_time(sections_at(sampled->sections, SECTION_TIME, line ? (int32_t)line : WHOLE)) /
           shares->total;
}

double site_time_share(const struct time_shares *shares, const struct profiling_info *info,
                       const struct site *site)
{
    if (!site || !site->line)
        return method_time_share(shares, info->name);
    double own = line_time_share(shares, info->name, site->line);
    return own > 0 ? own : line_time_share(shares, info->name, 0);
}
