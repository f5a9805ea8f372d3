#include "family/jvm/c2/model.h"

#include "family/jvm/cost/keys.h"
#include "family/jvm/name.h"

enum { ACCESSOR_SIZE = 5 }; /* a getter, which is inlined even when nothing else is */

/*
 * C2 compiles a call after some thousands of them. A stray type among far more calls than that has
 * most likely come later, and then it only traps: the code is replaced at the fourth trap
 * (PerBytecodeTrapLimit).
 */
enum { LONG_PAST_COMPILING = 100000, TRAPS_BEFORE_RECOMPILING = 4 };

const char *const dispatch_keys[] = {KEY_BOUND, KEY_ONE, KEY_TWO, KEY_MAJOR, KEY_TABLE, NULL};

/* Production gives its rows to the first types to arrive, and only counts the others. */
static struct call_plan plan_by_types(const struct c2_options *options,
                                      const struct virtual_call *call)
{
    row_list kept = {call->types.items, MIN_OF(call->types.length, options->type_rows)};
    double all = (double)rows_total(call->types) + (double)call->others,
           overflow = all - (double)rows_total(kept);
    bool overflowed =
        overflow > 0 && (overflow >= TRAPS_BEFORE_RECOMPILING || all < LONG_PAST_COMPILING);
    if (!options->uses_types || !options->type_rows)
        return (struct call_plan){DISPATCH_TABLE, NULL};
    if (kept.length <= 1 && !overflowed)
        return (struct call_plan){DISPATCH_ONE, NULL};
    if (kept.length ==
        1) /* C2 takes a single row for the only type, until that guess has trapped */
        return (struct call_plan){DISPATCH_MAJOR, kept.items};
    if (kept.length == 2 && !overflowed && options->uses_two_types)
        return (struct call_plan){DISPATCH_TWO, NULL};
    const struct row *major = NULL;
    FOR_EACH (type, kept)
        major = !major || type->count > major->count ? type : major;
    if (major && 100 * (double)major->count >= options->major_percent * all)
        return (struct call_plan){DISPATCH_MAJOR, major};
    return (struct call_plan){DISPATCH_TABLE, NULL};
}

struct call_plan c2_plan_call(const struct c2_options *options, const struct virtual_call *call)
{
    const struct call_plan bound = {DISPATCH_BOUND, NULL};
    if (call->has_one_target)
        return bound;
    struct call_plan plan = plan_by_types(options, call);
    /* C2 turns to an interface's one implementor only when the types give it nothing. */
    return plan.dispatch == DISPATCH_TABLE && call->has_one_implementor ? bound : plan;
}

static bool call_is_hot(const struct c2_options *options, const struct direct_call *call)
{
    struct jvm_method_name name;
    /*
     * These open the way for escape analysis, so they get the larger limit however rare they are.
     */
    if (jvm_name_split(call->callee, &name) &&
        (slice_equals(name.name, "<init>") || slice_equals(name.result, "java.util.Iterator")))
        return true;
    return options->jdk >= 18 ? call->calls >= 0.25 * call->caller_calls : call->calls >= 100;
}

bool c2_refuses_to_inline(const struct c2_options *options, const struct direct_call *call)
{
    if (c2_is_told_to(options, "inline", call->callee) || call->is_intrinsic)
        return false;
    if (c2_is_told_to(options, "dontinline", call->callee) ||
        c2_is_told_to(options, "exclude", call->callee))
        return true;
    if (!options->inlines)
        return call->callee_size > ACCESSOR_SIZE;
    if (call->is_forced)
        return false;
    if (call->callee_size <= MIN_OF(options->cold_inline_size, options->hot_inline_size))
        return false;
    return call->callee_size >
           (call_is_hot(options, call) ? options->hot_inline_size : options->cold_inline_size);
}

bool c2_inlines_at_any_depth(const struct direct_call *call)
{
    return call->is_intrinsic || call->is_forced;
}

/*
 * C2 does not inline a method that it has compiled to over 2,500 bytes (InlineSmallCode). Bytecode
 * does not show that, but in Lucene and H2 it hardly happens below this size.
 */
bool c2_may_compile_big(double inlined_size)
{
    enum { SURELY_SMALL = 600 };
    return inlined_size > SURELY_SMALL;
}

