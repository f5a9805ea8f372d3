/* A profile as a page: the overview, the costliest sites, and then each method, costliest first. */
#include "render/render.h"

#include "base/escape.h"
#include "model/describe.h"
#include "model/ranking.h"
#include "model/time_shares.h"
#include "render/page.h"
#include "render/view.h"
#include "source/leads.h"

/* Finding where a type is made searches the whole program, so only the first sites do it. */
enum { SITES_WITH_CREATIONS = 10, TYPES_WITH_CREATIONS = 4 };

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

static int compare_largest_first(const void *a_pointer, const void *b_pointer)
{
    const struct row *a = a_pointer, *b = b_pointer;
    return a->count != b->count ? COMPARE(b->count, a->count)
                                : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static void put_outcomes(struct buffer *out, const struct site *site)
{
    enum { MOST_BARS = 16 };
    CLEANUP(vector_release) VECTOR(struct row) rows = {0};
    uint64_t total = site_total(site), rest = 0;
    bool has_a_mix =
        site->rows.length + (site_other(site) > 0) > 1 || (site->taken && site->taken < total);
    if (!has_a_mix || !(site->kind->fields & SITE_HAS_SPREAD))
        return;
    if (site->kind->fields & SITE_HAS_TAKEN)
        put_outcome(out, "taken", share_of(site->taken, total));
    FOR_EACH (row, site->rows)
        out->failed |= !VECTOR_PUSH(&rows, *row);
    SORT(rows, compare_largest_first);
    FOR_EACH (row, rows) {
        if (row - rows.items < MOST_BARS)
            put_outcome(out, row->name, share_of(row->count, total));
        else
            rest = saturating_add(rest, row->count);
    }
    if (rows.length > MOST_BARS) {
        put_format(out, "<div class=\"row\"><span class=\"dim\">%zu more</span>",
                   rows.length - MOST_BARS);
        page_put_bar(out, share_of(rest, total));
        put_string(out, "</div>");
    }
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

/* The kinds that a filter finds these sites by, whether they stand alone or in their method. */
static void put_kinds(struct buffer *out, const struct profile_header *header,
                      const struct profiling_info *info, const struct site *sites, size_t count)
{
    const char *const names[] = {NULL, "monomorphic",
                                 header->family->dispatch_words ? "polymorphic" : "bimorphic",
                                 "megamorphic"};
    bool has_morphism[MEGAMORPHIC + 1] = {0}, has_traps = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t morphism = header->family->call_morphism
                                ? header->family->call_morphism(header, info, &sites[i])
                                : 0;
        has_morphism[MIN_OF(morphism, MEGAMORPHIC)] |= site_is_worth_showing(&sites[i]);
        has_traps |= sites[i].traps.length > 0;
    }
    for (size_t morphism = 1; morphism <= MEGAMORPHIC; morphism++) {
        if (has_morphism[morphism])
            put_format(out, " %s", names[morphism]);
    }
    put_string(out, has_traps ? " deoptimization" : "");
}

static struct error *put_method(struct buffer *out, struct view *view, const struct weighed *method)
{
    const struct profiling_info *info = method->info;
    struct page_id id = id_in(info, 'm', 0);
    struct source_place place;
    TRY(locator_find(&view->locator, info, WHOLE, &place));
    put_format(out, "<details class=\"item\" id=\"%s\" data-weight=\"%.3g\"", id.text,
               method->share);
    page_put_levels(out, view->profile->header.family, info->name);
    put_format(out, " data-tags=\"%s", info->deoptimizations.length ? "deoptimization" : "");
    put_kinds(out, &view->profile->header, info, info->sites.items, info->sites.length);
    put_string(out, "\"><summary>");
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
    page_put_lead_line(out, id_of_cost(item), item->info->name, place);
    put_format(out, "<p>%s</p></div>\n", cost_item_advice(item).fix);
    return NULL;
}

static struct error *put_creations(struct buffer *out, struct view *view,
                                   const struct cost_item *item)
{
    CLEANUP(vector_release) lead_list leads = {0};
    if (!item->site || item->site->kind->rows != ROWS_TYPES || item->site->rows.length < 2)
        return NULL;
    for (size_t i = 0; i < MIN_OF(item->site->rows.length, TYPES_WITH_CREATIONS); i++) {
        const char *type = item->site->rows.items[i].name;
        TRY(type ? add_creations(&view->locator, type, item->info, &leads) : NULL);
    }
    FOR_EACH (lead, leads) {
        put_string(out, "<div class=\"dim\">");
        put_lead(&view->text, view->profile->header.family, lead);
        flush_escaped(out, &view->text, page_put_name);
        put_string(out, "</div>");
    }
    return NULL;
}

static struct error *put_cost(struct buffer *out, struct view *view, const struct cost_item *item,
                              size_t rank)
{
    struct cost_advice advice = cost_item_advice(item);
    struct page_id id = id_of_cost(item);
    struct source_place place;
    TRY(locate_cost(&view->locator, item, &place));
    put_format(out, "<details class=\"item\" id=\"%s\" data-site-of=\"%s\"", id.text,
               id_in(item->info, 'm', 0).text);
    page_put_levels(out, view->profile->header.family, item->info->name);
    put_format(out, " data-tags=\"%s", advice.kind);
    put_kinds(out, &view->profile->header, item->info, item->site, item->site ? 1 : 0);
    put_format(out, "\"%s><summary>", rank ? "" : " open");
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
    TRY(rank < SITES_WITH_CREATIONS ? put_creations(out, view, item) : NULL);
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
    size_t count = view->count ? MIN_OF(view->count, items.length) : items.length;
    put_string(out, "<section class=\"group\"><h2>Costliest sites");
    if (count < items.length)
        put_format(out, " <span class=\"dim\">the first %zu of %zu</span>", count, items.length);
    put_string(out, "</h2>\n");
    page_open_list(out, "site");
    for (size_t rank = 0; rank < count; rank++)
        TRY(put_cost(out, view, &items.items[rank], rank));
    put_string(out, "</div></section>\n");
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
    TRY(rank_lines(&view->locator, SIZE_MAX, &costs));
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
    page_open_list(out, "method");
    FOR_EACH (method, methods)
        TRY(put_method(out, view, method));
    put_string(out, "</div></section>\n");
    page_close(out);
    return buffer_status(out);
}

struct error *render_profile_html(struct buffer *out, const struct profile *profile)
{
    CLEANUP(view_deinit) struct view view = {.profile = profile};
    TRY(view_open(&view, &(struct search_paths){0}, NULL));
    return render_profile_page(out, &view);
}
