#include "family/jvm/family.h"

#include "family/jvm/c2/describe.h"
#include "family/jvm/c2/model.h"
#include "family/jvm/cost/keys.h"
#include "family/jvm/judge/generated.h"
#include "family/jvm/judge/judge.h"
#include "family/jvm/name.h"
#include "load/format.h"
#include "model/validate.h"
#include "render/render.h"

/* Compiled code met a receiver that it did not expect. "many" stands for several reasons. */
static bool trapped_on_receiver(const struct site *call)
{
    static const char *const reasons[] = {"class_check", "bimorphic",
                                          "bimorphic_or_optimized_type_check", "many"};
    for (size_t i = 0; i < LENGTH_OF(reasons); i++) {
        if (rows_find(call->traps, reasons[i]))
            return true;
    }
    return false;
}

static uint32_t call_morphism(const struct profile_header *header,
                              const struct profiling_info *info, const struct site *site)
{
    static const uint32_t morphisms[DISPATCH_COUNT] = {1, 1, 2, 2, 3};
    if (site->kind != SITE_TYPE || site_is_type_check(site))
        return 0;
    if (!producer_records(&header->producer, SECTION_DISPATCH))
        return site_morphism(site);
    if (!site->count)
        return 0;
    /*
     * A type that had 90% of a live JVM's warm-up may have none of its calls now. A trap shows that
     * the others came after the call was compiled; without one, they were rare all along.
     */
    enum dispatch dispatch = c2_stored_dispatch(info, site);
    if (dispatch == DISPATCH_MAJOR && profile_is_live(header) && trapped_on_receiver(site))
        dispatch = DISPATCH_TABLE;
    return morphisms[dispatch];
}

static const char *live_cost_key(const struct site *call)
{
    if (!call)
        return KEY_TRAP;
    return call->op && strstr(call->op, "invokeinterface") == call->op ? KEY_ITABLE : KEY_VTABLE;
}

static bool is_polymorphic(const struct site *site)
{
    return site_morphism(site) > 1;
}

static struct name_levels name_levels(const char *name)
{
    struct jvm_method_name parts;
    struct slice none = slice_of("");
    if (!jvm_name_split(name, &parts))
        return (struct name_levels){none, none, slice_of(name)};
    struct name_levels levels = {parts.holder, parts.holder, parts.name};
    if (!take_after_last(&levels.package, '.', &levels.owner))
        levels.package = none;
    return levels;
}

/* An instrumented Native Image profiles the code that collects and writes its profile, too. */
static bool is_profiler(const char *name)
{
    struct slice rest = slice_of(name);
    if (!take_prefix(&rest, "com.oracle.svm."))
        return false;
    take_prefix(&rest, "enterprise.");
    return take_prefix(&rest, "profiling.") || take_prefix(&rest, "pgo.");
}

static const struct input_format *const inputs[] = {&compiler_log_input, &hotspot_input,
                                                    &iprof_input, &jvmci_input, NULL};

static const struct output_format outputs[] = {
    {"jvmci", {".jvmci"}, render_jvmci},
    {"iprof", {".iprof"}, render_iprof},
    {0},
};

const struct family jvm_family = {
    .name = "jvm",
    .kinds = {jvm_kinds, JVM_KIND_COUNT},
    .validate = validate_counted_info,
    .has_counts = true,
    .judge = &jvm_judge,
    .assume_producer = jvm_assume_producer,
    .brief_name = jvm_name_brief,
    .name_levels = name_levels,
    .is_profiler = is_profiler,
    .has_property = c2_has_property,
    .name_is_generated = jvm_name_is_generated,
    .is_generated = jvm_is_generated,
    .name_is_comparison = jvm_name_is_comparison,
    .call_morphism = call_morphism,
    .is_platform = jvm_name_is_platform,
    .put_decision = c2_put_decision,
    .is_polymorphic = is_polymorphic,
    .weights = {jvm_weights, JVM_WEIGHT_COUNT},
    .first_weights = {jvm_weights, JVM_FIRST_WEIGHTS},
    .live_cost_key = live_cost_key,
    .array_bytes_key = KEY_CLEARED,
    .baseline = &jvm_baseline_syntax,
    .inputs = inputs,
    .outputs = outputs,
    .line_finder = &class_line_finder,
    .recorder = &jvm_recorder,
};
