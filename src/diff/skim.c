#include "diff/skim.h"

#include "base/parallel.h"
#include "findings/preview.h"
#include "merge/walk.h"
#include "model/validate.h"
#include "packed/header.h"

struct skim {
    const struct input *inputs;
    const struct diff_options *options;
    struct loaded_sides *sides;
    struct packed_part parts[SIDES];
    struct walk_plan plan;
    struct arena *arenas; /* by range */
};

/* The work on one range. */
struct skimmer {
    struct arena *arena;
    struct profiling_info *next[SIDES];
    struct walk walk;
    struct preview preview;
    struct arena scratch;
    struct counter_places places;
};

void loaded_sides_deinit(struct loaded_sides *sides)
{
    for (enum side side = OLD; side < SIDES; side++)
        profile_deinit(&sides->profiles[side]);
    arena_deinit(&sides->shared);
}

static void skimmer_deinit(struct skimmer *skimmer)
{
    walk_deinit(&skimmer->walk);
    preview_deinit(&skimmer->preview);
    arena_deinit(&skimmer->scratch);
    vector_release(&skimmer->places);
}

static struct error *keep_whole(struct skimmer *skimmer)
{
    const struct profiling_info *previous[SIDES] = {0};
    FOR_EACH (part, skimmer->walk.taken) {
        enum side side = part->reader == &skimmer->walk.sources.items[OLD].reader ? OLD : NEW;
        struct profiling_info *info = skimmer->next[side]++;
        TRY(packed_reader_decode_totals(part->reader, part->record, skimmer->arena,
                                        &skimmer->places, previous[side], info));
        previous[side] = info;
    }
    return NULL;
}

/* Whether all that is asked of the record, apart from findings, can be answered without lists. */
static bool can_do_without_lists(const struct profiling_info *info)
{
    FOR_EACH (site, info->sites) {
        if (site->line) /* a lead to another method's finding may be placed by it */
            return false;
    }
    return info->known & (INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES) && !info->sections.length &&
           !info->deoptimizations.length && !has_unreachable_count(info);
}

static struct error *keep_tallies_if_quiet(struct skimmer *skimmer, bool *is_quiet)
{
    struct profiling_info **infos = skimmer->next;
    struct site_tally tallies[SIDES];
    const struct stored_part *parts = skimmer->walk.taken.items;
    bool are_twins = parts_are_twins(parts, SIDES);
    if (are_twins)
        TRY(packed_decode_twins(parts, &skimmer->scratch, &skimmer->places, infos));
    for (enum side side = OLD; !are_twins && side < SIDES; side++)
        TRY(packed_reader_decode_totals(parts[side].reader, parts[side].record, &skimmer->scratch,
                                        &skimmer->places, NULL, infos[side]));
    if (!can_do_without_lists(infos[OLD]) || !can_do_without_lists(infos[NEW]))
        return NULL;
    TRY(preview_methods(&skimmer->preview, &(struct method_pair){infos[OLD], infos[NEW]}, is_quiet,
                        tallies));
    for (enum side side = OLD; *is_quiet && side < SIDES; side++) {
        struct profiling_info *info = infos[side]++;
        info->is_skimmed = true;
        info->tally = tallies[side];
        info->sites = (site_list){0};
    }
    return NULL;
}

static struct error *skim_range(void *context, size_t number)
{
    struct skim *skim = context;
    struct profile *profiles = skim->sides->profiles;
    walk_range range = skim->plan.ranges.items[number];
    CLEANUP(skimmer_deinit) struct skimmer skimmer = {.arena = &skim->arenas[number]};
    for (enum side side = OLD; side < SIDES; side++)
        skimmer.next[side] = profiles[side].methods.items + range.items[side].reader.next;
    preview_init(&skimmer.preview, &profiles[OLD], &profiles[NEW], skim->options);
    TRY(walk_start(&skimmer.walk, range));
    for (;;) {
        bool is_quiet = false;
        TRY(walk_next(&skimmer.walk));
        if (!skimmer.walk.taken.length)
            return NULL;
        arena_reset(&skimmer.scratch);
        if (skimmer.walk.taken.length == SIDES && !skimmer.walk.repeats)
            TRY(keep_tallies_if_quiet(&skimmer, &is_quiet));
        TRY(is_quiet ? NULL : keep_whole(&skimmer));
    }
}

static struct error *open_side(void *context, size_t side)
{
    struct skim *skim = context;
    return packed_file_open(&skim->parts[side].file, skim->inputs[side].name,
                            skim->inputs[side].text);
}

static struct error *can_skim(const struct skim *skim, bool *can)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    struct profile_header headers[SIDES] = {0};
    size_t count;
    for (enum side side = OLD; side < SIDES; side++)
        TRY(packed_read_header(&skim->parts[side].file, &arena, &headers[side], &count));
    *can = preview_is_possible(&headers[OLD], &headers[NEW], skim->options);
    return NULL;
}

static struct error *make_room(struct skim *skim)
{
    for (enum side side = OLD; side < SIDES; side++) {
        struct profile *profile = &skim->sides->profiles[side];
        size_t count = skim->plan.ranges.items->items[side].reader.count;
        profile->header = skim->plan.headers[side];
        TRY_ALLOCATE(profile->methods.items =
                         memory_resize(NULL, count, sizeof *profile->methods.items));
        profile->methods.length = profile->methods.capacity = count;
    }
    TRY_ALLOCATE(skim->arenas = arena_allocate(&skim->sides->shared, skim->plan.ranges.length,
                                               sizeof *skim->arenas));
    return NULL;
}

struct error *skim_sides(const struct input inputs[SIDES], const struct diff_options *options,
                         unsigned threads, struct loaded_sides *sides, bool *is_done)
{
    struct skim skim = {inputs, options, .sides = sides};
    *is_done = false;
    if (!packed_is_current(inputs[OLD].text) || !packed_is_current(inputs[NEW].text))
        return NULL;
    TRY(parallel_run(open_side, &skim, SIDES, threads));
    TRY(can_skim(&skim, is_done));
    if (!*is_done)
        return NULL;
    TRY(walk_plan_make(&skim.plan, skim.parts, SIDES, threads, &sides->shared));
    TRY(make_room(&skim));
    struct error *error = parallel_run(skim_range, &skim, skim.plan.ranges.length, threads);
    for (size_t i = 0; i < skim.plan.ranges.length; i++)
        arena_absorb(&sides->shared, &skim.arenas[i]);
    return error;
}
