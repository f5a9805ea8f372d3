#include "model/describe.h"

#include "model/profile.h"
#include <math.h>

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

void put_site_share(struct buffer *out, const struct site *site, uint32_t share,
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

/* A switch's arms stand in the order of the code, so its first rows need not be its largest. */
static bool is_among_largest(row_list rows, const struct row *row)
{
    size_t ahead = 0;
    FOR_EACH (other, rows) {
        ahead += other->count > row->count || (other->count == row->count && other < row);
        if (ahead == MOST_ROWS_SHOWN)
            return false;
    }
    return true;
}

void put_site_mix(struct buffer *out, const struct site *site)
{
    uint64_t total = site_total(site), other = site_other(site);
    size_t shown = 0, left_out = 0;
    /*
     * HotSpot counts some calls without their type, so show shares of the typed calls. A site with
     * a spread between runs keeps the full total, since that spread was taken over all calls.
     */
    if (site->known & SITE_HAS_MORPHISM && !(site->known & (SITE_HAS_SPREAD | SITE_HAS_OUT_OF)))
        total = MIN_OF(total, saturating_add(rows_total(site->rows), other));
    FOR_EACH (row, site->rows) {
        if ((!row->count && site->rows.length > MOST_ROWS_SHOWN) ||
            !is_among_largest(site->rows, row)) {
            left_out++;
            continue;
        }
        put_string(out, shown++ ? " | " : "");
        if (row->name)
            put_format(out, site->kind->rows == ROWS_ARMS ? "%s: " : "%s ", row->name);
        put_site_share(out, site, share_of(row->count, total), row->spread);
    }
    if (left_out)
        put_format(out, "%s%zu more", shown ? " | " : "", left_out);
    if (other) {
        put_string(out, shown ? " | other " : "other ");
        put_site_share(out, site, share_of(other, total), site->spread);
    }
}

void put_reason_names(struct buffer *out, row_list reasons)
{
    FOR_EACH (reason, reasons)
        put_format(out, "%s%s", reason == reasons.items ? "" : ", ", reason->name);
    if (!reasons.length)
        put_string(out, "none");
}

void put_impact(struct buffer *out, double fraction)
{
    double size = fabs(fraction) * 100;
    if (size < 0.005)
        put_string(out, "0%");
    else
        put_format(out, "%+.*f%%", size < 1 ? 2 : size < 100 ? 1 : 0, fraction * 100);
}

void put_site_decision(struct buffer *out, const struct profile_header *header,
                       const struct profiling_info *info, const struct site *site)
{
    size_t start = out->length;
    put_string(out, "; ");
    size_t after_separator = out->length;
    if (header->family->put_decision)
        header->family->put_decision(out, header, info, site);
    out->length = out->length > after_separator ? out->length : start;
}

void put_site_account(struct buffer *out, const struct profile_header *header,
                      const struct profiling_info *info, const struct site *site)
{
    put_format(out, "%s: ", site->op ? site->op : site->kind->label);
    if (site->kind->fields & SITE_HAS_OTHER && site->count && !site->rows.length &&
        !site_other(site))
        put_counted(out, site->count / MAX_OF(info->runs, 1), "time");
    else
        put_site_evidence(out, header->family, site, MAX_OF(info->runs, 1));
    put_site_decision(out, header, info, site);
    if (site->traps.length) {
        put_string(out, "; traps: ");
        put_reason_names(out, site->traps);
    }
    put_string(out, tristate_is_true(site->null_seen) ? "; null seen" : "");
    put_string(out, tristate_is_true(site->exception_seen) ? "; exception seen" : "");
}
