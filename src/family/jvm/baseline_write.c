#include "family/jvm/baseline.h"
#include "render/baseline_parts.h"

static void put_jvm_entry(struct buffer *out, const struct site *site)
{
    bool counted = site->known & (SITE_HAS_COUNT | SITE_HAS_OUT_OF);
    uint64_t total = site_total(site);
    if (site->kind == SITE_BRANCH) {
        bool has_taken = site->known & SITE_HAS_TAKEN;
        if (has_taken && total)
            put_fixed(out, (share_of(site->taken, total) + 500) / 1000, 3);
        else
            put_char(out, '-');
        put_string(out, " (taken ");
        put_baseline_count(out, has_taken, site->taken);
        put_string(out, " of ");
        put_baseline_count(out, counted, total);
        put_char(out, ')');
    } else if (site->kind == SITE_TRAP) {
        put_char(out, '-');
    } else {
        put_baseline_count(out, counted, total);
    }
    if (site->kind == SITE_SWITCH || site->kind == SITE_TYPE) {
        uint64_t other = site_other(site);
        put_string(out, " (");
        put_string(out, site->kind == SITE_TYPE ? morphism_name(site_morphism(site)) : "Arms");
        if (site->rows.length || other)
            put_string(out, ": ");
        put_baseline_rows(out, site->rows, true);
        if (other)
            put_baseline_other(out, site->rows, other);
        put_char(out, ')');
    }
}

static void put_spread(struct buffer *out, struct spread spread)
{
    put_fixed(out, spread.low, 6);
    put_string(out, "..");
    put_fixed(out, spread.high, 6);
}

static void put_spreads(struct buffer *out, const struct site *site)
{
    put_string(out, BASELINE_DETAIL "range: ");
    FOR_EACH (row, site->rows) {
        put_spread(out, row->spread);
        if (site->kind == SITE_TYPE || row + 1 < site->rows.items + site->rows.length)
            put_string(out, " | ");
    }
    if (has_own_share(site))
        put_spread(out, site->spread);
    put_char(out, '\n');
}

static void put_moments(struct buffer *out, const struct site *site)
{
    put_string(out, BASELINE_DETAIL "moments: ");
    put_unsigned(out, site->moment_runs);
    put_string(out, " runs");
    for (size_t i = 0; i < site->rows.length + has_own_share(site); i++) {
        struct moments moments =
            i < site->rows.length ? site->rows.items[i].moments : site->moments;
        put_string(out, " | ");
        put_unsigned(out, moments.sum);
        put_char(out, ' ');
        put_unsigned(out, moments.squares);
    }
    put_char(out, '\n');
}

static void put_jvm_details(struct buffer *out, const struct site *site)
{
    if (site->known & SITE_HAS_OUT_OF)
        put_baseline_detail(out, "executions", site->known & SITE_HAS_COUNT, site->count);
    if (site->kind == SITE_TYPE &&
        site_morphism(site) != site->rows.length + (site_other(site) > 0))
        put_baseline_detail(out, "morphism", true, site_morphism(site));

    if (site->known & SITE_HAS_SPREAD)
        put_spreads(out, site);
    if (site->moment_runs)
        put_moments(out, site);
    if (site->null_seen != usual_null_seen(site))
        put_format(out, BASELINE_DETAIL "null: %s\n", baseline_seen_words[site->null_seen]);
    if (site->exception_seen)
        put_format(out, BASELINE_DETAIL "exception: %s\n",
                   baseline_seen_words[site->exception_seen]);
    if (site->traps.length) {
        put_string(out, BASELINE_DETAIL "traps: ");
        put_baseline_rows(out, site->traps, false);
        put_char(out, '\n');
    }
    if (site->callees.length || site->known & SITE_HAS_OTHER_CALLEES) {
        put_string(out, BASELINE_DETAIL "callees: ");
        put_baseline_rows(out, site->callees, false);
        if (site->known & SITE_HAS_OTHER_CALLEES)
            put_baseline_other(out, site->callees, site->other_callees);
        put_char(out, '\n');
    }
}

void put_jvm_site(struct buffer *out, const struct family *family, const struct site *site)
{
    (void)family;
    put_jvm_entry(out, site);
    put_baseline_op(out, site);
    put_jvm_details(out, site);
}
