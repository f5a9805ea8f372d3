#include "render/view.h"

#include "base/escape.h"
#include "model/describe.h"
#include "model/time_shares.h"
#include "render/color.h"

struct error *view_open(struct view *view, const struct search_paths *paths,
                        const struct warnings *warnings)
{
    CLEANUP(time_shares_deinit) struct time_shares shares = {0};
    view->is_live = profile_is_live(&view->profile->header);
    TRY(view->is_live ? time_shares_init(&shares, &view->profile->header) : NULL);
    view->is_timed = has_time_shares(&shares);
    return locator_init(&view->locator, view->profile, paths, &view->arena, warnings);
}

void view_deinit(struct view *view)
{
    locator_deinit(&view->locator);
    buffer_deinit(&view->text);
    arena_deinit(&view->arena);
}

void put_live_caveats(struct buffer *out, const struct view *view)
{
    const struct profile_header *header = &view->profile->header;
    uint64_t sampled =
        sections_total(sections_tagged(header->sections, SECTION_SAMPLING), KEY_RUNS);
    if (!view->is_live)
        return;
    put_string(out, "Read from a running VM: counts, and the shares of types and branches, are "
                    "those of the warm-up. ");
    if (!view->is_timed) {
        put_format(out, "It has %s samples of time, so those counts rank it, and may mislead.",
                   sampled ? "too few" : "no");
        return;
    }
    put_string(out, "It is ranked by sampled time");
    if (sampled < header->runs) {
        put_string(out, ", from ");
        put_grouped(out, sampled);
        put_string(out, " of its ");
        put_counted(out, header->runs, "read");
    }
    put_char(out, '.');
}

void put_cost_parts(struct buffer *out, const struct profile *profile)
{
    struct cost cost = cost_of_profile(profile);
    const char *lead = "Estimated cost: ";
    if (!profile_has_cost(&profile->header))
        return;
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        if (cost.parts[part] <= 0)
            continue;
        put_string(out, lead);
        put_percent(out, share_of_fraction(cost.parts[part] / cost_total(&cost)));
        put_format(out, " %s", cost_part_names[part]);
        lead = ", ";
    }
}

void put_cost_amount(struct buffer *out, const struct cost_weight *weight, uint64_t count,
                     const char *name, bool is_outside)
{
    put_string(out, is_outside ? "about " : ""); /* it is a share of what all callers cause */
    put_counted(out, count, weight->noun);
    if (name)
        put_format(out, " of %s", name);
    put_string(out, is_outside ? " a run, in code that is left out" : " a run");
}

void put_line_time(struct buffer *out, const struct line_time *time)
{
    bool is_running = !strcmp(time->key, KEY_RUNNING);
    put_format(out, "%.*f ms a run", time->microseconds < 10000, time->microseconds / 1000);
    if (is_running && !time->callee)
        return;
    put_string(out, ", with ");
    put_percent(out, share_of_fraction(time->share));
    put_string(out, " of the run");
    if (!is_running)
        put_string(out, strcmp(time->key, KEY_LOCK) ? " in the collector" : " blocked on a lock");
    if (time->callee)
        put_format(out, " in %s", time->callee);
}

static void put_live_amount(struct buffer *out, const struct cost_item *item)
{
    const struct line_time *time = &item->time;
    if (time->is_sampled && time->microseconds > 0)
        put_format(out, "%.*f ms %s; ", time->microseconds < 10000, time->microseconds / 1000,
                   time->line ? "on this line" : "in its method, on no known line");
    else if (time->is_sampled)
        put_string(out, "no sample on this line; ");
    if (item->weight->part == COST_DEOPTIMIZATION && item->info->deoptimizations.length) {
        put_string(out, "the method's traps: ");
        put_reason_names(out, item->info->deoptimizations);
    } else if (item->weight->part == COST_DEOPTIMIZATION) {
        put_string(out, "its compiled code keeps being thrown away");
    } else {
        put_counted(out, item->count, "call");
        put_string(out, " in the warm-up");
    }
    put_compiled_state(out, "; ", item->info);
}

void put_item_amount(struct buffer *out, const struct cost_item *item)
{
    if (item->is_live) {
        put_live_amount(out, item);
        return;
    }
    if (item->time.is_sampled)
        put_line_time(out, &item->time);
    if (!item->weight)
        return;
    put_string(out, item->time.is_sampled ? "; " : "");
    put_cost_amount(out, item->weight, item->count, item->name, item->is_outside);
    if (item->index == WHOLE && !item->is_outside && item->info->known & INFO_HAS_CODE_SIZE) {
        put_string(out, "; its code has ");
        put_counted(out, item->info->code_size, "byte");
    }
}

void view_put_line(struct buffer *out, struct view *view, const char *color)
{
    put_color(out, view->color && color, color);
    flush_escaped(out, &view->text, put_escaped);
    put_color(out, view->color && color, COLOR_RESET);
    put_char(out, '\n');
}
