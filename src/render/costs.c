/* profdump --costs: where the time goes and what the JIT does badly there, as text, JSON or
 * Markdown. */
#include "render/view.h"

#include "base/escape.h"
#include "base/output.h"
#include "model/describe.h"
#include "render/color.h"
#include "render/emitter.h"
#include "render/markdown.h"

#define NOTHING_FOUND "Nothing was found that the JIT cannot do well."

struct listed {
    struct cost_item item;
    struct source_place source;
};

typedef SPAN(struct listed) cost_list;

static struct error *list_costs(struct view *view, cost_list *list)
{
    CLEANUP(vector_release) cost_ranking items = {0};
    TRY(rank_lines(&view->locator, view->count, &items));
    list->length = items.length;
    TRY_ALLOCATE(list->items = arena_allocate(&view->arena, list->length, sizeof *list->items));
    for (size_t i = 0; i < list->length; i++) {
        const struct cost_item *item = &items.items[i];
        list->items[i].item = *item;
        TRY(locate_cost(&view->locator, item, &list->items[i].source));
    }
    return NULL;
}

static void put_place(struct buffer *out, const struct cost_item *item)
{
    put_string(out, item->info->name);
    if (item->index != WHOLE)
        put_format(out, " #%d", item->index);
}

static void put_basis(struct buffer *out, const struct view *view, cost_list list)
{
    put_live_caveats(out, view);
    if (view->is_live)
        return;
    put_cost_parts(out, view->profile);
    put_string(out, list.length && list.items[0].item.time.is_sampled
                        ? ". The shares below are of sampled time."
                        : ".");
}

/* No line starts with a name, which a CI system could take for a command. */
static void put_text_item(struct buffer *out, struct view *view, const struct listed *listed)
{
    const struct cost_item *item = &listed->item;
    struct buffer *text = &view->text;
    if (listed->source.path)
        put_format(text, "%s%s:%u: ", strchr(": #", *listed->source.path) ? "./" : "",
                   listed->source.path, listed->source.line);
    put_format(text, "%s, ", cost_item_advice(item).title);
    put_percent(text, share_of_fraction(item->impact));
    put_format(text, " of the %s [%s]",
               !view->is_live   ? "run"
               : view->is_timed ? "time"
                                : "counted calls",
               cost_item_advice(item).kind);
    view_put_line(out, view, COLOR_BOLD);
    put_string(text, "  in ");
    put_place(text, item);
    view_put_line(out, view, NULL);
    if (source_quote(&listed->source)) {
        put_format(text, "  %5u | %s", listed->source.line, source_quote(&listed->source));
        view_put_line(out, view, COLOR_DIM);
    }
    if (item->site) {
        put_string(text, "    ");
        put_site_account(text, &view->profile->header, item->info, item->site);
        view_put_line(out, view, NULL);
    }
    put_string(text, "    ");
    put_item_amount(text, item);
    view_put_line(out, view, NULL);
    put_format(out, "  %s\n", cost_item_advice(item).fix);
}

static struct error *render_text(struct buffer *out, struct view *view)
{
    cost_list list;
    TRY(list_costs(view, &list));
    put_basis(out, view, list);
    put_format(out, "\n%s", list.length ? "" : NOTHING_FOUND "\n");
    FOR_EACH (listed, list) {
        put_char(out, '\n');
        put_text_item(out, view, listed);
    }
    return buffer_status(out);
}

static void emit_evidence(struct emitter *emitter, const struct cost_item *item)
{
    const struct line_time *time = &item->time;
    if (time->is_sampled) {
        emit_count(emitter, "microseconds", round_count(time->microseconds));
        emit_text(emitter, "callee", time->callee);
    }
    if (time->is_sampled && item->weight && !item->is_live)
        emit_share(emitter, "estimated_impact", share_of_fraction(item->estimate));
    emit_text(emitter, "key", item->weight ? item->weight->key : time->key);
    emit_text(emitter, "name", item->weight ? item->name : time->callee);
    emit_count(emitter, "count", item->weight ? item->count : round_count(time->microseconds));
    emit_bool(emitter, "outside", time->is_sampled ? time->is_outside : item->is_outside);
}

