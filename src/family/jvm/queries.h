/* The queries of jdk.vm.ci.meta.ProfilingInfo over a record. */
#pragma once

#include "family/jvm/family.h"

/*
 * A query that returns bool gives false for "unknown". As in HotSpot, a record
 * that is known to be immature gives no counts, probabilities or types until it is set mature.
 */

/* A type profile or a method profile. It borrows from the record. */
struct item_profile {
    uint64_t count;    /* what the items' counts are parts of */
    uint32_t morphism; /* may exceed items.length */
    row_list items;    /* commonest first */
    double not_recorded_probability;
};

double item_profile_probability(const struct item_profile *profile, size_t item);

bool profiling_info_get_code_size(const struct profiling_info *info, uint32_t *size);
bool profiling_info_get_execution_count(const struct profiling_info *info, int32_t bci,
                                        uint64_t *count);
bool profiling_info_get_branch_taken_probability(const struct profiling_info *info, int32_t bci,
                                                 double *probability);

/* Returns the number of arms, 0 for unknown, and stores up to `capacity` probabilities. */
size_t profiling_info_get_switch_probabilities(const struct profiling_info *info, int32_t bci,
                                               double *probabilities, size_t capacity);
bool profiling_info_get_type_profile(const struct profiling_info *info, int32_t bci,
                                     struct item_profile *profile);
bool profiling_info_get_method_profile(const struct profiling_info *info, int32_t bci,
                                       struct item_profile *profile);

/* These three never give TRI_VARIED. */
enum tristate profiling_info_get_exception_seen(const struct profiling_info *info, int32_t bci);
enum tristate profiling_info_get_null_seen(const struct profiling_info *info, int32_t bci);
enum tristate profiling_info_is_mature(const struct profiling_info *info);

void profiling_info_set_mature(struct profiling_info *info);
bool profiling_info_get_deoptimization_count(const struct profiling_info *info, const char *reason,
                                             uint64_t *count);
bool profiling_info_get_compiler_ir_size(const struct profiling_info *info, uint32_t *size);
void profiling_info_set_compiler_ir_size(struct profiling_info *info, uint32_t size);
