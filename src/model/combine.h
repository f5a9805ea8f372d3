/*
 * Adding records of one method together. Every operation is commutative and associative, and a
 * weight W gives what W copies would. The results borrow names from the parts.
 */
#pragma once

#include "model/profile.h"

struct weighted_info {
    const struct profiling_info *info;
    uint64_t weight;
};

/* Bits that the functions below add to `*notes`, for the caller to report. */
enum {
    COMBINE_SATURATED = 1 << 0,
    COMBINE_CODE_DIFFERS = 1 << 1, /* sites or contexts disagreed, and both forms were kept */
};

/* `parts` are equal by profiling_info_compare(). Allocates in `arena`. */
MUST_CHECK struct error *combine_infos(struct arena *arena, const struct profile_header *header,
                                       const struct weighted_info *parts, size_t count,
                                       struct profiling_info *result, unsigned *notes);

/*
 * Drops what can be derived from a valid record that is already a sum, as combine_infos() would if
 * the record were its only part. Its contexts and sections are left as they are.
 */
MUST_CHECK struct error *combine_settle(struct arena *arena, const struct profile_header *header,
                                        struct profiling_info *sum);

/* Adds `part` to `total`, which starts as {0}. It copies what it needs into `arena`. */
MUST_CHECK struct error *combine_headers(struct arena *arena, struct profile_header *total,
                                         const struct profile_header *part, uint64_t weight,
                                         unsigned *notes);

/* Sorts the records, and adds up those that are one method with the same code. */
MUST_CHECK struct error *combine_equal_records(struct profile *profile, unsigned *notes);

/* Appends `part`'s records and header to `total`, which may be {0}, and leaves `part` as {0}. */
MUST_CHECK struct error *combine_append(struct profile *total, struct profile *part);

/* Makes the profile one run, without spread: for parts of a run, such as the JVMs of one build. */
void combine_as_one_run(struct profile *profile);

/* For counts that say only whether something happened. */
void count_each_once(row_list rows);

/* Sorts contexts, and adds up the equal ones. */
MUST_CHECK struct error *combine_equal_contexts(struct arena *arena, context_list *contexts,
                                                unsigned *notes);
