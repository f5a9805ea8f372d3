/* A profile: the records of one or more runs. Starts as {0}, and owns all that it points to. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/family.h"
#include "model/names.h"
#include "model/producer.h"
#include "model/profiling_info.h"

/* What a profile says apart from its records. */
struct profile_header {
    const struct family *family;
    uint64_t runs; /* at least 1 */
    struct producer producer;
    bool nameless; /* an .iprof without name tables: fit to dump, not to merge or compare */

    name_list class_path; /* where the recorded VMs found their code, sorted; never in a baseline */

    /* By name: how often the VM threw each of its own exceptions, where that was often. */
    row_list thrown;

    /* From an .iprof, each sorted by name. */
    row_list monitors;
    name_list known_types, known_methods; /* its whole tables, which list more than ever ran */

    section_list sections; /* of the whole profile */
};

struct profile {
    struct arena arena;
    struct profile_header header;
    VECTOR(struct profiling_info) methods;
    /* Set by a loader whose file has a whole VM in it, until selection_apply(). May be NULL. */
    bool (*is_left_out_unless_included)(const char *name);
    bool is_baseline_text; /* it was loaded from that format */
    name_list origin;      /* the files or the command that it came from, to show; never stored */
    name_list loaded; /* the files that a recording took code from, as real paths; never stored */
};

void profile_deinit(struct profile *profile);

/* Into profiling_info_compare() order. */
void profile_sort(struct profile *profile);

/* The records in that order, as an array for memory_free(). NULL when memory runs out. */
MUST_CHECK const struct profiling_info **profile_sorted_view(const struct profile *profile);

/* The first record of that name, or NULL. It looks at each in turn. */
const struct profiling_info *profile_find(const struct profile *profile, const char *name);

bool profile_has_data(const struct profile *profile);

/* The sum of profiling_info_work(). */
uint64_t profile_work(const struct profile *profile);

/* An error that names both files, unless the profiles can be merged or compared (the `verb`). */
MUST_CHECK struct error *profile_check_compatible(const struct profile_header *a,
                                                  const char *a_name,
                                                  const struct profile_header *b,
                                                  const char *b_name, const char *verb);

/* An error that names the file if its methods have no names, so that it is no use to `verb` it. */
MUST_CHECK struct error *profile_check_named(const struct profile_header *header, const char *name,
                                             const char *verb);
