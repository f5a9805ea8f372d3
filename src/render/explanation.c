/*
 * profdump --explain: a method's source with what the VM saw, its callers, and its types' origins.
 */
#include "render/view.h"

#include "model/describe.h"
#include "model/selection.h"
#include "render/color.h"
#include "source/leads.h"

enum { MOST_CALLERS = 20, LONGEST_GAP = 6, COUNT_WIDTH = 14 };

static const double least_share_of_time = 0.005;

/* A site, an entry of the cost, or sampled time, on its line. The line is 0 if it is unknown. */
struct remark {
    uint32_t line;
    int32_t index;
    const struct site *site;
    const struct section_entry *entry;
    const struct cost_item *timed;
};

struct explainer {
    struct buffer *out;
    struct view *view;
    const struct profiling_info *info;
    cost_ranking timed; /* of the whole profile */
    struct method_lines lines;
    VECTOR(struct remark) remarks;
    lead_list leads;
    struct name_table types;
};

static void explainer_deinit(struct explainer *explainer)
{
    vector_release(&explainer->remarks);
    vector_release(&explainer->leads);
    name_table_deinit(&explainer->types);
}

static double share_of_time(cost_ranking timed, const struct profiling_info *info)
{
    double share = 0;
    FOR_EACH (item, timed)
        share += item->info == info ? item->impact : 0;
    return share;
}

static void put_heading(struct explainer *explainer, const struct source_place *place)
{
    struct view *view = explainer->view;
    const struct profiling_info *info = explainer->info;
    struct cost own = {0}, all = cost_of_profile(view->profile);
    uint64_t runs = view->profile->header.runs;
    put_format(&view->text, "Method %s", info->name);
    put_place_after(&view->text, place);
    view_put_line(explainer->out, view, COLOR_BOLD);
    if (!(info->known & INFO_HAS_INVOCATIONS))
        return;
    put_string(&view->text, "  ");
    put_counted(&view->text, info->invocations / runs, "call");
    if (info->backedges) {
        put_string(&view->text, " and ");
        put_counted(&view->text, info->backedges / runs, "loop turn");
    }
    put_string(&view->text, view->is_live ? " in the warm-up" : " a run");
    put_compiled_state(&view->text, "; ", info);
    if (explainer->timed.length) {
        put_string(&view->text, "; ");
        put_percent(&view->text, share_of_fraction(share_of_time(explainer->timed, info)));
        put_string(&view->text, " of the time");
    }
    cost_add_method(&own, view->profile->header.family, info, 1 / (double)runs);
    if (cost_total(&all) > 0) {
        put_string(&view->text, "; ");
        put_percent(&view->text, share_of_fraction(cost_total(&own) / cost_total(&all)));
        put_string(&view->text, " of the estimated cost");
    }
    if (view->is_live && info->deoptimizations.length) {
        put_string(&view->text, "; traps: ");
        put_reason_names(&view->text, info->deoptimizations);
    }
    view_put_line(explainer->out, view, NULL);
}

static int compare_remarks(const void *a_pointer, const void *b_pointer)
{
    const struct remark *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->line, b->line);
    order = order ? order : COMPARE(a->index, b->index);
    order = order ? order : COMPARE((uintptr_t)a->entry, (uintptr_t)b->entry);
    return order ? order : COMPARE((uintptr_t)a->site, (uintptr_t)b->site);
}

