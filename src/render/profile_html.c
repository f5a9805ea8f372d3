/* A profile as a page: the overview, the costliest sites, and then each method, costliest first. */
#include "render/render.h"

#include "base/escape.h"
#include "model/describe.h"
#include "model/ranking.h"
#include "model/time_shares.h"
#include "render/page.h"
#include "render/view.h"

enum { MOST_SITES = 1000 };

/* A method with its share of the cost, or without cost data of the work. */
struct weighed {
    const struct profiling_info *info;
    double share, overhead;
};

typedef VECTOR(struct weighed) weighed_list;

static int compare_weighed(const void *a_pointer, const void *b_pointer)
{
    const struct weighed *a = a_pointer, *b = b_pointer;
    return a->share != b->share ? COMPARE(b->share, a->share) : COMPARE(a->info, b->info);
}

static struct error *weigh_methods(const struct view *view, weighed_list *methods)
{
    const struct profile *profile = view->profile;
    CLEANUP(time_shares_deinit) struct time_shares shares = {0};
    TRY(view->is_timed ? time_shares_init(&shares, &profile->header) : NULL);
    struct cost all = cost_of_profile(profile);
    double total = cost_total(&all) * (double)profile->header.runs,
           work = MAX_OF((double)profile_work(profile), 1);
    FOR_EACH (info, profile->methods) {
        struct cost cost = {0};
        cost_add_method(&cost, profile->header.family, info, total > 0 ? 1 / total : 0);
        double share = view->is_timed ? method_time_share(&shares, info->name)
                       : total > 0    ? cost_total(&cost)
                                      : (double)profiling_info_work(info) / work;
        TRY_ALLOCATE(VECTOR_PUSH(
            methods, (struct weighed){info, share, cost_total(&cost) - cost.parts[COST_WORK]}));
    }
    SORT(*methods, compare_weighed);
    return NULL;
}

static const char *measure_of(const struct view *view)
{
    if (view->is_timed)
        return "sampled time";
    return profile_has_cost(&view->profile->header) ? "estimated cost" : "work";
}

static struct page_id id_in(const struct profiling_info *info, char letter, uint64_t detail)
{
    return page_id_of(letter, info->name,
                      ((uint64_t)info->code_hash << 32) + info->occurrence + detail * 0x9e3779b1);
}

static void put_outcome(struct buffer *out, const char *label, uint32_t share)
{
    put_string(out, "<div class=\"row\">");
    page_put_code(out, label ? label : "arm");
    page_put_bar(out, share);
    put_string(out, "</div>");
}

static void put_outcomes(struct buffer *out, const struct site *site)
{
    enum { MOST_BARS = 16 };
    uint64_t total = site_total(site);
    bool has_a_mix =
        site->rows.length + (site_other(site) > 0) > 1 || (site->taken && site->taken < total);
    if (!has_a_mix || !(site->kind->fields & SITE_HAS_SPREAD))
        return;
    if (site->kind->fields & SITE_HAS_TAKEN)
        put_outcome(out, "taken", share_of(site->taken, total));
    for (size_t i = 0; i < MIN_OF(site->rows.length, MOST_BARS); i++)
        put_outcome(out, site->rows.items[i].name, share_of(site->rows.items[i].count, total));
    if (site_other(site))
        put_outcome(out, "other", share_of(site_other(site), total));
}

static struct error *put_site(struct buffer *out, struct view *view,
                              const struct profiling_info *info, const struct site *site)
{
    struct page_id id = id_in(info, 's', (uint64_t)(site - info->sites.items));
    struct source_place place;
    TRY(locator_find(&view->locator, info, site->index, &place));
    put_format(out, "<div class=\"site\" id=\"%s\">", id.text);
    put_format(&view->text, "#%d ", site->index);
    put_site_account(&view->text, &view->profile->header, info, site);
    flush_escaped(out, &view->text, page_put_code);
    page_put_place(out, &place);
    page_put_link(out, id);
    put_outcomes(out, site);
    put_string(out, "</div>");
    return NULL;
}

static struct error *put_method(struct buffer *out, struct view *view, const struct weighed *method)
{
    const struct profiling_info *info = method->info;
    struct page_id id = id_in(info, 'm', 0);
    struct profile_totals totals = {0};
    struct source_place place;
    bool deoptimized = info->deoptimizations.length;
    profile_totals_add(&totals, &view->profile->header, info);
    FOR_EACH (site, info->sites)
        deoptimized |= site->traps.length > 0;
    TRY(locator_find(&view->locator, info, WHOLE, &place));
    put_format(out,
               "<details class=\"item\" id=\"%s\" data-noun=\"method\" data-method=\"%s\" "
               "data-tags=\"%s%s%s%s\"><summary>",
               id.text, page_id_of('m', info->name, 0).text, totals.calls[1] ? "monomorphic " : "",
               !totals.calls[2]                               ? ""
               : view->profile->header.family->dispatch_words ? "polymorphic "
                                                              : "bimorphic ",
               totals.calls[MEGAMORPHIC] ? "megamorphic " : "",
               deoptimized ? "deoptimization" : "");
    page_put_code(out, info->name);
    if (method->share > 0) {
        put_percent(&view->text, share_of_fraction(method->share));
        put_format(&view->text, " of the %s%s", measure_of(view),
                   info->wrapped ? "; its counters overflowed" : "");
    }
    put_compiled_state(&view->text, view->text.length ? "; " : "", info);
    if (info->deoptimizations.length) {
        put_string(&view->text, " deoptimizations: ");
        put_reason_names(&view->text, info->deoptimizations);
    }
    put_string(out, " <span class=\"dim\">");
    flush_escaped(out, &view->text, page_put_name);
    put_string(out, "</span>");
    page_put_place(out, &place);
    page_put_link(out, id);
    put_string(out, "</summary>");
    FOR_EACH (site, info->sites) {
        if (site_is_worth_showing(site))
            TRY(put_site(out, view, info, site));
    }
    put_string(out, "</details>\n");
    return NULL;
}

