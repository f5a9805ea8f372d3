/* What made a profile, and what it was able to record. Every stored format keeps this. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* How the VM was compiling. Merging is a bitwise OR. */
enum recording_mode { MODE_UNKNOWN = 0, MODE_LEVEL3 = 1, MODE_TIERED = 2, MODE_MIXED = 3 };

/* By enum recording_mode; ends with NULL. */
extern const char *const recording_mode_names[];

/* Each list is sorted and has no repeats. An empty one means that it is not known. */
struct producer {
    name_list sources;       /* the formats that the runs were read from: "hotspot", "iprof" */
    name_list vms;           /* "OpenJDK 64-Bit Server VM 17.0.15+6" */
    name_list architectures; /* as architecture_name() spells them */
    name_list flags;         /* those of the VM's flags that steer its compiler */
    name_list records;       /* what every run could record: the words below, and sections' tags */
    enum recording_mode mode;
    uint32_t type_width; /* rows that the VM kept per site, the fewest of any run; 0 if unknown */
};

/*
 * Among the sources: the profile is only a part of a run, so a method that it lacks may have run.
 */
#define SOURCE_PARTIAL "partial"

#define RECORDS_ALL_SITES "all_sites"     /* every site with its op, even one that never ran */
#define RECORDS_CHECK_TYPES "check_types" /* types that fail a check, or find its rows full */
#define RECORDS_CLASSES "classes"         /* its cost was counted with the class hierarchy */
#define RECORDS_CONTEXTS "contexts"
#define RECORDS_COUNTS "counts" /* and not only probabilities */
#define RECORDS_DEOPTIMIZATIONS "deoptimizations"
#define RECORDS_TRAPS "traps"

/* The lists of a producer, so that each stored format names them once. */
struct producer_list {
    const char *key;     /* in the schema */
    const char *heading; /* in a baseline */
    size_t offset;
};

enum { PRODUCER_LIST_COUNT = 5 };
extern const struct producer_list producer_lists[PRODUCER_LIST_COUNT];

static inline name_list producer_get(const struct producer *producer,
                                     const struct producer_list *list)
{
    return *(const name_list *)((const char *)producer + list->offset);
}

static inline name_list *producer_member(struct producer *producer,
                                         const struct producer_list *list)
{
    return (name_list *)((char *)producer + list->offset);
}

static inline bool producer_records(const struct producer *producer, const char *what)
{
    return names_contain(producer->records, what);
}

static inline bool producer_is_partial(const struct producer *producer)
{
    return names_contain(producer->sources, SOURCE_PARTIAL);
}

/* Adds a copy of `name` to one of the lists. */
MUST_CHECK struct error *producer_add(struct arena *arena, name_list *list, const char *name);

/* Adds the source format, which may be NULL, and what it records, which ends with NULL.  */
MUST_CHECK struct error *producer_state(struct arena *arena, struct producer *producer,
                                        const char *source, const char *const *records);

/* Adds `part` to `total`, copying names into `arena`. `is_first` if `total` has no run yet. */
MUST_CHECK struct error *producer_combine(struct arena *arena, struct producer *total,
                                          const struct producer *part, bool is_first);

/* Whether the two are known to list sites and count work in different ways. */
bool producers_count_differently(const struct producer *a, const struct producer *b);

/* The major version: the first number of the name's last word, or 0. */
uint64_t vm_release(const char *vm);

/* Whether both name their VMs, and share no major version: 17.0.2 and 17.0.15 are one release. */
bool producers_differ_in_release(const struct producer *a, const struct producer *b);

/* Debian's or Docker's name for a processor architecture: "amd64" for "x86_64". */
const char *architecture_name(const char *name);
