/* The parts of the HTML pages: one file each, with nothing loaded from elsewhere. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Up to and including the heading. */
void page_open(struct buffer *out, const char *title);
void page_close(struct buffer *out);

/*
 * The search box, and filters for the data-kind and data-severity of each element of class "item".
 */
void page_put_controls(struct buffer *out);

/* A name as text: control characters are shown, and markup is escaped. */
void page_put_name(struct buffer *out, const char *name);

/* A bar that is `share` long, with that share written beside it. */
void page_put_bar(struct buffer *out, const char *css_class, uint32_t share);

/* The picture of where the work is. `before` may be NULL. */
MUST_CHECK struct error *page_put_overview(struct buffer *out, const struct profile *before,
                                           const struct profile *profile);

/* The colour of calls with that family.call_morphism(). */
const char *page_morphism_class(uint32_t morphism);
