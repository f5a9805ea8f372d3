/* The parts of the HTML pages: one file each, with nothing loaded from elsewhere. */
#pragma once

#include "base/buffer.h"
#include "source/locate.h"

/* Up to and including the heading. `subject` names the inputs, and may be empty. */
void page_open(struct buffer *out, const char *title, const char *subject);
void page_close(struct buffer *out);

/* The search box and the filters. They work on the items of each list. */
void page_put_controls(struct buffer *out);

/*
 * Opens a div whose children are of class "item", and are counted by `noun`. An item may have
 * data-tags of the form "kind:severity", and may hold a list of its own.
 */
void page_open_list(struct buffer *out, const char *noun);

/* The attributes that place an item on the map, so that zooming narrows its list. */
void page_put_levels(struct buffer *out, const struct family *family, const char *name);

/* A name as text: control characters are shown, and markup is escaped. */
void page_put_name(struct buffer *out, const char *name);
void page_put_code(struct buffer *out, const char *name);

/* An element's id. It depends on what the element is about, so that links outlast a new page. */
struct page_id {
    char text[24];
};

struct page_id page_id_of(char letter, const char *name, uint64_t detail);

/* The link by which people pass the element on. */
void page_put_link(struct buffer *out, struct page_id id);

void page_put_percent(struct buffer *out, uint32_t share);

/* A bar that is `share` long, with that share written beside it. */
void page_put_bar(struct buffer *out, uint32_t share);

/* "path:line", and the excerpt with that line marked. Nothing if the place is unknown. */
void page_put_place(struct buffer *out, const struct source_place *place);
void page_put_excerpt(struct buffer *out, const struct source_place *place);

/*
 * For the card that leads a page, which must fit the first screen of a phone: a link to
 * the element, and the line alone. `name` stands in for a place that is unknown.
 */
#define PAGE_LEAD "<div class=\"first\">"
void page_put_lead_line(struct buffer *out, struct page_id id, const char *name,
                        struct source_place place);

/*
 * A treemap by package, class and method, which the page's script draws. A cell's `tint` is the
 * part of its `size` that the JIT cannot do well, or if the map `shows_change`, how much it rose. A
 * method's cell opens the item of the same levels that has the largest data-weight.
 */
void page_open_map(struct buffer *out, const char *measure, bool shows_change, bool has_tint);
void page_put_cell(struct buffer *out, const struct family *family, const char *name, double size,
                   double tint);
void page_close_map(struct buffer *out);
