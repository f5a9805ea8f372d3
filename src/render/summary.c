/* profdump --top: one screen on where the work is. */
#include "render/render.h"

#include "base/escape.h"
#include "model/cost.h"
#include "model/describe.h"
#include "model/ranking.h"
#include "render/color.h"

static void put_cost_parts(struct buffer *out, const struct profile *profile)
{
    struct cost cost = cost_of_profile(profile);
    const char *lead = "Estimated cost: ";
    if (!profile_has_cost(&profile->header) || cost_total(&cost) <= 0)
        return;
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        if (cost.parts[part] <= 0)
            continue;
        put_string(out, lead);
        put_percent(out, share_of_fraction(cost.parts[part] / cost_total(&cost)));
        put_format(out, " %s", cost_part_names[part]);
        lead = ", ";
    }
    put_char(out, '\n');
}

static void put_totals(struct buffer *out, const struct profile *profile,
                       const struct profile_totals *totals)
{
    put_format(out, "%s profile: ", profile->header.family->name);
    put_counted(out, profile->header.runs, "run");
    put_string(out, ", ");
    put_counted(out, profile->methods.length, "method");
    put_string(out, ", ");
    put_counted(out, totals->sites, "site");
    if (totals->work) {
        put_string(out, ", ");
        put_grouped(out, totals->work);
        put_string(out, " calls and loop turns");
    }
    put_char(out, '\n');
    for (uint32_t morphism = 1; totals->all_calls && morphism <= MEGAMORPHIC; morphism++) {
        put_string(out, morphism == 1 ? "Virtual calls: " : ", ");
        put_percent(out, share_of(totals->calls[morphism], totals->all_calls));
        put_format(out, " %s%s", call_morphism_name(&profile->header, morphism),
                   morphism == MEGAMORPHIC ? "\n" : "");
    }
    put_cost_parts(out, profile);
    FOR_EACH (info, profile->methods) {
        if (info->wrapped) {
            put_string(out, "Counters overflowed, so ratios cannot be trusted, in ");
            put_escaped(out, info->name);
            put_char(out, '\n');
        }
    }
}

static void put_line(struct buffer *line, const struct profile *profile, enum ranking_kind kind,
                     const struct ranked *ranked, uint64_t all_work)
{
    const struct site *site = ranked->site;
    put_string(line, ranked->info->name);
    if (site)
        put_format(line, " #%d", site->index);
    put_string(line, "  ");
    if (kind == RANK_DEOPTIMIZED) {
        put_reason_names(line, site ? site->traps : ranked->info->deoptimizations);
    } else if (site) {
        put_site_evidence(line, profile->header.family, site, 1);
        put_site_decision(line, &profile->header, ranked->info, site);
    } else {
        put_percent(line, share_of(ranked->weight, all_work));
        put_string(line, " (");
        put_grouped(line, ranked->weight);
        put_char(line, ')');
    }
}

struct error *render_summary(struct buffer *out, const struct profile *profile, size_t count,
                             bool color)
{
    static const char *const headings[RANKING_KIND_COUNT] = {
        "Hottest methods", "Hottest polymorphic and megamorphic sites",
        "Least predictable branches", "Deoptimizations"};
    CLEANUP(buffer_deinit) struct buffer line = {0};
    struct profile_totals totals = profile_totals(profile);
    put_totals(out, profile, &totals);
    for (enum ranking_kind kind = 0; kind < RANKING_KIND_COUNT; kind++) {
        CLEANUP(vector_release) ranking ranks = {0};
        TRY(rank_profile(profile, kind, &ranks));
        if (!ranks.length)
            continue;
        put_char(out, '\n');
        put_color(out, color, COLOR_BOLD);
        put_string(out, headings[kind]);
        put_color(out, color, COLOR_RESET);
        put_char(out, '\n');
        for (size_t i = 0; i < MIN_OF(count, ranks.length); i++) {
            line.length = 0;
            put_line(&line, profile, kind, &ranks.items[i], totals.work);
            put_string(out, "  ");
            put_escaped(out, buffer_string(&line));
            put_char(out, '\n');
        }
    }
    TRY(buffer_status(&line));
    return buffer_status(out);
}
