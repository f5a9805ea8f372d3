/* What the text loaders share while they fill a profile: names, lists in progress, and checks. */
#pragma once

#include "base/input.h"
#include "base/name_table.h"
#include "model/profile.h"

/* Set `input` and `profile`, and zero the rest. */
struct builder {
    struct input *input;
    struct profile *profile;
    struct buffer name; /* the name being spelled */
    struct name_table names;
    VECTOR(struct site) sites;            /* of the record being read */
    VECTOR(struct row) rows;              /* of the list being read */
    const struct warnings *warnings;      /* may be NULL */
    VECTOR(struct section_entry) entries; /* of the sections being read */
    bool warned;                          /* for a warning that is given once a file */
};

void builder_deinit(struct builder *builder);

/* Gives the profile's one copy of builder->name, and empties that. */
MUST_CHECK struct error *builder_take_name(struct builder *builder, const char *place,
                                           const char **name);

/* The same for text with \uXXXX escapes that stands in the input. */
MUST_CHECK struct error *builder_unescape(struct builder *builder, struct slice text,
                                          const char **name);

/* Moves builder->rows to the profile. */
MUST_CHECK struct error *builder_take_rows(struct builder *builder, row_list *rows);

/* Moves builder->entries to the profile. */
MUST_CHECK struct error *builder_take_sections(struct builder *builder, section_list *sections);

/* Moves builder->sites to the profile. */
MUST_CHECK struct error *builder_take_sites(struct builder *builder, struct profiling_info *info);

/*
 * Where names may repeat, gives records their occurrence numbers. In the other families, a record
 * that repeats an earlier one is a fault: its position goes to `repeat`, which is else SIZE_MAX.
 */
MUST_CHECK struct error *number_or_find_repeats(struct profile *profile, size_t *repeat);
