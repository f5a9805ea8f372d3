#include "diff/bless.h"

#include "findings/judge.h"
#include "model/prune.h"
#include "model/run_facts.h"
#include "model/selection.h"

#include <math.h>
#include <stdlib.h>

/* What a bless rewrites. */
struct marks {
    const struct diff *diff;
    bool *methods;                     /* a flag for each record of OLD, and then for each of NEW */
    VECTOR(const struct site *) sites; /* of NEW, sorted by address */
    bool has_renumbering;
};

static void marks_deinit(struct marks *marks)
{
    memory_free(marks->methods);
    vector_release(&marks->sites);
}

static bool *flag_of(const struct marks *marks, enum side side, const struct profiling_info *info)
{
    const struct profile *old_profile = marks->diff->old_profile;
    if (side == OLD)
        return &marks->methods[info - old_profile->methods.items];
    return &marks->methods[old_profile->methods.length +
                           (size_t)(info - marks->diff->new_profile->methods.items)];
}

static bool is_marked(const struct marks *marks, struct method_pair pair)
{
    return (pair.old_info && *flag_of(marks, OLD, pair.old_info)) ||
           (pair.new_info && *flag_of(marks, NEW, pair.new_info));
}

static void mark_if(const struct marks *marks, struct method_pair pair, bool wanted)
{
    if (wanted && pair.old_info)
        *flag_of(marks, OLD, pair.old_info) = true;
    if (wanted && pair.new_info)
        *flag_of(marks, NEW, pair.new_info) = true;
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(*(const uintptr_t *)a, *(const uintptr_t *)b);
}

static bool is_renamed(const struct method_pair *pair)
{
    return pair->old_info && pair->new_info &&
           strcmp(pair->old_info->name, pair->new_info->name) != 0;
}

static bool has_serial(const struct diff *diff, const char *name)
{
    const struct naming *naming = diff->pairing.rules->naming;
    return name && naming && naming->has_serial(name);
}

/* Once numbered names have shifted, an old count of such a type would be taken for another's. */
static bool may_name_other_type(const struct marks *marks, const struct site *site)
{
    FOR_EACH (row, site->rows) {
        if (marks->has_renumbering && has_serial(marks->diff, row->name))
            return true;
    }
    return false;
}

static void mark_renamed(struct marks *marks)
{
    FOR_EACH (pair, marks->diff->pairing.pairs) {
        mark_if(marks, *pair, is_renamed(pair));
        marks->has_renumbering |= is_renamed(pair) && has_serial(marks->diff, pair->new_info->name);
    }
    FOR_EACH (pair, marks->diff->pairing.pairs) {
        for (size_t i = 0;
             marks->has_renumbering && pair->old_info && i < pair->old_info->sites.length; i++)
            mark_if(marks, *pair, may_name_other_type(marks, &pair->old_info->sites.items[i]));
    }
}

/* Whether the method's old block still gives its work and its cost closely enough. */
static bool is_steady(const struct diff *diff, const struct method_pair *pair)
{
    const struct diff_options *options = &diff->options;
    const struct profiling_info *was = pair->old_info, *now = pair->new_info;
    if (!was || !now || (options->per && glob_matches(options->per, now->name)))
        return false;
    double before = (double)profiling_info_work(was) / (double)diff->old_profile->header.runs,
           after = (double)profiling_info_work(now) / (double)diff->new_profile->header.runs,
           change = diff->ledger.has_cost
                        ? fabs(cost_rise(ledger_line_of(&diff->ledger, NEW, now)->costs))
                        : 0;
    if (options->has_budget)
        return change <= ledger_least_listed(&diff->ledger, OLD) / 2 &&
               are_within_factor(before, after, 1.02) && !code_was_edited(was, now);
    /* Beyond these, a note could turn into a finding once the other blocks are rewritten. */
    return change <= DEFAULT_BUDGET / 20 &&
           (are_within_factor(before, after, 1.25) || MAX_OF(before, after) < SPREAD_MIN_SAMPLES);
}

static struct error *mark_findings(struct marks *marks)
{
    FOR_EACH (change, marks->diff->findings.changes) {
        bool is_news =
            change->severity != SEVERITY_NOTE || (change->cause && change->own_impact != 0);
        mark_if(marks, (struct method_pair){change->old_info, change->new_info}, is_news);
        TRY_ALLOCATE(!is_news || !change->new_site || VECTOR_PUSH(&marks->sites, change->new_site));
    }
    SORT(marks->sites, compare_addresses);
    return NULL;
}

