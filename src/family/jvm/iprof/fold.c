/* Adding up a method's calling contexts into the sites that dumps and diffs show. */
#include "family/jvm/iprof/tables.h"

enum { BRANCH_BYTES = 3, TARGET_UNKNOWN = -5 };

/*
 * The successor index says nothing about which arm is the jump. A target at the next bytecode does.
 */
static const struct context_entry *taken_arm(const struct context *context)
{
    if (context->entries.length != 2)
        return NULL;
    const struct context_entry *arms = context->entries.items;
    int64_t next = (int64_t)context->bci + BRANCH_BYTES;
    return (arms[0].target == next) == (arms[1].target == next) ? NULL
                                                                : &arms[arms[0].target == next];
}

static bool fold_branch(context_list group, struct site *site)
{
    uint64_t taken = 0;
    FOR_EACH (context, group) {
        if (!taken_arm(context))
            return false;
        taken = saturating_add(taken, taken_arm(context)->count);
    }
    site->kind = SITE_BRANCH;
    site->known |= SITE_HAS_TAKEN;
    site->taken = taken;
    return true;
}

static int compare_outcomes(const void *a_pointer, const void *b_pointer)
{
    const struct context_entry *a = a_pointer, *b = b_pointer;
    return a->type ? strcmp(a->type, b->type) : COMPARE(a->target, b->target);
}

/* One row for each type, or for each target. */
static struct error *fold_rows(struct builder *builder, context_list group, struct site *site)
{
    CLEANUP(vector_release) VECTOR(struct context_entry) all = {0};
    FOR_EACH (context, group) {
        FOR_EACH (entry, context->entries) {
            if (entry->count || entry->target != TARGET_UNKNOWN)
                TRY_ALLOCATE(VECTOR_PUSH(&all, *entry));
        }
    }
    SORT(all, compare_outcomes);
    FOR_EACH (entry, all) {
        if (entry == all.items || compare_outcomes(entry - 1, entry)) {
            struct row row = {.name = entry->type};
            if (!row.name) {
                put_format(&builder->name, "to %d", entry->target);
                TRY(builder_take_name(builder, builder->input->text.start, &row.name));
            }
            TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
        }
        struct row *sum = &builder->rows.items[builder->rows.length - 1];
        sum->count = saturating_add(sum->count, entry->count);
    }
    return builder_take_rows(builder, &site->rows);
}

static struct error *fold_group(struct builder *builder, context_list group,
                                struct profiling_info *info)
{
    enum context_kind kind = group.items->kind;
    struct site site = {.index = group.items->bci,
                        .known = SITE_HAS_COUNT,
                        .kind = kind == CONTEXT_CONDITIONAL ? SITE_SWITCH : SITE_TYPE,
                        .op = kind == CONTEXT_INSTANCEOF ? "instanceof" : NULL};
    FOR_EACH (context, group) {
        FOR_EACH (entry, context->entries)
            site.count = saturating_add(site.count, entry->count);
    }
    if (kind == CONTEXT_CALLS) {
        info->known |= INFO_HAS_INVOCATIONS;
        info->invocations = saturating_add(info->invocations, site.count);
    }
    if (kind == CONTEXT_CALLS || kind == CONTEXT_SAMPLES)
        return NULL;
    if (kind != CONTEXT_CONDITIONAL || !fold_branch(group, &site))
        TRY(fold_rows(builder, group, &site));
    if (site.kind == SITE_TYPE) {
        site.known |= SITE_HAS_MORPHISM;
        site.morphism = (uint32_t)site.rows.length;
        rows_rank(site.rows);
    }
    TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, site));
    return NULL;
}

struct error *iprof_fold(struct builder *builder, struct profiling_info *info)
{
    context_list all = info->contexts;
    for (size_t start = 0, end = 0; start < all.length; start = end) {
        while (end < all.length && all.items[end].kind == all.items[start].kind &&
               all.items[end].bci == all.items[start].bci)
            end++;
        TRY(fold_group(builder, (context_list){all.items + start, end - start}, info));
    }
    return builder_take_sites(builder, info);
}
