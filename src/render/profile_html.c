/* A profile as a page: the overview, then each method, hottest first. */
#include "render/render.h"

#include "model/describe.h"
#include "model/ranking.h"
#include "render/page.h"

static void put_outcome(struct buffer *out, const char *label, const char *css_class,
                        uint32_t share)
{
    put_string(out, "<div class=\"row\"><code>");
    page_put_name(out, label ? label : "arm");
    put_string(out, "</code>");
    page_put_bar(out, css_class, share);
    put_string(out, "</div>");
}

static bool has_a_mix(const struct site *site)
{
    return site->rows.length + (site_other(site) > 0) > 1 ||
           (site->taken && site->taken < site_total(site));
}

static void put_site(struct buffer *out, struct buffer *text, const struct profile_header *header,
                     const struct profiling_info *info, const struct site *site)
{
    enum { MOST_BARS = 16 };
    uint64_t total = site_total(site);
    text->length = 0;
    put_format(text, "%s #%d %s: ", site->kind->label, site->index, site->op ? site->op : "");
    put_site_evidence(text, header->family, site, 1);
    put_site_decision(text, header, info, site);
    if (site->traps.length) {
        put_string(text, " traps: ");
        put_reason_names(text, site->traps);
    }
    put_string(text, tristate_is_true(site->null_seen) ? ", null seen" : "");
    put_string(text, tristate_is_true(site->exception_seen) ? ", exception seen" : "");
    put_string(out, "<p class=\"site\"><code>");
    page_put_name(out, buffer_string(text));
    put_string(out, "</code></p>");
    if (!has_a_mix(site))
        return;
    uint32_t morphism =
        header->family->call_morphism ? header->family->call_morphism(header, info, site) : 0;
    const char *css_class = page_morphism_class(morphism);
    if (site->kind->fields & SITE_HAS_TAKEN)
        put_outcome(out, "taken", css_class, share_of(site->taken, total));
    for (size_t i = 0; i < MIN_OF(site->rows.length, MOST_BARS); i++)
        put_outcome(out, site->rows.items[i].name, css_class,
                    share_of(site->rows.items[i].count, total));
    if (site_other(site))
        put_outcome(out, "other", css_class, share_of(site_other(site), total));
}

static void put_method(struct buffer *out, struct buffer *text, const struct profile *profile,
                       const struct profiling_info *info, uint64_t all_work)
{
    struct profile_totals totals = {0};
    bool deoptimized = info->deoptimizations.length;
    profile_totals_add(&totals, &profile->header, info);
    FOR_EACH (site, info->sites)
        deoptimized |= site->traps.length > 0;
    put_format(out, "<details class=\"item\" data-kind=\"%s%s%s%s\"><summary><code>",
               totals.calls[1] ? "monomorphic " : "", totals.calls[2] ? "bimorphic " : "",
               totals.calls[MEGAMORPHIC] ? "megamorphic " : "",
               deoptimized ? "deoptimization" : "");
    page_put_name(out, info->name);
    put_string(out, "</code> <span class=\"dim\">");
    text->length = 0;
    if (totals.work) {
        put_percent(text, share_of(totals.work, all_work));
        put_string(text, info->wrapped ? " of the work; its counters overflowed" : " of the work");
    }
    if (info->deoptimizations.length) {
        put_string(text, " deoptimizations: ");
        put_reason_names(text, info->deoptimizations);
    }
    page_put_name(out, buffer_string(text));
    put_string(out, "</span></summary>");
    FOR_EACH (site, info->sites) {
        if (site->count || !(site->known & SITE_HAS_COUNT) || site->traps.length)
            put_site(out, text, &profile->header, info, site);
    }
    put_string(out, "</details>\n");
}

struct error *render_profile_html(struct buffer *out, const struct profile *profile)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    CLEANUP(vector_release) ranking ranks = {0};
    uint64_t work = profile_work(profile);
    TRY(rank_profile(profile, RANK_METHODS, &ranks));
    page_open(out, "JIT profile");
    put_format(out, "<p>Family %s, ", profile->header.family->name);
    put_counted(out, profile->header.runs, "run");
    put_string(out, ", ");
    put_counted(out, profile->methods.length, "method");
    put_string(out, ".</p>\n");
    TRY(page_put_overview(out, NULL, profile));
    page_put_controls(out);
    FOR_EACH (ranked, ranks)
        put_method(out, &text, profile, ranked->info, work);
    FOR_EACH (info, profile->methods) {
        if (!profiling_info_work(info))
            put_method(out, &text, profile, info, work);
    }
    page_close(out);
    TRY(buffer_status(&text));
    return buffer_status(out);
}