/* The compiled method is on level 0, and a call from MaxInlineLevel is still inlined. */
uint32_t c2_levels_in_compilation(const struct c2_options *options)
{
    enum { DEEPER_THAN_ANY_CHAIN = 100 };
    return MIN_OF(options->inline_level, DEEPER_THAN_ANY_CHAIN) + 2;
}

/*
 * C2 takes a method after 5,000 calls, or 15,000 calls and loop turns, so one with more than two
 * turns a call is compiled alone, before its callers. That code runs until the loop around them
 * is compiled too (Tier3BackEdgeThreshold and then Tier4BackEdgeThreshold).
 */
double c2_calls_once_inlined(const struct profiling_info *callee, double calls)
{
    enum { TURNS_TO_GO_FIRST = 2, CALLS_UNTIL_INLINED = 60000 + 40000 };
    bool goes_first = (double)callee->backedges > TURNS_TO_GO_FIRST * (double)callee->invocations;
    return goes_first ? MAX_OF(calls - CALLS_UNTIL_INLINED, 0) : calls;
}

bool c2_folds_null_test(enum opcode opcode, const struct site *branch)
{
    return branch && ((opcode == OPCODE_IFNULL && !branch->taken) ||
                      (opcode == OPCODE_IFNONNULL && branch->taken == branch->count));
}

bool c2_never_compiles(const struct c2_options *options, const struct profiling_info *info)
{
    /* From JDK 17, the limit is not applied when C2 is the only compiler. */
    bool has_limit = options->skips_huge_methods && (options->is_tiered || options->jdk < 17);
    return (has_limit && info->code_size > HUGE_METHOD_LIMIT) ||
           c2_is_told_to(options, "exclude", info->name);
}

bool c2_check_uses_cache(const struct c2_options *options, const struct site *check)
{
    /* Before it asks the cache, C2 tests for the one type that it saw, or from JDK 22 for two. */
    uint32_t types_tested_first = !options->uses_types ? 0 : options->jdk >= 22 ? 2 : 1;
    return !options->hashes_supertypes &&
           (check->failed || site_morphism(check) > types_tested_first);
}

static enum dispatch predicted_dispatch(const struct profiling_info *info, const struct site *call)
{
    section_list entries = sections_at(info->sections, SECTION_DISPATCH, call->index);
    enum dispatch commonest = DISPATCH_ONE;
    uint64_t listed = 0, most = 0;
    for (enum dispatch dispatch = 0; entries.length && dispatch < DISPATCH_COUNT; dispatch++) {
        uint64_t calls = sections_total(entries, dispatch_keys[dispatch]);
        listed = saturating_add(listed, calls);
        if (calls && calls >= most) {
            most = calls;
            commonest = dispatch;
        }
    }
    /* The calls of JVMs that saw one type have no entry. */
    return call->count > saturating_add(listed, most) ? DISPATCH_ONE : commonest;
}

enum dispatch c2_stored_dispatch(const struct profiling_info *info, const struct site *call)
{
    section_list logged = sections_at(info->sections, SECTION_DECISIONS, call->index);
    enum dispatch predicted = predicted_dispatch(info, call);
    uint64_t table = sections_total(logged, KEY_TABLE),
             direct = saturating_add(sections_total(logged, KEY_INLINED),
                                     saturating_add(sections_total(logged, KEY_CALLED),
                                                    sections_total(logged, KEY_INTRINSIC)));
    if (table > direct)
        return DISPATCH_TABLE;
    /* Inlined into its caller, a method may show C2 the receiver's exact type. */
    return direct && predicted == DISPATCH_TABLE ? DISPATCH_BOUND : predicted;
}

bool c2_dispatch_varied(const struct profiling_info *info, const struct site *call,
                        enum dispatch other)
{
    section_list entries = sections_at(info->sections, SECTION_DISPATCH, call->index);
    if (sections_at(info->sections, SECTION_DECISIONS, call->index).length || info->runs < 2)
        return false;
    if (other > DISPATCH_ONE)
        return sections_total(entries, dispatch_keys[other]);
    uint64_t listed = 0;
    FOR_EACH (entry, entries)
        listed = saturating_add(listed, entry->count);
    return listed < call->count;
}
