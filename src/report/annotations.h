/* GitHub Actions workflow commands, which annotate lines. */
#pragma once

#include "diff/diff.h"

enum annotation_level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE, LEVEL_COUNT };

struct annotation {
    enum annotation_level level;
    double weight; /* how much it matters */
    const char *command;
};

/* Starts as {0}. */
struct annotations {
    struct arena arena;
    VECTOR(struct annotation) list;
};

void annotations_deinit(struct annotations *annotations);

/* `place` may be NULL. */
MUST_CHECK struct error *annotate(struct annotations *annotations, enum annotation_level level,
                                  double weight, const struct source_place *place,
                                  const char *title, const char *message);

/* Adds one for each finding and each remark. */
MUST_CHECK struct error *annotate_diff(struct annotations *annotations, const struct diff *diff);

/*
 * GitHub shows ten of a level for each step. Writes the ten that matter most, and counts the rest.
 */
MUST_CHECK struct error *put_annotations(struct buffer *out, const struct annotations *annotations);
