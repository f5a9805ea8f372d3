#include "model/run_facts.h"

#include <inttypes.h>

static const char *const gap_keys[GAP_COUNT] = {"unrecorded", "other_vm", "counters"};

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
