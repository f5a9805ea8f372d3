/* The text of ProfilingInfo.toString(), written through the interface's own queries. */

#include "base/escape.h"
#include "family/jvm/jvmci/words.h"
#include "family/jvm/name.h"
#include "family/jvm/queries.h"

enum { MOST_CODE_BYTES = 65536 };

/* In the order of the DeoptimizationReason enum. */
static const char *const reasons[] = {"None",
                                      "NullCheckException",
                                      "BoundsCheckException",
                                      "ClassCastException",
                                      "ArrayStoreException",
                                      "UnreachedCode",
                                      "TypeCheckedInliningViolated",
                                      "OptimizedTypeCheckViolated",
                                      "NotCompiledExceptionHandler",
                                      "Unresolved",
                                      "JavaSubroutineMismatch",
                                      "ArithmeticException",
                                      "RuntimeConstraint",
                                      "LoopLimitCheck",
                                      "Aliasing",
                                      "TransferToInterpreter",
                                      NULL};

struct printer {
    struct buffer *out;
    struct buffer name; /* spelled here, then escaped */
    uint32_t type_width;
};

static void printer_deinit(struct printer *printer)
{
    buffer_deinit(&printer->name);
}

static void flush_name(struct printer *printer)
{
    put_escaped(printer->out, buffer_string(&printer->name));
    printer->name.length = 0;
}

static void put_probability(struct buffer *out, double probability)
{
    put_char(out, ' ');
    put_fixed(out, java_millionths(MIN_OF(probability, 1)), 6);
}

static void put_simple_name(struct buffer *out, struct slice type)
{
    struct slice simple = type;
    take_after_last(&type, '.', &simple);
    put_slice(out, simple);
}

/* HotSpotMethod.toString() has neither packages nor the return type. */
static void put_callee(struct buffer *out, const char *name, struct slice unnumbered)
{
    struct jvm_method_name method;
    if (slice_length(unnumbered) != strlen(name) || !jvm_name_split(name, &method)) {
        put_slice(out, unnumbered);
        return;
    }
    put_simple_name(out, method.holder);
    put_char(out, '.');
    put_slice(out, method.name);
    put_char(out, '(');
    for (struct slice parameter; take_item(&method.parameters, ",", &parameter);) {
        put_simple_name(out, parameter);
        put_string(out, slice_is_empty(method.parameters) ? "" : ", ");
    }
    put_char(out, ')');
}

static void put_items(struct printer *printer, const char *kind, int32_t bci,
                      const struct item_profile *items, bool rows_are_full)
{
    struct buffer *out = printer->out;
    bool of_types = !strcmp(kind, "types");
    double listed = 0;
    put_format(out, "%s@%d:", kind, bci);
    for (size_t i = 0; i < items->items.length; i++) {
        const char *name = items->items.items[i].name;
        listed += item_profile_probability(items, i);
        put_probability(out, item_profile_probability(items, i));
        put_string(out, of_types ? " (HotSpotType<" : " (HotSpotMethod<");
        if (of_types)
            put_jvm_type_descriptor(&printer->name, row_name_unnumbered(name));
        else
            put_callee(&printer->name, name, row_name_unnumbered(name));
        flush_name(printer);
        put_string(out, of_types ? ", resolved>)\n" : ">)\n");
    }
    /* With full rows the VM subtracts from 1, and prints even a rounding error as other types. */
    double other = rows_are_full ? MAX_OF(1 - listed, 0) : items->not_recorded_probability;
    bool has_other = other > 0 || items->morphism > items->items.length;
    if (has_other)
        put_probability(out, other);
    put_format(out, " <%sother %s>\n", has_other ? "" : "no ", kind);
}

static void put_state(struct buffer *out, const char *key, int32_t bci, enum tristate state)
{
    if (state != TRI_UNKNOWN)
        put_format(out, "%s@%d: %s\n", key, bci, state == TRI_TRUE ? "TRUE" : "FALSE");
}

