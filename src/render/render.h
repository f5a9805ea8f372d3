/* Writing a profile. A new format is one render_ function, and a row in render.c or its family. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Appends to `out`. Fails if the format cannot hold the profile, or memory runs out. */
typedef struct error *profile_renderer(struct buffer *out, const struct profile *profile);

MUST_CHECK profile_renderer render_baseline, render_yaml, render_json, render_profile_html;

/* render_baseline() piece by piece: each record, then the end. */
void put_baseline_block(struct buffer *out, const struct profile_header *header,
                        const struct profiling_info *info);
void put_baseline_end(struct buffer *out, const struct profile_header *header);

struct output_format {
    const char *name;
    const char *extensions[3];
    profile_renderer *render;
};

/*
 * The format called `name`; without a name, the one that `path`'s extension implies; without one
 * of those, the one called `fallback`. `name` and `path` may be NULL.
 */
MUST_CHECK struct error *output_format_choose(const char *name, const char *path,
                                              const char *fallback,
                                              const struct output_format **format);

/* Renders, then output_write(). */
MUST_CHECK struct error *render_to_path(const struct output_format *format,
                                        const struct profile *profile, const char *path);