static struct error *mark_changed(struct marks *marks)
{
    const struct diff *diff = marks->diff;
    TRY_ALLOCATE(marks->methods = memory_allocate(diff->old_profile->methods.length +
                                                      diff->new_profile->methods.length,
                                                  sizeof *marks->methods));
    TRY(diff->options.has_budget ? NULL : mark_findings(marks));
    FOR_EACH (pair, diff->pairing.pairs)
        mark_if(marks, *pair, !is_steady(diff, pair));
    mark_renamed(marks);
    FOR_EACH (pair, diff->pairing.pairs)
        mark_if(marks, *pair, is_marked(marks, *pair));
    /*
     * Rewriting only one end of a site's move would leave it in the baseline twice, or not at all.
     */
    FOR_EACH (move, diff->pairing.moves)
        mark_if(marks, *move, is_marked(marks, *move));
    return NULL;
}

static bool keeps_old_counters(const struct marks *marks, const struct subject *pair)
{
    const struct site *was = pair->sites[OLD], *now = pair->sites[NEW];
    if (!was || !now || was->kind != now->kind || compare_optional_names(was->op, now->op) ||
        may_name_other_type(marks, was) ||
        (marks->sites.length && bsearch(&now, marks->sites.items, marks->sites.length,
                                        sizeof(uintptr_t), compare_addresses)))
        return false;
    if (was->kind->rows == ROWS_ARMS && code_was_edited(pair->infos[OLD], pair->infos[NEW]))
        return false;
    /* The method's sections come from NEW, and one on this site has to fit its count. */
    if (sections_at(pair->infos[NEW]->sections, SECTION_DISPATCH, now->index).length)
        return are_within_factor((double)was->count, (double)now->count, 1.5);
    return was->count >= MIN_OF(now->count, SPREAD_MIN_SAMPLES * pair->infos[OLD]->runs * 10);
}

/* NEW's record, with OLD's counters at the sites that have no finding. */
static struct error *blend(const struct marks *marks, struct arena *arena,
                           struct method_pair *methods)
{
    if (!methods->old_info || !methods->new_info ||
        methods->old_info->runs != methods->new_info->runs || marks->diff->options.has_budget)
        return NULL;
    const struct profiling_info *now = methods->new_info;
    CLEANUP(pairing_deinit)
    struct pairing pairing = {.rules = marks->diff->pairing.rules};
    CLEANUP(vector_release) subject_list pairs = {0};
    struct profiling_info *blended = arena_copy(arena, now, 1, sizeof *now);
    TRY_ALLOCATE(blended && ARENA_COPY_LIST(arena, &blended->sites, now->sites));
    TRY(pair_sites(&pairing, methods, &pairs));
    FOR_EACH (pair, pairs) {
        if (!keeps_old_counters(marks, pair))
            continue;
        struct site *site = &blended->sites.items[pair->sites[NEW] - now->sites.items];
        *site = *pair->sites[OLD];
        site->index = pair->sites[NEW]->index;
    }
    methods->new_info = blended;
    return NULL;
}

static int compare_insertions(const void *a, const void *b)
{
    return profiling_info_compare(((const struct method_pair *)a)->new_info,
                                  ((const struct method_pair *)b)->new_info);
}

static struct error *list_edits(const struct diff *diff, struct arena *arena, block_edits *edits)
{
    const struct profiling_info *olds = diff->old_profile->methods.items;
    size_t old_count = diff->old_profile->methods.length, inserted = 0;
    CLEANUP(memory_release) struct method_pair *by_old = memory_allocate(old_count, sizeof *by_old);
    CLEANUP(vector_release) block_edits insertions = {0};
    CLEANUP(marks_deinit) struct marks marks = {.diff = diff};
    TRY_ALLOCATE(by_old);
    TRY(mark_changed(&marks));
    FOR_EACH (pair, diff->pairing.pairs) {
        bool is_changed = is_marked(&marks, *pair);
        struct method_pair edit = {pair->old_info, is_changed ? pair->new_info : pair->old_info};
        TRY(is_changed ? blend(&marks, arena, &edit) : NULL);
        if (pair->old_info)
            by_old[pair->old_info - olds] = edit;
        else if (is_changed)
            TRY_ALLOCATE(VECTOR_PUSH(&insertions, edit));
    }
    SORT(insertions, compare_insertions);
    for (size_t i = 0; i <= old_count; i++) {
        while (inserted < insertions.length &&
               (i == old_count ||
                profiling_info_compare(insertions.items[inserted].new_info, &olds[i]) < 0))
            TRY_ALLOCATE(VECTOR_PUSH(edits, insertions.items[inserted++]));
        TRY_ALLOCATE(i == old_count || VECTOR_PUSH(edits, by_old[i]));
    }
    return NULL;
}