static void emit_live_evidence(struct emitter *emitter, const struct cost_item *item)
{
    const struct site *site = item->site;
    emit_text(emitter, "tier", method_tier(item->info));
    if (item->info->known & INFO_HAS_DECOMPILES)
        emit_count(emitter, "recompiles", method_recompiles(item->info));
    if (!site || site->kind->rows != ROWS_TYPES)
        return;
    emit_open(emitter, "types", '[');
    FOR_EACH (type, site->rows) {
        emit_open(emitter, NULL, '{');
        emit_text(emitter, "name", type->name);
        emit_share(emitter, "share", site_share(site, type));
        emit_close(emitter, '}');
    }
    emit_close(emitter, ']');
    emit_share(emitter, "other_types", site_share(site, NULL));
}

static struct error *render_json_costs(struct buffer *out, struct view *view)
{
    struct emitter emitter = {.out = out, .json = true};
    cost_list list;
    TRY(list_costs(view, &list));
    emit_open(&emitter, NULL, '{');
    if (view->is_live) {
        emit_word(&emitter, "ranked_by", view->is_timed ? "samples" : "counts");
        put_live_caveats(&view->text, view);
        emit_text(&emitter, "remark", buffer_string(&view->text));
        TRY(buffer_status(&view->text));
    }
    emit_open(&emitter, "costs", '[');
    FOR_EACH (listed, list) {
        const struct cost_item *item = &listed->item;
        emitter.line_break = "\n ";
        emit_open(&emitter, NULL, '{');
        emit_text(&emitter, "method", item->info->name);
        if (item->index != WHOLE)
            emit_integer(&emitter, "index", item->index);
        emit_word(&emitter, "kind", cost_item_advice(item).kind);
        emit_text(&emitter, "op", item->site ? item->site->op : NULL);
        emit_share(&emitter, "impact", share_of_fraction(item->impact));
        emit_text(&emitter, "file", listed->source.path);
        if (listed->source.path || item->time.line)
            emit_count(&emitter, "line", item->time.line ? item->time.line : listed->source.line);
        emit_evidence(&emitter, item);
        if (item->is_live)
            emit_live_evidence(&emitter, item);
        emit_text(&emitter, "title", cost_item_advice(item).title);
        emit_text(&emitter, "fix", cost_item_advice(item).fix);
        emit_close(&emitter, '}');
    }
    put_string(out, "]}\n");
    return buffer_status(out);
}

static struct error *render_markdown(struct buffer *out, struct view *view)
{
    struct buffer *text = &view->text;
    cost_list list;
    TRY(list_costs(view, &list));
    put_string(out, "## JIT profile: costs\n\n");
    put_basis(out, view, list);
    put_format(out, "\n\n%s\n",
               list.length ? "| Share | What | Where | Usual fix |\n|--:|---|---|---|"
                           : NOTHING_FOUND);
    FOR_EACH (listed, list) {
        const struct cost_item *item = &listed->item;
        put_string(out, "| ");
        put_percent(text, share_of_fraction(item->impact));
        flush_escaped(out, text, put_markdown_text);
        put_format(out, " | **%s**, ", cost_item_advice(item).title);
        put_item_amount(text, item);
        flush_escaped(out, text, put_markdown_text);
        put_string(out, " | ");
        if (listed->source.path) {
            put_format(text, "%s:%u", listed->source.path, listed->source.line);
            flush_escaped(out, text, put_markdown_code);
            put_string(out, " in ");
        }
        put_place(text, item);
        if (item->site && item->site->op)
            put_format(text, ", %s", item->site->op);
        flush_escaped(out, text, put_markdown_code);
        put_format(out, " | %s |\n", cost_item_advice(item).fix);
    }
    return buffer_status(out);
}

struct error *costs_renderer_choose(const char *name, const char *path, view_renderer **render)
{
    static const struct {
        const char *name, *extension;
        view_renderer *render;
    } formats[] = {{"text", ".txt", render_text},
                   {"json", ".json", render_json_costs},
                   {"markdown", ".md", render_markdown},
                   {"html", ".html", render_profile_page}};
    *render = name ? NULL : render_text;
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        if (name ? !strcmp(name, formats[i].name)
                 : output_has_extension(path, formats[i].extension))
            *render = formats[i].render;
    }
    return *render ? NULL
                   : error_new("cannot write costs in the format '%s'; choose text, json, markdown "
                               "or html",
                               name);
}
