/*
 * A family is the profiles of one kind of VM. All that only it knows stands in its folder under
 * src/family, and the rest of the code reaches that through the two tables below.
 */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

struct builder;
struct combiner;
struct comparison;
struct cost_weight;
struct family;
struct judge;
struct profile;
struct profile_header;
struct profiling_info;
struct site;
struct site_sum;

/* What a site's rows are. */
enum row_meaning {
    ROWS_NONE,
    ROWS_TYPES, /* observed, commonest first, with distinct names */
    ROWS_ARMS,  /* part of the code, in its order; their names are all NULL or all labels */
};

/* What one kind of site holds and does. */
struct site_kind {
    const char *name;    /* in the schema */
    const char *heading; /* in a baseline */
    const char *label;   /* in a sentence: "Elem" */
    unsigned fields;     /* the SITE_HAS_ bits that apply */
    enum row_meaning rows;
    bool in_code;       /* `index` is an offset in the method's code, and not a slot of this kind */
    bool is_single;     /* a method has one, so it is the same site whatever its index */
    bool is_plain;      /* it only gives a cost or a lead its line, so views do not list it */
    bool is_incidental; /* listed only once something has happened there, so no part of the code */

    /* Puts the site's lists in order. Returns what cannot be true of it, or NULL. */
    const char *(*validate)(const struct profile_header *header, const struct profiling_info *info,
                            struct site *site);
    /* Adds up what the field table's rules do not. False when memory runs out. */
    bool (*combine)(struct combiner *combiner, struct site_sum *sum);
    /*
     * Does in place what `combine` would if the site were its only part, and no other site had its
     * index. It only saves time, and may be NULL.
     */
    void (*settle)(const struct profiling_info *info, struct site *site);
    /* What the site saw over `runs` runs, in a line for people. Names in it are not escaped. */
    void (*describe)(struct buffer *out, const struct family *family, const struct site *site,
                     uint64_t runs);
    /* Proposes claims on a site that both sides of a diff have; see findings/decide.h. May be NULL.
     */
    struct error *(*judge)(struct comparison *comparison);
};

/* A family's part of baseline text. */
struct baseline_syntax {
    /* All that follows "#INDEX: ": the entry's line, and any lines beneath it. */
    void (*put_site)(struct buffer *out, const struct family *family, const struct site *site);
    /* Reads the rest of the entry's line. The site has its kind and index. */
    struct error *(*read_entry)(struct builder *builder, struct slice text, struct site *site);
    /* Reads one line beneath it. May be NULL. */
    struct error *(*read_detail)(struct builder *builder, struct slice text, struct site *site);
    /* Called with the block's sites in builder->sites. `end` is its end. May be NULL. */
    struct error *(*finish_block)(struct builder *builder, const char *end);

    /*
     * Set for the one family whose baselines are an engine's own output. That has no last line, so
     * any baseline without one is of this family. True for a line to be skipped.
     */
    bool (*is_engine_noise)(struct slice line);
};

/* A method's name in the three levels of a treemap. The first two may be empty. */
struct name_levels {
    struct slice package, owner, member;
};

/* What a suite may expect of a site. */
enum site_property { IS_MONOMORPHIC, IS_BIMORPHIC, IS_INLINED };
enum property_answer { PROPERTY_DOES_NOT_APPLY, PROPERTY_FAILS, PROPERTY_HOLDS };

/* A member is required unless it says that it may be NULL. */
struct family {
    const char *name;                   /* stored in files */
    SPAN(const struct site_kind) kinds; /* stored by position: add, never reorder */
    bool types_follow_release; /* its types and deoptimizations differ between releases of the VM */
    bool has_counts;           /* so a run can be too short to judge */
    bool names_repeat; /* records of one name are different methods, told apart by `occurrence` */

    /* Fills in what may be left out. Returns what cannot be true of the record, or NULL. */
    const char *(*validate)(const struct profile_header *header, struct profiling_info *info);
    /* Finishes the sum of a method's records. May be NULL. */
    void (*combine)(struct profiling_info *sum);
    /* Its rules, and its part in each stage of a diff; see findings/judge.h. */
    const struct judge *judge;
    /* Sets the producer of a stored profile that states none, as no file of version 1 does. */
    struct error *(*assume_producer)(struct profile *profile);

    /* The name as short as it can be for people. */
    struct slice (*brief_name)(const char *name);
    /* May be NULL. */
    struct name_levels (*name_levels)(const char *name);
    /* Whether the method only serves the profiler, so that rankings leave it out. May be NULL. */
    bool (*is_profiler)(const char *name);
    /*
     * Whether one name may stand for many bodies, so that differing code is no news. May be NULL.
     */
    bool (*name_is_generated)(const char *name);
    /* Whether a compiler or the VM wrote the method, so that it has no line to show. May be NULL.
     */
    bool (*is_generated)(const struct profiling_info *info);

    /* Whether collections call it to search or sort, so that it drives no workload. May be NULL. */
    bool (*name_is_comparison)(const char *name);
    /*
     * For a dynamic call, 1 if it has one target, 2 if the compiler tests for it, and 3 or more if
     * it uses a table; without a stored dispatch, the types seen. 0 for any other site. May be
     * NULL.
     */
    uint32_t (*call_morphism)(const struct profile_header *header,
                              const struct profiling_info *info, const struct site *site);
    /* What those sites are called, and then each of 1 to 3. May be NULL, for virtual calls. */
    const char *const *dispatch_words;
    /* What the compiler does at the site, in words, if the profile has that. May be NULL. */
    void (*put_decision)(struct buffer *out, const struct profile_header *header,
                         const struct profiling_info *info, const struct site *site);
    /* May be NULL. */
    enum property_answer (*has_property)(const struct profile_header *header,
                                         const struct profiling_info *info, const struct site *site,
                                         enum site_property property);
    /* Whether the method is the VM's own library's, which no user edits. May be NULL. */
    bool (*is_platform)(const char *name);
    bool (*is_polymorphic)(const struct site *site);

    /* A site's `label` in the schema, which is a name for its `value`. Both may be NULL. */
    void (*put_label)(struct buffer *out, const struct family *family, const struct site *site);
    struct error *(*read_label)(const struct family *family, const char *label, struct site *site);

    /* The second prices what version 1 of the estimate counted, for a diff with that version. */
    SPAN(const struct cost_weight) weights, first_weights; /* empty if it has no estimate of cost */
    /* For a live profile: the weight's key for a table call, or with NULL a trap. May be NULL. */
    const char *(*live_cost_key)(const struct site *call);
    const char *array_bytes_key; /* of the weight for a byte of a long array; may be NULL */
    const struct baseline_syntax *baseline;
    const struct input_format *const *inputs; /* its producers' formats; ends with NULL */
    const struct output_format *outputs;      /* may be NULL; ends with {0} */
    const struct line_finder *line_finder;    /* may be NULL */
    const struct recorder *recorder;          /* may be NULL */
};

/* The rows of src/family/table.c; ends with NULL. */
extern const struct family *const families[];

/* These give NULL if there is none. */
const struct family *family_named(struct slice name);
const struct site_kind *site_kind_named(const struct family *family, struct slice name);

static inline bool family_has_kind(const struct family *family, const struct site_kind *kind)
{
    return (uintptr_t)kind - (uintptr_t)family->kinds.items < family->kinds.length * sizeof *kind;
}
