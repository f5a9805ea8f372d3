#include "family/jvm/judge/generated.h"

#include "family/jvm/family.h"
#include "family/jvm/name.h"

/* values() clones an array and valueOf() calls Enum.valueOf(). Each then casts the result. */
static bool is_of_enum(const struct profiling_info *info, struct jvm_method_name name)
{
    enum { SIZE = 10, SIZE_WITH_WIDE_CONSTANT = 11 };
    bool is_values = slice_equals(name.name, "values") && slice_is_empty(name.parameters) &&
                     take_suffix(&name.result, "[]"),
         is_value_of = slice_equals(name.name, "valueOf") &&
                       slice_equals(name.parameters, "java.lang.String");
    return (is_values || is_value_of) && slice_same(name.result, name.holder) &&
           (info->code_size == SIZE || info->code_size == SIZE_WITH_WIDE_CONSTANT);
}

/* It only casts its arguments, and passes them to its namesake: compareTo(Object). */
static bool is_bridge(const struct profiling_info *info, struct jvm_method_name name)
{
    enum {
        BYTES_OF_CALL = 5 /* with its receiver and the return */,
        BYTES_OF_CAST = 3,
        MOST_BYTES_OF_LOAD = 2
    };
    size_t casts = 0, calls = 0, most_bytes = BYTES_OF_CALL;
    for (struct slice type; take_item(&name.parameters, ",", &type);)
        most_bytes += MOST_BYTES_OF_LOAD;
    FOR_EACH (site, info->sites) {
        struct slice target = slice_of(site->op ? site->op : ""), opcode;
        if (!take_until(&target, " ", &opcode))
            return false;
        casts += slice_equals(opcode, "checkcast");
        calls += slice_same(target, (struct slice){name.holder.start, name.name.end});
    }
    return casts && calls == 1 && casts + calls == info->sites.length &&
           info->code_size <= most_bytes + casts * BYTES_OF_CAST;
}

bool jvm_is_generated(const struct profiling_info *info)
{
    struct jvm_method_name name;
    return jvm_name_is_generated(info->name) ||
           (jvm_name_split(info->name, &name) && (slice_starts_with(name.name, "access$") ||
                                                  is_of_enum(info, name) || is_bridge(info, name)));
}
