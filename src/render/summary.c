/* profdump --top: one screen on where the work is. */
#include "render/view.h"

#include "base/escape.h"
#include "model/describe.h"
#include "model/ranking.h"
#include "render/color.h"
#include "source/leads.h"

static void put_totals(struct buffer *out, const struct profile *profile,
                       const struct profile_totals *totals)
{
    const char *const *words = profile->header.family->dispatch_words;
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
        put_format(out, morphism == 1 ? "%s: " : ", ", words ? words[0] : "Virtual calls");
        put_percent(out, share_of(totals->calls[morphism], totals->all_calls));
        put_format(out, " %s%s", call_morphism_name(&profile->header, morphism),
                   morphism == MEGAMORPHIC ? "\n" : "");
    }
    size_t before = out->length;
    put_cost_parts(out, profile);
    put_string(out, out->length > before ? "\n" : "");
    FOR_EACH (info, profile->methods) {
        if (info->wrapped) {
            put_string(out, "Counters overflowed, so ratios cannot be trusted, in ");
            put_escaped(out, info->name);
            put_char(out, '\n');
        }
    }
}

static void put_line(struct view *view, enum ranking_kind kind, const struct ranked *ranked,
                     uint64_t all_work)
{
    const struct profile *profile = view->profile;
    struct buffer *line = &view->text;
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
    } else if (!view->is_timed) {
        put_percent(line, share_of(ranked->weight, all_work));
        put_string(line, " (");
        put_grouped(line, ranked->weight);
        put_char(line, ')');
    }
    if (view->is_timed) {
        put_string(line, kind == RANK_METHODS ? "" : "; ");
        put_percent(line, share_of_fraction(ranked->time_share));
        put_string(line, " of the time");
    }
    if (kind == RANK_METHODS || kind == RANK_DEOPTIMIZED)
        put_compiled_state(line, "; ", ranked->info);
}

struct error *render_summary(struct buffer *out, struct view *view)
{
    static const char *const headings[RANKING_KIND_COUNT] = {
        "Hottest methods", "Hottest polymorphic and megamorphic sites",
        "Least predictable branches", "Deoptimizations"};
    const struct profile *profile = view->profile;
    struct profile_totals totals = profile_totals(profile);
    put_totals(out, profile, &totals);
    put_live_caveats(out, view);
    put_string(out, view->is_live ? "\n" : "");
    for (enum ranking_kind kind = 0; kind < RANKING_KIND_COUNT; kind++) {
        CLEANUP(vector_release) ranking ranks = {0};
        TRY(rank_profile(profile, kind, &ranks));
        if (!ranks.length)
            continue;
        put_char(out, '\n');
        put_string(&view->text, headings[kind]);
        view_put_line(out, view, COLOR_BOLD);
        for (size_t i = 0; i < MIN_OF(view->count, ranks.length); i++) {
            const struct ranked *ranked = &ranks.items[i];
            struct source_place place;
            TRY(locator_find(&view->locator, ranked->info,
                             ranked->site ? ranked->site->index : WHOLE, &place));
            put_string(&view->text, "  ");
            put_line(view, kind, ranked, totals.work);
            if (kind == RANK_POLYMORPHIC && ranked->site && ranked->site->op)
                put_format(&view->text, "; %s", ranked->site->op);
            put_place_after(&view->text, &place);
            view_put_line(out, view, NULL);
        }
    }
    return buffer_status(out);
}
