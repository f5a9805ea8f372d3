/* A profile: the records of one or more runs. Starts as {0}, and owns all that it points to. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/family.h"
#include "model/profiling_info.h"

/* How the JVM was compiling. Merging is a bitwise OR. */
enum recording_mode { MODE_UNKNOWN = 0, MODE_LEVEL3 = 1, MODE_TIERED = 2, MODE_MIXED = 3 };

/* By enum recording_mode; ends with NULL. */
extern const char *const recording_mode_names[];

/* What a profile says apart from its records. */
struct profile_header {
    enum family family;
    uint64_t runs; /* at least 1 */
    enum recording_mode mode;
    uint32_t type_width; /* rows that the VM kept per site, the fewest of any run; 0 if unknown */
    bool nameless;       /* an .iprof without name tables: fit to dump, not to merge or compare */

    name_list class_path; /* the recorded JVMs' entries, sorted; never in a baseline */

    /*
     * By name: how often a dump's run made each exception that the VM throws itself, if that was
     * often.
     */
    row_list thrown;

    /* From an .iprof, each sorted by name. */
    row_list monitors;
    name_list known_types, known_methods; /* its whole tables, which list more than ever ran */
};

struct profile {
    struct arena arena;
    struct profile_header header;
    VECTOR(struct profiling_info) methods;
};

void profile_deinit(struct profile *profile);

/* Into profiling_info_compare() order. */
void profile_sort(struct profile *profile);

/* The records in that order, as an array for memory_free(). NULL when memory runs out. */
MUST_CHECK const struct profiling_info **profile_sorted_view(const struct profile *profile);

/* Sorts the names, and drops those that repeat. */
void names_sort_unique(name_list *names);

bool profile_has_data(const struct profile *profile);

/* The sum of profiling_info_work(). */
uint64_t profile_work(const struct profile *profile);

/* An error that names both files, unless the profiles can be merged or compared (the `verb`). */
MUST_CHECK struct error *profile_check_compatible(const struct profile_header *a,
                                                  const char *a_name,
                                                  const struct profile_header *b,
                                                  const char *b_name, const char *verb);
