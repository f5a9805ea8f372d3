#include "model/live.h"

#include "model/describe.h"

static const char *commonest_name(const struct profiling_info *info, const char *tag)
{
    const struct section_entry *best = NULL;
    FOR_EACH (entry, sections_tagged(info->sections, tag))
        best = entry->name && (!best || entry->count >= best->count) ? entry : best;
    return best ? best->name : NULL;
}

const char *method_tier(const struct profiling_info *info)
{
    return commonest_name(info, SECTION_TIER);
}

const char *method_source_file(const struct profiling_info *info)
{
    return commonest_name(info, SECTION_SOURCE);
}

void put_compiled_state(struct buffer *out, const char *lead, const struct profiling_info *info)
{
    const char *tier = method_tier(info);
    if (!tier)
        return;
    put_format(out, "%stier %s", lead, tier);
    if (!method_recompiles(info))
        return;
    put_string(out, ", recompiled ");
    put_counted(out, method_recompiles(info), "time");
}