static struct page_id id_of_cost(const struct cost_item *item)
{
    if (item->time.is_sampled && !item->is_live)
        return id_in(item->info, 't', item->time.line);
    return id_in(item->info, 'c',
                 (uint64_t)(uint32_t)item->index * COST_PART_COUNT + item->weight->part);
}

static void put_cost_title(struct buffer *out, const struct cost_item *item)
{
    put_string(out, "<b>");
    page_put_percent(out, share_of_fraction(item->impact));
    put_format(out, " %s</b>", cost_item_advice(item).title);
}

static struct error *put_costliest_line(struct buffer *out, struct view *view,
                                        const struct cost_item *item)
{
    struct source_place place;
    TRY(locate_cost(&view->locator, item, &place));
    put_string(out, PAGE_LEAD);
    put_cost_title(out, item);
    page_close_lead(out, id_of_cost(item), item->info->name, place);
    return NULL;
}

static struct error *put_cost(struct buffer *out, struct view *view, const struct cost_item *item,
                              bool is_open)
{
    struct cost_advice advice = cost_item_advice(item);
    struct page_id id = id_of_cost(item);
    struct source_place place;
    TRY(locate_cost(&view->locator, item, &place));
    put_format(out,
               "<details class=\"item\" id=\"%s\" data-noun=\"site\" data-tags=\"%s\"%s><summary>",
               id.text, advice.kind, is_open ? " open" : "");
    put_cost_title(out, item);
    put_string(out, " in ");
    put_slice(&view->text, view->profile->header.family->brief_name(item->info->name));
    flush_escaped(out, &view->text, page_put_code);
    page_put_place(out, &place);
    page_put_link(out, id);
    put_string(out, "</summary><div class=\"beside\">");
    page_put_excerpt(out, &place);
    put_string(out, "<div><p>");
    put_item_amount(&view->text, item);
    flush_escaped(out, &view->text, page_put_name);
    put_string(out, "</p>");
    if (item->site) {
        put_site_account(&view->text, &view->profile->header, item->info, item->site);
        flush_escaped(out, &view->text, page_put_code);
        put_outcomes(out, item->site);
    }
    put_format(out, "</div></div><p>%s</p><p><a href=\"#%s\">", advice.fix,
               id_in(item->info, 'm', 0).text);
    page_put_code(out, item->info->name);
    put_string(out, "</a></p></details>\n");
    return NULL;
}

static struct error *put_costs(struct buffer *out, struct view *view, cost_ranking items)
{
    if (!items.length)
        return NULL;
    put_string(out, "<section class=\"group\"><h2>Costliest sites</h2>\n");
    FOR_EACH (item, items)
        TRY(put_cost(out, view, item, item == items.items));
    page_put_more(out, "site");
    put_string(out, "</section>\n");
    return NULL;
}

static void put_heading(struct buffer *out, struct view *view)
{
    enum { MOST_NAMED = 12 };
    const struct profile *profile = view->profile;
    for (size_t i = 0; i < MIN_OF(profile->origin.length, MOST_NAMED); i++)
        put_format(&view->text, "%s%s", i ? " " : "", profile->origin.items[i]);
    put_string(&view->text, profile->origin.length > MOST_NAMED ? " ..." : "");
    page_open(out, "JIT profile", buffer_string(&view->text));
    view->text.length = 0;
    put_format(&view->text, "Family %s, ", profile->header.family->name);
    put_counted(&view->text, profile->header.runs, "run");
    put_string(&view->text, ", ");
    put_counted(&view->text, profile->methods.length, "method");
    FOR_EACH (vm, profile->header.producer.vms)
        put_format(&view->text, ", %s", *vm);
    put_string(&view->text, ". ");
    put_cost_parts(&view->text, profile);
    put_live_caveats(&view->text, view);
    put_string(out, "<p>");
    flush_escaped(out, &view->text, page_put_name);
    put_string(out, "</p>\n");
}

struct error *render_profile_page(struct buffer *out, struct view *view)
{
    const struct profile *profile = view->profile;
    CLEANUP(vector_release) weighed_list methods = {0};
    CLEANUP(vector_release) cost_ranking costs = {0};
    TRY(weigh_methods(view, &methods));
    TRY(rank_lines(&view->locator, view->count ? view->count : MOST_SITES, &costs));
    put_heading(out, view);
    TRY(costs.length ? put_costliest_line(out, view, costs.items) : NULL);
    if (methods.length && methods.items[0].share > 0) {
        page_open_map(out, measure_of(view), false, profile_has_cost(&profile->header));
        FOR_EACH (method, methods)
            page_put_cell(out, profile->header.family, method->info->name, method->share,
                          method->overhead);
        page_close_map(out);
    }
    page_put_controls(out);
    TRY(put_costs(out, view, costs));
    put_string(out, "<section class=\"group\"><h2>Methods</h2>\n");
    FOR_EACH (method, methods)
        TRY(put_method(out, view, method));
    page_put_more(out, "method");
    put_string(out, "</section>\n");
    page_close(out);
    return buffer_status(out);
}

struct error *render_profile_html(struct buffer *out, const struct profile *profile)
{
    CLEANUP(view_deinit) struct view view = {.profile = profile};
    TRY(view_open(&view, &(struct search_paths){0}, NULL));
    return render_profile_page(out, &view);
}
