#include "family/chakra/family.h"

#include "family/chakra/dpl_flags.h"
#include "family/chakra/judge/judge.h"
#include "family/chakra/value_type.h"
#include "load/format.h"
#include "model/combine.h"

static const char *validate(const struct profile_header *header, struct profiling_info *info)
{
    unsigned allowed =
        header->family == FAMILY_CHAKRA_DPL ? INFO_HAS_CODE_HASH | INFO_HAS_DEOPTIMIZATIONS : 0;
    bool has_more = info->known & ~allowed || info->runs || info->contexts.length ||
                    info->sections.length || info->mature || info->statically_bound ||
                    info->exception_seen || info->wrapped || info->probabilities_only;
    return has_more ? "it has data that this family does not record" : NULL;
}

/* The engine notes that it has switched an optimisation off, and not how often that failed. */
static void combine(struct profiling_info *sum)
{
    count_each_once(sum->deoptimizations);
}

struct error *chakra_state_producer(struct profile *profile)
{
    static const char *const records[] = {RECORDS_DEOPTIMIZATIONS, RECORDS_ALL_SITES, NULL};
    bool is_dpl = profile->header.family == FAMILY_CHAKRA_DPL;
    return producer_state(&profile->arena, &profile->header.producer, is_dpl ? "dpl" : "chakra",
                          is_dpl ? records : records + 1);
}

static bool is_polymorphic(const struct site *site)
{
    return (site->kind == SITE_FIELD && site->flags & DPL_FIELD_POLYMORPHIC) ||
           (site->kind == SITE_CALL_SITE && !compare_optional_names(site->target, TARGET_MANY));
}

static void put_label(struct buffer *out, const struct family *family, const struct site *site)
{
    put_value_name(out, family, value_kind_of(site->kind), site->value);
}

static struct error *read_label(const struct family *family, const char *label, struct site *site)
{
    return value_from_name(family, value_kind_of(site->kind), label, &site->value);
}

#define EITHER_ENGINE                                                                              \
    .validate = validate, .combine = combine, .judge = &chakra_judge,                              \
    .assume_producer = chakra_state_producer, .brief_name = slice_of,                              \
    .is_polymorphic = is_polymorphic, .put_label = put_label, .read_label = read_label

static const struct input_format *const inputs[] = {&dpl_input, NULL};

const struct family chakra_family = {
    .name = "chakra",
    .kinds = {chakra_kinds, CHAKRA_TEXT_KIND_COUNT},
    .names_repeat = true,
    .baseline = &chakra_baseline_syntax,
    .inputs = inputs + 1, /* its only source is baseline text */
    EITHER_ENGINE,
};

const struct family chakra_dpl_family = {
    .name = "chakra-dpl",
    .kinds = {chakra_kinds, CHAKRA_KIND_COUNT},
    .baseline = &dpl_baseline_syntax,
    .inputs = inputs,
    EITHER_ENGINE,
};
