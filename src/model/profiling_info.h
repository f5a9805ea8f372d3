/* One method's record. */
#pragma once

#include "model/context.h"
#include "model/section.h"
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
    INFO_HAS_LINE = 1 << 8,
};

struct count_range {
    uint64_t low, high;
};

typedef SPAN(struct site) site_list;

/* What a diff keeps of the sites of a method that it has nothing to say about; see diff/skim.h. */
struct site_tally {
    uint32_t all, warm;
    uint32_t warm_on_both, cooled; /* of those that were compared */
};

struct profiling_info {
    const char *name;
    uint32_t occurrence; /* see family.names_repeat; from 0 */
    uint32_t known;
    uint64_t runs; /* of the profile's runs, those that had this method; 0 without counts */
    uint64_t invocations, backedges, decompiles;
    struct count_range work_range; /* read it with profiling_info_work_range() */
    uint32_t code_size, ir_size;
    uint32_t line;      /* where it starts in the source, if the producer says */
    uint32_t code_hash; /* equal for equal code, whichever run or VM it comes from */

    uint8_t mature, statically_bound; /* enum tristate, but never TRI_VARIED */
    uint8_t exception_seen;           /* TRI_FALSE if exceptions were recorded; sites override it */
    bool wrapped;                     /* a counter stuck, so site counts may have wrapped */
    bool probabilities_only;          /* taken, arms and types were derived from probabilities */
    bool is_library; /* as if is_left_out_unless_included() said so of its name; never stored */
    bool is_skimmed; /* `tally` stands for its sites; neither is ever stored */
    struct site_tally tally;

    /* By name: why the VM gave up compiled code, and how often; 1 if it says only whether. */
    row_list deoptimizations;
    site_list sites; /* in site_compare() order */
    context_list contexts;
    section_list sections;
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

/* The runs known to have had one of its deoptimizations: 1 if an older merge did not count them. */
uint64_t profiling_info_runs_with(const struct profiling_info *info, const struct row *reason);

/* Whether it says anything about a run, unlike "No profile data found." */
bool profiling_info_has_data(const struct profiling_info *info);

/*
 * Whether the sites are a listing of the code, so that other sites mean other code. A source that
 * names no operations lists only the sites that ran.
 */
bool profiling_info_lists_code(const struct profiling_info *info);

/* Orders the sites of two such records. Zero if they list the same code. */
int profiling_info_compare_listings(const struct profiling_info *a, const struct profiling_info *b);

/* The entry of the caller that makes most of its calls, or NULL. */
const struct section_entry *main_caller(const struct profiling_info *info);

/* The first site at that offset in the code, or NULL. */
const struct site *profiling_info_site_at(const struct profiling_info *info, int32_t bci);

/* The site's own answer, or else the method's. `site` may be NULL. */
enum tristate profiling_info_exception_at(const struct profiling_info *info,
                                          const struct site *site);