/* A line that has code but nothing to say gets a remark without a site or an entry. */
static struct error *list_remarks(struct explainer *explainer)
{
    const struct profiling_info *info = explainer->info;
    line_table starts = explainer->lines.starts;
    FOR_EACH (start, starts)
        TRY_ALLOCATE(VECTOR_PUSH(&explainer->remarks, (struct remark){.line = start->line}));
    FOR_EACH (site, info->sites)
        TRY_ALLOCATE(VECTOR_PUSH(&explainer->remarks, (struct remark){line_at(starts, site->index),
                                                                      site->index, .site = site}));
    FOR_EACH (entry, info->sections) {
        const struct cost_weight *weight =
            cost_weight_of(explainer->view->profile->header.family, entry->key);
        bool is_cost = !strcmp(entry->tag, SECTION_COST) || !strcmp(entry->tag, SECTION_OUTSIDE);
        if (is_cost && weight && weight->advice &&
            entry->count >= explainer->view->profile->header.runs)
            TRY_ALLOCATE(
                VECTOR_PUSH(&explainer->remarks, (struct remark){line_at(starts, entry->index),
                                                                 entry->index, .entry = entry}));
    }
    FOR_EACH (item, explainer->timed)
        TRY_ALLOCATE(item->info != info || item->impact < least_share_of_time ||
                     VECTOR_PUSH(&explainer->remarks,
                                 (struct remark){item->time.line, WHOLE, .timed = item}));
    SORT(explainer->remarks, compare_remarks);
    return NULL;
}

static struct error *put_source_line(struct explainer *explainer, uint32_t line,
                                     const struct site *busiest, bool has_time)
{
    struct view *view = explainer->view;
    struct source_place place;
    TRY(locator_quote(&view->locator, explainer->lines.file, line, &place));
    if (!place.excerpt.length && !busiest && !has_time)
        return NULL;
    if (busiest)
        put_grouped(&view->text, busiest->count / view->profile->header.runs);
    put_format(explainer->out, "%*s", COUNT_WIDTH, buffer_string(&view->text));
    view->text.length = 0;
    put_format(&view->text, " %5u | %s", line,
               place.excerpt.length ? place.excerpt.items[line - place.excerpt_line] : "");
    view_put_line(explainer->out, view, NULL);
    return NULL;
}

static void put_time(struct buffer *out, const struct cost_item *timed)
{
    put_percent(out, share_of_fraction(timed->impact));
    put_string(out, " of the time: ");
    put_line_time(out, &timed->time);
}

static void put_remark(struct explainer *explainer, const struct remark *remark)
{
    struct view *view = explainer->view;
    const struct profile_header *header = &view->profile->header;
    const struct site *site = remark->site;
    if (!remark->entry && !remark->timed && !(site && site_is_worth_showing(site)))
        return;
    put_format(&view->text, "%*s", remark->line ? COUNT_WIDTH + 7 : 4, "");
    put_string(&view->text, remark->line ? "^ " : "");
    if (remark->index != WHOLE)
        put_format(&view->text, "#%d ", remark->index);
    if (site)
        put_site_account(&view->text, header, explainer->info, site);
    else if (remark->timed)
        put_time(&view->text, remark->timed);
    else
        put_cost_amount(&view->text, cost_weight_of(header->family, remark->entry->key),
                        remark->entry->count / header->runs, remark->entry->name,
                        !strcmp(remark->entry->tag, SECTION_OUTSIDE));
    view_put_line(explainer->out, view, site ? COLOR_CYAN : COLOR_YELLOW);
}

/* The line above the first is shown too, since it usually declares the method. */
static struct error *put_source(struct explainer *explainer)
{
    const struct remark *next = explainer->remarks.items, *end = next + explainer->remarks.length;
    uint32_t shown = 0;
    while (next < end) {
        const struct remark *first = next;
        const struct site *busiest = NULL;
        bool has_time = false;
        for (; next < end && next->line == first->line; next++) {
            has_time |= next->timed && next->line;
            if (next->site && next->site->known & SITE_HAS_COUNT &&
                (!busiest || next->site->count > busiest->count))
                busiest = next->site;
        }
        bool skips = !shown || first->line - shown > LONGEST_GAP;
        if (shown && skips)
            put_format(explainer->out, "%*s\n", COUNT_WIDTH + 6, "...");
        for (uint32_t line = skips ? MAX_OF(first->line, 2) - 1 : shown + 1; line <= first->line;
             line++)
            TRY(put_source_line(explainer, line, line == first->line ? busiest : NULL,
                                line == first->line && has_time));
        shown = first->line;
        for (; first < next; first++)
            put_remark(explainer, first);
    }
    return NULL;
}

