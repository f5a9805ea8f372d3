/*
 * What C2 decides, from what it would know in production. This is the one place that holds its
 * rules; docs/cost.md names the source of each. A recording stores the outcome, and everything
 * that shows or compares a call reads that with c2_stored_dispatch().
 */
#pragma once

#include "family/jvm/c2/options.h"
#include "family/jvm/code/opcodes.h"
#include "model/profiling_info.h"

/* From the cheapest to the dearest. */
enum dispatch {
    DISPATCH_BOUND,
    DISPATCH_ONE,
    DISPATCH_TWO,
    DISPATCH_MAJOR,
    DISPATCH_TABLE,
    DISPATCH_COUNT
};

/* By enum dispatch: its key in SECTION_DISPATCH. */
extern const char *const dispatch_keys[];

/* A virtual or interface call in one JVM. */
struct virtual_call {
    row_list types;           /* in the order in which they arrived */
    uint64_t others;          /* calls on types that even the recording had no row for */
    bool has_one_target;      /* no loaded class overrides the method */
    bool has_one_implementor; /* the same, for an interface */
};

struct call_plan {
    enum dispatch dispatch;
    const struct row *major; /* with DISPATCH_MAJOR, the type that is inlined */
};

struct call_plan c2_plan_call(const struct c2_options *options, const struct virtual_call *call);

/* Whether a receiver of this type is reached without a table. */
static inline bool plan_is_direct_for(struct call_plan plan, const struct row *type)
{
    return plan.dispatch < DISPATCH_MAJOR || (type && type == plan.major);
}

/* A call whose target is known. */
struct direct_call {
    const char *callee;
    uint32_t callee_size;
    double calls, caller_calls;
    bool is_intrinsic, is_forced; /* as the JDK marks its own methods */
};

/* Whether the callee's size, or the user's flags, keep it from being inlined there. */
bool c2_refuses_to_inline(const struct c2_options *options, const struct direct_call *call);

/* Whether the callee is inlined however many levels lie above the call. */
bool c2_inlines_at_any_depth(const struct direct_call *call);

/* Whether a method with so many bytes, its inlined callees' included, may be too big once compiled.
 */
bool c2_may_compile_big(double inlined_size);

/* The compiled method's own level, and those that can be inlined beneath it. */
uint32_t c2_levels_in_compilation(const struct c2_options *options);

/* How many of the calls from one place run the inlined copy, and not the callee's own code. */
double c2_calls_once_inlined(const struct profiling_info *callee, double calls);

/* A test that never found null is left to the next access, which faults on it. NULL is no site. */
bool c2_folds_null_test(enum opcode opcode, const struct site *branch);

bool c2_never_compiles(const struct c2_options *options, const struct profiling_info *info);

/*
 * Whether a check against an interface goes through the one-entry cache in the object's class,
 * and searches the class's supertypes when that misses.
 */
bool c2_check_uses_cache(const struct c2_options *options, const struct site *check);

/*
 * How most calls at the site are made. C2's own log, where there is one, overrides the prediction.
 */
enum dispatch c2_stored_dispatch(const struct profiling_info *info, const struct site *call);

/* Whether some of the runs behind the record made the call in the `other` way. */
bool c2_dispatch_varied(const struct profiling_info *info, const struct site *call,
                        enum dispatch other);
