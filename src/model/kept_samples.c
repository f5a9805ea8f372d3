#include "model/kept_samples.h"

#include "model/cost.h"
#include "model/selection.h"

typedef VECTOR(struct section_entry) entry_vector;

static bool is_by_method(const struct section_entry *entry)
{
    return !strcmp(entry->tag, SECTION_TIME) || !strcmp(entry->tag, SECTION_ALLOCATED);
}

static bool is_sampled(const struct section_entry *entry)
{
    return is_by_method(entry) || !strcmp(entry->tag, SECTION_SAMPLING);
}

static uint64_t sampled_runs(const struct profile_header *header)
{
    return sections_total(sections_tagged(header->sections, SECTION_SAMPLING), KEY_RUNS);
}

bool profile_has_samples(const struct profile_header *header)
{
    return header->runs && sampled_runs(header) == header->runs;
}

static struct error *store(struct arena *arena, entry_vector *entries, section_list *sections)
{
    section_list all = {entries->items, entries->length};
    sections_fold(&all);
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, sections, all));
    return NULL;
}

/* `method` may be NULL. */
static struct error *pack(struct arena *arena, const char *method, section_list own, double scale,
                          entry_vector *entries)
{
    FOR_EACH (entry, own) {
        struct section_entry kept = {arena_string(arena, entry->tag),
                                     arena_string(arena, entry->key), NULL, entry->index,
                                     round_count((double)entry->count * scale)};
        if (method || entry->name)
            TRY_ALLOCATE(kept.name = method && entry->name
                                         ? arena_format(arena, "%s\t%s", method, entry->name)
                                         : arena_string(arena, method ? method : entry->name));
        TRY_ALLOCATE(kept.tag && kept.key && VECTOR_PUSH(entries, kept));
    }
    return NULL;
}

struct error *profile_keep_samples(struct profile *profile, const struct profile *samples)
{
    CLEANUP(vector_release) entry_vector entries = {0};
    double scale = (double)profile->header.runs / (double)samples->header.runs;
    FOR_EACH (entry, profile->header.sections)
        TRY_ALLOCATE(is_sampled(entry) || VECTOR_PUSH(&entries, *entry));
    TRY(pack(&profile->arena, NULL, samples->header.sections, scale, &entries));
    FOR_EACH (info, samples->methods)
        TRY(pack(&profile->arena, info->name, info->sections, scale, &entries));
    return store(&profile->arena, &entries, &profile->header.sections);
}

/* Splits a stored "METHOD\tNAME", and leaves NAME in the entry. `method` is NULL without one. */
static struct error *take_method(struct arena *arena, struct section_entry *entry,
                                 const char **method)
{
    *method = NULL;
    if (!entry->name || !is_by_method(entry))
        return NULL;
    size_t length = strcspn(entry->name, "\t");
    TRY_ALLOCATE(!length || (*method = arena_text(arena, entry->name, length)));
    entry->name = entry->name[length] && entry->name[length + 1] ? entry->name + length + 1 : NULL;
    return NULL;
}

struct error *profile_get_samples(const struct profile_header *header, struct profile *samples)
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    if (!sampled_runs(header))
        return NULL;
    FOR_EACH (kept, header->sections) {
        struct tallied_time time = {.entry = *kept};
        if (!is_sampled(kept))
            continue;
        TRY(take_method(&tally.arena, &time.entry, &time.method));
        TRY(time_tally_put(&tally, time));
    }
    TRY(time_tally_finish(&tally, header->family, samples));
    samples->header.runs = sampled_runs(header);
    return NULL;
}

struct error *select_kept_samples(const struct selection *selection, struct profile *profile)
{
    CLEANUP(vector_release) entry_vector entries = {0};
    CLEANUP(arena_deinit) struct arena names = {0};
    if (!sampled_runs(&profile->header))
        return NULL;
    FOR_EACH (kept, profile->header.sections) {
        struct section_entry entry = *kept;
        const char *method;
        TRY(take_method(&names, &entry, &method));
        if (!method || !strcmp(method, OTHER_METHODS) || selection_matches(selection, method))
            TRY_ALLOCATE(VECTOR_PUSH(&entries, *kept));
        else if (strcmp(entry.key, KEY_CALLEE) != 0)
            TRY_ALLOCATE(VECTOR_PUSH(
                &entries, (struct section_entry){entry.tag, entry.key, NULL, WHOLE, entry.count}));
    }
    return store(&profile->arena, &entries, &profile->header.sections);
}

/* Waiting follows the machine's load, so nothing is judged by it. */
static bool is_judged(const struct section_entry *entry)
{
    return !strcmp(entry->key, KEY_RUNNING) || !strcmp(entry->key, KEY_COLLECTOR) ||
           !strcmp(entry->key, KEY_ARRAY_BYTES);
}

static double judged_total(section_list sections, const char *tag)
{
    double total = 0;
    FOR_EACH (entry, sections_tagged(sections, tag))
        total += is_judged(entry) ? (double)entry->count : 0;
    return total;
}

struct error *sections_for_baseline(const struct profile_header *header, struct arena *arena,
                                    section_list *sections)
{
    const double least_share = 0.02;
    CLEANUP(vector_release) entry_vector entries = {0};
    *sections = header->sections;
    if (!sampled_runs(header))
        return NULL;
    FOR_EACH (kept, header->sections) {
        struct section_entry entry = *kept;
        const char *method;
        TRY(take_method(arena, &entry, &method));
        if (is_by_method(kept))
            entry = (struct section_entry){entry.tag, entry.key, method, WHOLE, entry.count};
        TRY_ALLOCATE((is_by_method(kept) && !is_judged(kept)) || VECTOR_PUSH(&entries, entry));
    }
    TRY(store(arena, &entries, sections));
    double time = judged_total(*sections, SECTION_TIME),
           bytes = judged_total(*sections, SECTION_ALLOCATED);
    FOR_EACH (entry, *sections) {
        double all = strcmp(entry->tag, SECTION_TIME) ? bytes : time;
        if (is_by_method(entry) && entry->name && (double)entry->count < all * least_share)
            entry->name = OTHER_METHODS;
    }
    sections_fold(sections);
    return NULL;
}
