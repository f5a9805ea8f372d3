#include "findings/bytes.h"

#include "model/describe.h"
#include "model/time_spent.h"

/* By the side that allocates more. */
static const struct rule rules[SIDES] = {
    {"array-bytes-fell", CHANGE_ALLOCATION, SEVERITY_IMPROVEMENT, "fewer bytes of arrays",
     "The arrays that are made here are shorter, or fewer.", NULL, NULL},
    {"array-bytes-rose", CHANGE_ALLOCATION, SEVERITY_REGRESSION, "more bytes of arrays",
     "The arrays that are made here are longer, or more, and each byte must be cleared and "
     "collected. Look at where their length comes from, or reuse one.",
     NULL, NULL}};

static uint32_t line_of_most(const struct profiling_info *samples)
{
    const struct section_entry *most = NULL;
    section_list entries =
        samples ? sections_tagged(samples->sections, SECTION_ALLOCATED) : (section_list){0};
    FOR_EACH (entry, entries)
        most = most && most->count >= entry->count ? most : entry;
    return most && most->index > 0 ? (uint32_t)most->index : 0;
}

struct error *show_where_bytes_changed(struct comparison *comparison)
{
    const struct byte_change *bytes = &comparison->ledger->bytes;
    struct arena *arena = &comparison->findings->arena;
    enum side more = bytes->impact > 0 ? NEW : OLD;
    if (bytes->impact == 0)
        return NULL;
    const char *name = bytes->methods[more] ? bytes->methods[more]->name : OUTSIDE_METHODS;
    const struct ledger_line *line = ledger_line_named(comparison->ledger, more, name);
    struct change change = {&rules[more],
                            .severity = bytes->accepted ? SEVERITY_NOTE : rules[more].severity,
                            .method = line ? latest_info(&line->methods)->name : name,
                            .old_info = line ? line->methods.old_info : NULL,
                            .new_info = line ? line->methods.new_info : NULL,
                            .why = rules[more].why,
                            .own_impact = bytes->impact,
                            .impact = bytes->impact,
                            .sampled_line = line_of_most(bytes->methods[NEW]),
                            .is_about_cost = true,
                            .part = COST_ALLOCATION,
                            .accepted = bytes->accepted};
    if (!line)
        TRY_ALLOCATE(change.new_info =
                         arena_copy(arena, &(struct profiling_info){.name = name, .runs = 1}, 1,
                                    sizeof *change.new_info));
    for (enum side side = OLD; side < SIDES; side++) {
        put_format(&comparison->text, "about %.0f MB of long arrays a run",
                   bytes->bytes[side] / 1e6);
        TRY(buffer_take(&comparison->text, arena,
                        side == OLD ? &change.old_text : &change.new_text));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    return NULL;
}
