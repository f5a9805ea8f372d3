#include "model/describe.h"

#include "model/value_type.h"

enum { MOST_ROWS_SHOWN = 8 };

void put_percent(struct buffer *out, uint32_t share)
{
    uint32_t tenths = (share + 500) / 1000;
    if (share && !tenths)
        put_string(out, "<0.1");
    else if (share < SHARE_ALL && tenths == 1000)
        put_string(out, ">99.9");
    else if (tenths % 10)
        put_fixed(out, tenths, 1);
    else
        put_unsigned(out, tenths / 10);
    put_char(out, '%');
}

void put_counted(struct buffer *out, uint64_t count, const char *singular)
{
    put_grouped(out, count);
    put_format(out, " %s%s", singular, count == 1 ? "" : "s");
}

static void put_share(struct buffer *out, const struct site *site, uint32_t share,
                      struct spread spread)
{
    enum { NOTABLE_SPREAD = SHARE_ALL / 100 };
    put_percent(out, share);
    if (!(site->known & SITE_HAS_SPREAD) || spread.high - spread.low < NOTABLE_SPREAD)
        return;
    put_string(out, " [");
    put_percent(out, spread.low);
    put_string(out, " to ");
    put_percent(out, spread.high);
    put_char(out, ']');
}

static void put_mix(struct buffer *out, const struct site *site)
{
    uint64_t total = site_total(site), other = site_other(site);
    size_t shown = 0, left_out = 0;
    FOR_EACH (row, site->rows) {
        if (shown == MOST_ROWS_SHOWN || (!row->count && site->rows.length > MOST_ROWS_SHOWN)) {
            left_out++;
            continue;
        }
        put_string(out, shown++ ? " | " : "");
        if (row->name)
            put_format(out, site->kind == SITE_SWITCH ? "%s: " : "%s ", row->name);
        put_share(out, site, share_of(row->count, total), row->spread);
    }
    if (left_out)
        put_format(out, "%s%zu more", shown ? " | " : "", left_out);
    if (other) {
        put_string(out, shown ? " | other " : "other ");
        put_share(out, site, share_of(other, total), site->spread);
    }
}

static void put_chakra_evidence(struct buffer *out, enum family family, const struct site *site)
{
    size_t start = out->length;
    if (site->known & SITE_HAS_VALUE) {
        put_format(out, "%u (", site->value);
        put_value_name(out, family, site_kinds[site->kind].value_kind, site->value);
        put_char(out, ')');
    }
    if (site->known & SITE_HAS_ARRAY) {
        put_format(out, "%sarray %u (", out->length > start ? ", " : "", site->array);
        put_value_name(out, family, VALUE_TYPE, site->array);
        put_char(out, ')');
    }
    if (site->op)
        put_format(out, "%starget %s", out->length > start ? ", " : "", site->op);
    if (site->known & SITE_HAS_FLAGS)
        put_format(out, "%sflags 0x%llx", out->length > start ? ", " : "",
                   (unsigned long long)site->flags);
}

void put_site_evidence(struct buffer *out, enum family family, const struct site *site,
                       uint64_t runs)
{
    if (family != FAMILY_JVM) {
        put_chakra_evidence(out, family, site);
        return;
    }
    size_t start = out->length;
    if (site->kind == SITE_BRANCH && site->known & SITE_HAS_TAKEN) {
        put_string(out, "taken ");
        put_share(out, site, share_of(site->taken, site_total(site)), site->spread);
    } else if (site->kind == SITE_TYPE) {
        put_string(out, morphism_name(site_morphism(site)));
        put_string(out, site->rows.length || site_other(site) ? ": " : "");
    }
    put_mix(out, site);
    if (!(site->known & SITE_HAS_COUNT))
        return;
    bool bracketed = out->length > start,
         is_call = site->kind >= SITE_TYPE && !site_is_type_check(site);
    put_string(out, bracketed ? " (" : "");
    put_counted(out, site->count, is_call ? "call" : "time");
    if (runs > 1) {
        put_string(out, " in ");
        put_counted(out, runs, "run");
    }
    put_string(out, bracketed ? ")" : "");
}

void put_reason_names(struct buffer *out, row_list reasons)
{
    FOR_EACH (reason, reasons)
        put_format(out, "%s%s", reason == reasons.items ? "" : ", ", reason->name);
    if (!reasons.length)
        put_string(out, "none");
}
