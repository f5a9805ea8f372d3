/* Showing one profile to people, with its source lines. */
#pragma once

#include "source/hot_lines.h"

/* Set the first four, zero the rest, and call view_open(). */
struct view {
    const struct profile *profile;
    size_t count;     /* how much of a ranking to show */
    const char *glob; /* the methods to explain */
    bool color;
    bool is_live, is_timed; /* it is a live profile; and one with enough samples to rank by */
    struct arena arena;
    struct locator locator;
    struct buffer text; /* for what is put together and then escaped */
};

MUST_CHECK struct error *view_open(struct view *view, const struct search_paths *paths,
                                   const struct warnings *warnings);
void view_deinit(struct view *view);

typedef struct error *view_renderer(struct buffer *out, struct view *view);

/* --top: totals, and the first of each ranking. */
MUST_CHECK view_renderer render_summary;

/* --explain */
MUST_CHECK view_renderer render_explanation;

/* The overview, the costliest sites, and each method. */
MUST_CHECK view_renderer render_profile_page;

/* --costs, in the format called `name` or implied by `path`. Either may be NULL. */
MUST_CHECK struct error *costs_renderer_choose(const char *name, const char *path,
                                               view_renderer **render);

/* Wording that they share. Names in it are not escaped. */

/* How far the numbers of a live profile hold, in sentences. Nothing for any other. */
void put_live_caveats(struct buffer *out, const struct view *view);

/* "Estimated cost: 91% dispatch, 9% work". Nothing without a cost. */
void put_cost_parts(struct buffer *out, const struct profile *profile);

/* "200,000 objects of Trip a run" */
void put_cost_amount(struct buffer *out, const struct cost_weight *weight, uint64_t count,
                     const char *name, bool is_outside);

/* "21 ms; 12% of the run is in RegExp" */
void put_line_time(struct buffer *out, const struct line_time *time);

/* That, and the amount of the item's trouble, as far as it has them. */
void put_item_amount(struct buffer *out, const struct cost_item *item);

/* Escapes view->text as a line for the terminal, and empties it. `color` may be NULL. */
void view_put_line(struct buffer *out, struct view *view, const char *color);