/* Blocks of two recordings can stand in one file only if their counts mean the same. */
static bool can_mix(const struct diff *diff)
{
    const struct profile_header *old_header = &diff->old_profile->header,
                                *new_header = &diff->new_profile->header;
    bool is_pruned_as_wanted =
        diff->options.has_budget ? profile_is_pruned(old_header) &&
                                       fabs(pruned_budget(old_header) - diff->options.budget) < 1e-6
                                 : !profile_is_pruned(old_header);
    return is_pruned_as_wanted && !diff->ledger.is_upgrade &&
           old_header->family->judge->blesses_in_part &&
           names_equal(old_header->producer.records, new_header->producer.records) &&
           profile_estimates(old_header).low == profile_estimates(new_header).low &&
           old_header->runs == new_header->runs &&
           old_header->producer.mode == new_header->producer.mode &&
           old_header->producer.type_width == new_header->producer.type_width;
}

struct error *bless_whole(const struct profile *run, const struct diff_options *options,
                          struct profile *blessed)
{
    blessed->methods.length = 0;
    if (options->has_budget) {
        TRY(profile_prune(run, options->new_name,
                          &(struct prune_options){options->budget, options->per}, blessed));
        profile_sort(blessed); /* as a later bless of a part will */
        return NULL;
    }
    blessed->header = run->header;
    FOR_EACH (info, run->methods)
        TRY_ALLOCATE(VECTOR_PUSH(&blessed->methods, *info));
    return NULL;
}

static uint64_t count_of(const struct profiling_info *info, const char *key)
{
    return saturating_add(sections_total(sections_tagged(info->sections, SECTION_COST), key),
                          sections_total(sections_tagged(info->sections, SECTION_OUTSIDE), key));
}

/* What the old block lacks goes to the rest, so that the whole cost stays exactly the run's. */
static struct error *keep_block(struct profile *blessed, struct profiling_info *block,
                                const struct profiling_info *old)
{
    section_list rest = sections_tagged(blessed->header.sections, SECTION_REST);
    FOR_EACH (weight, blessed->header.family->weights) {
        if (saturating_add(sections_total(rest, weight->key), count_of(block, weight->key)) <
            count_of(old, weight->key))
            return NULL;
    }
    FOR_EACH (weight, blessed->header.family->weights) {
        uint64_t was = count_of(old, weight->key), now = count_of(block, weight->key);
        struct section_entry sum = {SECTION_REST, weight->key, NULL, WHOLE,
                                    saturating_add(sections_total(rest, weight->key), now) - was};
        TRY(was == now ? NULL : profile_set_fact(blessed, sum));
    }
    *block = *old;
    return NULL;
}

/* The run pruned, but with the old block of each method that has hardly changed. */
static struct error *keep_steady_blocks(const struct diff *diff, struct profile *blessed)
{
    CLEANUP(marks_deinit) struct marks marks = {.diff = diff};
    TRY(mark_changed(&marks));
    FOR_EACH (block, blessed->methods) {
        const struct ledger_line *line = ledger_line_named(&diff->ledger, NEW, block->name);
        if (line && !is_marked(&marks, line->methods) &&
            line->methods.new_info->code_hash == block->code_hash)
            TRY(keep_block(blessed, block, line->methods.old_info));
    }
    return NULL;
}

struct error *bless_profile(const struct diff *diff, struct profile *blessed)
{
    CLEANUP(vector_release) block_edits edits = {0};
    if (diff->options.has_budget || !can_mix(diff)) {
        TRY(bless_whole(diff->new_profile, &diff->options, blessed));
        return can_mix(diff) ? keep_steady_blocks(diff, blessed) : NULL;
    }
    blessed->header = diff->new_profile->header;
    TRY(list_edits(diff, &blessed->arena, &edits));
    FOR_EACH (edit, edits)
        TRY_ALLOCATE(!edit->new_info || VECTOR_PUSH(&blessed->methods, *edit->new_info));
    profile_sort(blessed);
    return NULL;
}

struct error *bless_edits(const struct diff *diff, struct profile *pruned, block_edits *edits)
{
    const struct profile_header *old_header = &diff->old_profile->header;
    CLEANUP(name_table_deinit) struct name_table blocks = {0};
    size_t kept = 0;
    TRY(list_edits(diff, &pruned->arena, edits));
    if (!profile_is_pruned(old_header) || !diff->ledger.has_cost)
        return NULL;
    TRY(profile_prune(diff->new_profile, "",
                      &(struct prune_options){pruned_budget(old_header), diff->options.per},
                      pruned));
    FOR_EACH (block, pruned->methods) {
        struct name_entry *entry = name_table_add(&blocks, NULL, block->name, strlen(block->name));
        TRY_ALLOCATE(entry);
        entry->pointer = block;
    }
    FOR_EACH (edit, *edits) {
        if (edit->new_info && edit->new_info != edit->old_info) {
            const char *name = edit->new_info->name;
            const struct name_entry *entry = name_table_find(&blocks, name, strlen(name));
            edit->new_info = entry ? entry->pointer : NULL;
        }
        if (edit->old_info || edit->new_info)
            edits->items[kept++] = *edit;
    }
    edits->length = kept;
    return NULL;
}