static struct error *put_bci(struct printer *printer, const struct profiling_info *info,
                             int32_t bci)
{
    struct buffer *out = printer->out;
    struct item_profile items;
    uint64_t count;
    double probability;
    const struct site *site = profiling_info_site_at(info, bci);
    if (site && site->op && slice_starts_with(slice_of(site->op), "invokedynamic")) {
        /* JVMCI cannot read the record that HotSpot keeps here, though the dump prints it. */
        put_state(out, "exceptionSeen", bci, profiling_info_get_exception_seen(info, bci));
        return NULL;
    }
    if (profiling_info_get_execution_count(info, bci, &count))
        put_format(out, "executionCount@%d: %llu\n", bci, (unsigned long long)count);
    if (profiling_info_get_branch_taken_probability(info, bci, &probability)) {
        put_format(out, "branchProbability@%d:", bci);
        put_probability(out, probability);
        put_char(out, '\n');
    }
    size_t arms = profiling_info_get_switch_probabilities(info, bci, NULL, 0);
    if (arms) {
        CLEANUP(memory_release)
        double *probabilities = memory_allocate(arms, sizeof *probabilities);
        TRY_ALLOCATE(probabilities);
        profiling_info_get_switch_probabilities(info, bci, probabilities, arms);
        put_format(out, "switchProbabilities@%d:", bci);
        for (size_t i = 0; i < arms; i++)
            put_probability(out, probabilities[i]);
        put_char(out, '\n');
    }
    put_state(out, "exceptionSeen", bci, profiling_info_get_exception_seen(info, bci));
    put_state(out, "nullSeen", bci, profiling_info_get_null_seen(info, bci));
    if (profiling_info_get_type_profile(info, bci, &items))
        put_items(printer, "types", bci, &items,
                  !info->probabilities_only && items.items.length == printer->type_width);
    if (profiling_info_get_method_profile(info, bci, &items))
        put_items(printer, "methods", bci, &items, false);
    return NULL;
}

static void put_history(struct buffer *out, const struct profiling_info *info)
{
    if (rows_total(info->deoptimizations))
        put_string(out, "deoptimization history\n");
    for (const char *const *reason = reasons; *reason; reason++) {
        uint64_t count;
        if (profiling_info_get_deoptimization_count(info, *reason, &count) && count)
            put_format(out, " %s: %llu\n", *reason, (unsigned long long)count);
    }
    FOR_EACH (row, info->deoptimizations) {
        if (row->count && slice_find_word(slice_of(row->name), reasons) < 0) {
            put_char(out, ' ');
            put_escaped_with(out, row->name, ";");
            put_format(out, ": %llu\n", (unsigned long long)row->count);
        }
    }
}

static void put_header(struct printer *printer, const struct profiling_info *info,
                       uint32_t code_size)
{
    struct jvm_method_name method;
    if (jvm_name_split(info->name, &method)) {
        put_slice(&printer->name, method.holder);
        put_string(&printer->name, "::");
        put_slice(&printer->name, method.name);
        put_jvm_method_descriptor(&printer->name, &method);
    } else {
        put_string(&printer->name, info->name);
    }
    put_string(printer->out, "=== ");
    flush_name(printer);
    put_format(printer->out, " codeSize=%u mature=%s\n", code_size,
               profiling_info_is_mature(info) == TRI_FALSE ? "false" : "true");
}

static struct error *put_block(struct printer *printer, struct profiling_info info,
                               bool with_header)
{
    uint32_t code_size;
    if (!profiling_info_get_code_size(&info, &code_size) && info.sites.length)
        code_size = (uint32_t)MAX_OF(info.sites.items[info.sites.length - 1].index, 0) + 1;
    if (with_header)
        put_header(printer, &info, code_size);
    if (info.probabilities_only) /* it holds only what was printed, perhaps after setMature() */
        profiling_info_set_mature(&info);
    if (info.statically_bound)
        put_format(printer->out, "canBeStaticallyBound: %s\n",
                   info.statically_bound == TRI_TRUE ? "true" : "false");
    int32_t last = -1;
    while (info.exception_seen && last + 1 < (int32_t)MIN_OF(code_size, MOST_CODE_BYTES))
        TRY(put_bci(printer, &info, ++last));
    FOR_EACH (site, info.sites) {
        if (site->index > last)
            TRY(put_bci(printer, &info, last = site->index));
    }
    put_history(printer->out, &info);
    return NULL;
}

struct error *render_jvmci(struct buffer *out, const struct profile *profile)
{
    CLEANUP(printer_deinit)
    struct printer printer = {.out = out, .type_width = profile->header.producer.type_width};
    if (profile->header.family != FAMILY_JVM)
        return error_new("JVMCI text cannot hold a %s profile", profile->header.family->name);
    FOR_EACH (info, profile->methods)
        TRY(put_block(&printer, *info,
                      profile->methods.length > 1 || strcmp(info->name, JVMCI_UNNAMED) != 0));
    TRY(buffer_status(&printer.name));
    return buffer_status(out);
}
