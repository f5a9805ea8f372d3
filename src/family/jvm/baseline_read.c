#include "family/jvm/baseline.h"
#include "load/baseline_site.h"
#include "model/baseline_words.h"
#include "model/row_names.h"

static struct error *read_branch(struct builder *builder, struct slice *text, struct site *site)
{
    const char *place = text->start;
    uint32_t shown = 0;
    bool has_shown = !take_prefix(text, "-");
    if ((has_shown && !take_millionths(text, &shown)) || !take_prefix(text, " (taken ") ||
        !take_site_count(text, site, SITE_HAS_TAKEN, &site->taken) || !take_prefix(text, " of ") ||
        !take_site_count(text, site, SITE_HAS_COUNT, &site->count) || !take_prefix(text, ")"))
        return baseline_expected(builder, text->start, "PROBABILITY (taken N of M)");
    uint32_t share = share_of(site->taken, site->count);
    if (has_shown && MAX_OF(share, shown) - MIN_OF(share, shown) > SHARE_ALL / 1000)
        return input_error(builder->input, place, "the probability is not what the counts give");
    return NULL;
}

static struct error *read_mix(struct builder *builder, struct slice *text, struct site *site)
{
    struct slice rows, label;
    if (!take_prefix(text, " (") || !take_until(text, ")", &rows))
        return baseline_expected(builder, text->start, "types or arms in brackets");
    if (!take_until(&rows, ": ", &label))
        rows.start = rows.end;
    bool typed = site->kind == SITE_TYPE, has_other = false;
    TRY(baseline_read_rows(builder, rows, &site->rows, typed ? &site->other : NULL, &has_other));
    if (!typed)
        return NULL;
    TRY_ALLOCATE(!rows_all_named(site->rows) ||
                 rows_number_repeats(&builder->profile->arena, site->rows));
    site->morphism = (uint32_t)site->rows.length + has_other;
    if (site->morphism)
        site->known |= SITE_HAS_MORPHISM | SITE_HAS_OTHER;
    return NULL;
}

static struct error *read_jvm_entry(struct builder *builder, struct slice *text, struct site *site)
{
    if (site->kind == SITE_BRANCH)
        return read_branch(builder, text, site);
    if (site->kind == SITE_TRAP ? !take_prefix(text, "-")
                                : !take_site_count(text, site, SITE_HAS_COUNT, &site->count))
        return baseline_expected(builder, text->start, site->kind == SITE_TRAP ? "'-'" : "a count");
    return site->kind == SITE_SWITCH || site->kind == SITE_TYPE ? read_mix(builder, text, site)
                                                                : NULL;
}

static struct error *read_entry(struct builder *builder, struct slice text, struct site *site)
{
    TRY(read_jvm_entry(builder, &text, site));
    TRY(baseline_read_op(builder, text, site));
    site->null_seen = usual_null_seen(site);
    return NULL;
}

static bool take_spread(struct slice *text, struct spread *spread)
{
    take_prefix(text, " | ");
    return take_millionths(text, &spread->low) && take_prefix(text, "..") &&
           take_millionths(text, &spread->high);
}

static bool take_spreads(struct slice *text, struct site *site)
{
    site->known |= SITE_HAS_SPREAD;
    FOR_EACH (row, site->rows) {
        if (!take_spread(text, &row->spread))
            return false;
    }
    return !has_own_share(site) || take_spread(text, &site->spread);
}

static bool take_moments(struct slice *text, struct site *site)
{
    bool taken = site->known & SITE_HAS_SPREAD && take_unsigned(text, &site->moment_runs) &&
                 take_prefix(text, " runs");
    for (size_t i = 0; taken && i < site->rows.length + has_own_share(site); i++) {
        struct moments *moments =
            i < site->rows.length ? &site->rows.items[i].moments : &site->moments;
        taken = take_prefix(text, " | ") && take_unsigned(text, &moments->sum) &&
                take_prefix(text, " ") && take_unsigned(text, &moments->squares);
    }
    return taken;
}

static bool take_seen(struct slice *text, uint8_t *state)
{
    int word = slice_find_word(*text, baseline_seen_words);
    if (word >= 0)
        text->start = text->end;
    *state = (uint8_t)MAX_OF(word, 0);
    return word >= 0;
}

static bool take_plain_detail(struct slice *text, struct site *site)
{
    uint64_t number = 0;
    if (take_prefix(text, "executions: ")) {
        site->out_of = site->count;
        site->known |= SITE_HAS_OUT_OF;
        return take_site_count(text, site, SITE_HAS_COUNT, &site->count);
    }
    if (take_prefix(text, "morphism: ")) {
        bool taken =
            take_site_count(text, site, SITE_HAS_MORPHISM, &number) && number <= UINT32_MAX;
        site->morphism = (uint32_t)number;
        site->known |= SITE_HAS_OTHER;
        return taken;
    }
    if (take_prefix(text, "moments: "))
        return take_moments(text, site);
    if (take_prefix(text, "range: "))
        return take_spreads(text, site);
    if (take_prefix(text, "null: "))
        return take_seen(text, &site->null_seen);
    return take_prefix(text, "exception: ") && take_seen(text, &site->exception_seen);
}

static struct error *read_detail(struct builder *builder, struct slice text, struct site *site)
{
    if (take_prefix(&text, "traps: "))
        return baseline_read_rows(builder, text, &site->traps, NULL, NULL);
    if (take_prefix(&text, "callees: ")) {
        bool has_other = false;
        TRY(baseline_read_rows(builder, text, &site->callees, &site->other_callees, &has_other));
        if (has_other)
            site->known |= SITE_HAS_OTHER_CALLEES;
        return NULL;
    }
    if (!take_plain_detail(&text, site) || !slice_is_empty(text))
        return baseline_expected(builder, text.start, "a site's detail, such as 'null: seen'");
    return NULL;
}

static struct error *finish_block(struct builder *builder, const char *end)
{
    (void)end;
    FOR_EACH (site, builder->sites) {
        if (site->kind == SITE_TYPE)
            site_drop_derivable_other(site);
    }
    return NULL;
}

const struct baseline_syntax jvm_baseline_syntax = {.put_site = put_jvm_site,
                                                    .read_entry = read_entry,
                                                    .read_detail = read_detail,
                                                    .finish_block = finish_block};
