#include "family/v8/script/counts.h"

/* Not a function inside the region, nor a branch with a counter of its own, which is right. */
static bool lacks_counter(const struct token_use *use, const struct token_use *around)
{
    return use->owner == around->owner && use->covered == around->covered;
}

/* Coverage counts a loop's body, but gives its head the count of the code around it. */
static void count_loop(struct script *script, const struct region *region)
{
    const struct token_use *keyword = &script->uses[region->anchor];
    uint64_t turns = script->uses[region->body].covered,
             tests = saturating_add(region->kind == REGION_DO_TEST ? 0 : keyword->covered, turns);
    keyword->owner->turns = saturating_add(keyword->owner->turns, turns);
    for (uint32_t token = region->first; token < region->end; token++) {
        struct token_use *use = &script->uses[token];
        if (!lacks_counter(use, keyword))
            continue;
        use->is_in_loop_pattern = region->kind == REGION_ITERATION;
        if (use->is_in_loop_pattern)
            use->count = turns;
        else
            use->count = use->covered = tests;
    }
    if (region->kind == REGION_ITERATION)
        script->uses[region->anchor].hidden_turns = tests;
}

static void limit_counts(struct script *script, const struct region *region)
{
    const struct token_use *anchor = &script->uses[region->anchor];
    for (uint32_t token = region->first; token < region->end; token++) {
        struct token_use *use = &script->uses[token];
        if (region->kind == REGION_UNCOUNTED && lacks_counter(use, anchor))
            use->count = 0;
        else if (region->kind == REGION_CHAIN_TAIL && use->owner == anchor->owner)
            use->count = MIN_OF(use->count, anchor->count);
    }
}

void count_regions(struct script *script)
{
    for (size_t i = 0; i < script->source.tokens.length; i++)
        script->uses[i].count = script->uses[i].covered;
    FOR_EACH (region, script->source.regions) {
        if (region->kind == REGION_CHAIN_TAIL || region->kind == REGION_UNCOUNTED)
            limit_counts(script, region);
        else if (region->kind != REGION_CLASS)
            count_loop(script, region);
    }
}

void count_uncounted(const struct script *script, const struct region *region, uint64_t count)
{
    for (uint32_t token = region->first; token < region->end; token++) {
        struct token_use *use = &script->uses[token];
        if (!use->count && lacks_counter(use, &script->uses[region->anchor]))
            use->count = MIN_OF(count, use->covered);
    }
}
