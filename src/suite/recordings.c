#include "suite/recordings.h"

#include "load/load.h"
#include "model/combine.h"
#include "model/run_facts.h"

struct error *recording_load(const char *path, const struct selection *selection,
                             const struct warnings *warnings, struct profile *run)
{
    TRY(load_file(path, warnings, run));
    return selection_apply(selection, run);
}

static struct error *copy_facts(struct profile *from, struct profile *to)
{
    FOR_EACH (entry, from->header.sections) {
        if (!strcmp(entry->tag, SECTION_SPREAD) || !strcmp(entry->tag, SECTION_GAPS) ||
            (!strcmp(entry->tag, SECTION_CODE) && !sections_find(to->header.sections, *entry)))
            TRY(profile_set_fact(to, *entry));
    }
    arena_absorb(&to->arena, &from->arena);
    return NULL;
}

struct error *recordings_merge(const struct recordings *recordings,
                               const struct selection *selection, const char *per,
                               struct profile *run)
{
    const double most_deviation = 0.001;
    CLEANUP(profile_deinit) struct profile all = {0};
    unsigned notes = 0;
    for (size_t i = 0; i < recordings->count; i++) {
        CLEANUP(profile_deinit) struct profile next = {0};
        TRY(recording_load(recordings->paths[i], selection, NULL, &next));
        TRY(combine_append(&all, &next));
    }
    struct samples costs = profile_run_costs(&all.header, per);
    if (costs.scatter <= most_deviation * most_deviation * (costs.count - 1)) {
        TRY(recording_load(recordings->paths[recordings->count - 1], selection, NULL, run));
        return copy_facts(&all, run);
    }
    TRY(combine_append(run, &all));
    return combine_equal_records(run, &notes);
}