static void put_leads(struct explainer *explainer, const char *heading)
{
    struct view *view = explainer->view;
    if (explainer->leads.length)
        put_format(explainer->out, "\n  %s\n", heading);
    FOR_EACH (lead, explainer->leads) {
        put_string(&view->text, "    ");
        put_lead(&view->text, view->profile->header.family, lead);
        view_put_line(explainer->out, view, NULL);
        if (!source_quote(&lead->place))
            continue;
        put_format(&view->text, "    %5u | %s", lead->place.line, source_quote(&lead->place));
        view_put_line(explainer->out, view, COLOR_DIM);
    }
    explainer->leads.length = 0;
}

static struct error *list_creations(struct explainer *explainer, const struct site *site)
{
    FOR_EACH (type, site->rows) {
        if (site->kind->rows != ROWS_TYPES || !type->name)
            continue;
        struct name_entry *seen =
            name_table_add(&explainer->types, NULL, type->name, strlen(type->name));
        TRY_ALLOCATE(seen);
        if (!seen->number++)
            TRY(add_creations(&explainer->view->locator, type->name, explainer->info,
                              &explainer->leads));
    }
    return NULL;
}

static struct error *explain_method(struct buffer *out, struct view *view,
                                    const struct profiling_info *info, cost_ranking timed)
{
    CLEANUP(explainer_deinit) struct explainer explainer = {out, view, info, .timed = timed};
    struct source_place place;
    section_list callers;
    TRY(locator_map(&view->locator, info, &explainer.lines));
    TRY(locator_find(&view->locator, info, WHOLE, &place));
    put_heading(&explainer, &place);
    TRY(list_remarks(&explainer));
    put_string(out, explainer.remarks.length ? "\n" : "");
    TRY(explainer.remarks.length ? put_source(&explainer) : NULL);
    TRY_ALLOCATE(
        ARENA_COPY_LIST(&view->arena, &callers, sections_tagged(info->sections, SECTION_CALLERS)));
    TRY(add_callers(&view->locator, callers, MOST_CALLERS, &explainer.leads));
    put_leads(&explainer, "Callers");
    FOR_EACH (site, info->sites)
        TRY(list_creations(&explainer, site));
    put_leads(&explainer, "Types");
    return NULL;
}

/* People type "Shop.price" for "pkg.Shop.price(int)int". */
static bool is_wanted(const struct view *view, const char *name)
{
    struct slice brief = view->profile->header.family->brief_name(name);
    return glob_matches(view->glob, name) || slice_equals(brief, view->glob) ||
           (brief.start >= name && slice_equals((struct slice){name, brief.end}, view->glob));
}

static int compare_dearest_first(const void *a_pointer, const void *b_pointer)
{
    const struct cost_item *a = a_pointer, *b = b_pointer;
    return a->impact != b->impact ? COMPARE(b->impact, a->impact) : COMPARE(a->info, b->info);
}

struct error *render_explanation(struct buffer *out, struct view *view)
{
    CLEANUP(vector_release) cost_ranking timed = {0};
    CLEANUP(vector_release) cost_ranking methods = {0};
    TRY(list_sampled_lines(&view->locator, &timed));
    FOR_EACH (info, view->profile->methods)
        TRY_ALLOCATE(
            !is_wanted(view, info->name) ||
            VECTOR_PUSH(&methods, (struct cost_item){info, .impact = share_of_time(timed, info)}));
    SORT(methods, compare_dearest_first);
    put_live_caveats(out, view);
    put_string(out, view->is_live ? "\n\n" : "");
    FOR_EACH (method, methods) {
        put_string(out, method > methods.items ? "\n" : "");
        TRY(explain_method(out, view, method->info, timed));
    }
    if (!methods.length)
        return error_new(
            "no method matches '%s'; a glob must match the whole name, as in '*.price*', "
            "and a method that ran rarely is in no profile",
            view->glob);
    return buffer_status(out);
}
