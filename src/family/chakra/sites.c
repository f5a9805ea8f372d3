/* The kinds of site in ChakraCore's profiles. */
#include "family/chakra/judge/judge.h"
#include "family/chakra/value_type.h"
#include "model/combine_parts.h"

enum site_value_kind value_kind_of(const struct site_kind *kind)
{
    if (kind == SITE_IMPLICIT_CALLS || kind == SITE_LOOP_IMPLICIT_CALLS)
        return VALUE_IMPLICIT_CALLS;
    return kind->fields & SITE_HAS_VALUE ? VALUE_TYPE : VALUE_NONE;
}

static const char *validate(const struct profile_header *header, const struct profiling_info *info,
                            struct site *site)
{
    (void)info;
    const struct family *family = header->family;
    enum site_value_kind value_kind = value_kind_of(site->kind);
    if (site->op) { /* files give a target under the key "op" */
        site->target = site->op;
        site->op = NULL;
    }
    bool dpl_only = site->target || site->known & (SITE_HAS_ARRAY | SITE_HAS_FLAGS);
    if (site->rows.length || site->traps.length || site->callees.length || site->null_seen ||
        site->exception_seen || (dpl_only && family != FAMILY_CHAKRA_DPL))
        return "it has data that this family does not record";
    if (site->index < 0)
        return "its index is negative";
    if (value_kind != VALUE_NONE && !(site->known & SITE_HAS_VALUE))
        return "it has no value";
    if ((value_kind != VALUE_NONE && !value_is_valid(family, value_kind, site->value)) ||
        (site->known & SITE_HAS_ARRAY && !value_is_valid(family, VALUE_TYPE, site->array)))
        return "its value is not one that the engine can store";
    return NULL;
}

static bool combine(struct combiner *combiner, struct site_sum *sum)
{
    const struct family *family = combiner->header->family;
    struct site *joined = sum->site;
    uint32_t known = 0; /* of the parts so far */
    FOR_EACH (part, sum->parts) {
        const struct site *site = part->site;
        sum->parts_differ |= !site && part->info->sites.length;
        if (!site)
            continue;
        if (value_kind_of(site->kind) == VALUE_TYPE && known & SITE_HAS_VALUE)
            joined->value = value_type_join(family, joined->value, site->value);
        else
            joined->value |= site->value;
        if (known & site->known & SITE_HAS_ARRAY)
            joined->array = value_type_join(family, joined->array, site->array);
        else
            joined->array |= site->array;
        if (site->target)
            joined->target = !joined->target || !strcmp(joined->target, site->target) ? site->target
                                                                                      : TARGET_MANY;
        known |= site->known;
    }
    return true;
}

static void describe(struct buffer *out, const struct family *family, const struct site *site,
                     uint64_t runs)
{
    (void)runs;
    size_t start = out->length;
    if (site->known & SITE_HAS_VALUE) {
        put_format(out, "%u (", site->value);
        put_value_name(out, family, value_kind_of(site->kind), site->value);
        put_char(out, ')');
    }
    if (site->known & SITE_HAS_ARRAY) {
        put_format(out, "%sarray %u (", out->length > start ? ", " : "", site->array);
        put_value_name(out, family, VALUE_TYPE, site->array);
        put_char(out, ')');
    }
    if (site->target)
        put_format(out, "%starget %s", out->length > start ? ", " : "", site->target);
    if (site->known & SITE_HAS_FLAGS)
        put_format(out, "%sflags 0x%llx", out->length > start ? ", " : "",
                   (unsigned long long)site->flags);
}

enum { VALUE = SITE_HAS_VALUE, FLAGS = SITE_HAS_FLAGS, ACCESS = SITE_HAS_ARRAY | SITE_HAS_FLAGS };

#define JOINED .validate = validate, .combine = combine, .describe = describe, .judge = decide_slot

const struct site_kind chakra_kinds[CHAKRA_KIND_COUNT] = {
    {"return", "Return type info", "Return type", VALUE, JOINED},
    {"elem", "Elem info", "Elem", VALUE | ACCESS, JOINED},
    {"param", "Param info", "Param", VALUE, JOINED},
    {"implicit_calls", "Implicit call flags", "Implicit call flags", VALUE, .is_single = true,
     JOINED},
    {"loop_implicit_calls", "Loop implicit call flags", "Loop implicit call flags", VALUE | FLAGS,
     JOINED},
    {"length", "Length info", "Length", ACCESS, JOINED},
    {"store", "Store info", "Store", ACCESS, JOINED},
    {"array_creation", "Array creation info", "Array creation", FLAGS, JOINED},
    {"field", "Field info", "Field", VALUE | FLAGS, JOINED},
    {"closure", "Closure variable info", "Closure variable", VALUE, JOINED},
    {"call_site", "Call site info", "Call site", VALUE | FLAGS, JOINED},
    {"apply_target", "Apply target info", "Apply target", VALUE | FLAGS, JOINED},
    {"divide", "Divide info", "Divide", VALUE, JOINED},
    {"switch_operand", "Switch operand info", "Switch operand", VALUE, JOINED},
    {"this", "This info", "This", VALUE | FLAGS, JOINED},
    {"function", "Function flags", "Function flags", FLAGS, JOINED},
};
