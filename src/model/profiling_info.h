/* One method's record, and the queries of jdk.vm.ci.meta.ProfilingInfo over it. */
#pragma once

#include "model/context.h"
#include "model/site.h"

/* Bits of profiling_info.known; stored in .profb files. */
enum {
    INFO_HAS_INVOCATIONS = 1 << 0,
    INFO_HAS_BACKEDGES = 1 << 1,
    INFO_HAS_CODE_SIZE = 1 << 2,
    INFO_HAS_CODE_HASH = 1 << 3,
    INFO_HAS_DECOMPILES = 1 << 4,
    INFO_HAS_WORK_RANGE = 1 << 5,
    INFO_HAS_DEOPTIMIZATIONS = 1 << 6, /* then a reason that is not listed has count 0 */
    INFO_HAS_IR_SIZE = 1 << 7,
};

struct count_range {
    uint64_t low, high;
};

typedef SPAN(struct site) site_list;

struct profiling_info {
    const char *name;
    uint32_t occurrence; /* tells ChakraCore blocks of one title apart, from 0 */
    uint32_t known;
    uint64_t runs; /* of the profile's runs, those that had this method; 0 for ChakraCore */
    uint64_t invocations, backedges, decompiles;
    struct count_range work_range; /* read it with profiling_info_work_range() */
    uint32_t code_size, ir_size;
    uint32_t code_hash; /* equal for equal code, whichever run or VM it comes from */

    uint8_t mature, statically_bound; /* enum tristate, but never TRI_VARIED */
    uint8_t exception_seen;           /* TRI_FALSE if exceptions were recorded; sites override it */
    bool wrapped;                     /* a counter stuck, so site counts may have wrapped */
    bool probabilities_only;          /* taken, arms and types were derived from probabilities */

    /* By name: JVMCI's reasons with counts, or ChakraCore's disabled optimisations with count 1. */
    row_list deoptimizations;
    site_list sites; /* in site_compare() order */
    context_list contexts;
};

/*
 * Records are ordered by name, occurrence and code. Zero means one method with the same code, so a
 * profile may hold several records of one name.
 */
int profiling_info_compare(const struct profiling_info *a, const struct profiling_info *b);

/* Invocations and backedges together, over all runs; without them, the busiest site's count. */
uint64_t profiling_info_work(const struct profiling_info *info);

/* The least and most work in one run that had the method. */
struct count_range profiling_info_work_range(const struct profiling_info *info);

/* Whether it says anything about a run, unlike "No profile data found." */
bool profiling_info_has_data(const struct profiling_info *info);

/* The first JVM site at `bci`, or NULL. */
const struct site *profiling_info_site_at(const struct profiling_info *info, int32_t bci);

/* The site's own answer, or else the method's. `site` may be NULL. */
enum tristate profiling_info_exception_at(const struct profiling_info *info,
                                          const struct site *site);

/*
 * The interface's queries. One that returns bool gives false for "unknown". As in HotSpot, a record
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
