#include "family/v8/family.h"

#include "family/v8/name.h"
#include "load/format.h"
#include "model/validate.h"

static const char *validate(const struct profile_header *header, struct profiling_info *info)
{
    if (info->contexts.length || info->mature || info->statically_bound || info->exception_seen ||
        info->wrapped || info->probabilities_only)
        return "it has data that this family does not record";
    return validate_counted_info(header, info);
}

static struct error *assume_producer(struct profile *profile)
{
    static const char *const records[] = {RECORDS_DEOPTIMIZATIONS, NULL};
    return producer_state(&profile->arena, &profile->header.producer, NULL, records);
}

static struct slice brief_name(const char *name)
{
    return function_name_split(name).name;
}

static struct name_levels name_levels(const char *name)
{
    struct function_name parts = function_name_split(name);
    struct name_levels levels = {parts.path, parts.path, parts.name};
    if (!take_after_last(&levels.package, '/', &levels.owner))
        levels.package.end = levels.package.start;
    return levels;
}

static uint32_t call_morphism(const struct profile_header *header,
                              const struct profiling_info *info, const struct site *site)
{
    (void)header;
    (void)info;
    return site->value;
}

static bool is_polymorphic(const struct site *site)
{
    return site->value > CACHE_MONOMORPHIC;
}

static enum property_answer has_property(const struct profile_header *header,
                                         const struct profiling_info *info, const struct site *site,
                                         enum site_property property)
{
    (void)header;
    (void)info;
    if (!site_is_access(site) || property == IS_INLINED)
        return PROPERTY_DOES_NOT_APPLY;
    bool holds =
        site->value == CACHE_MONOMORPHIC ||
        (property == IS_BIMORPHIC && site->value == CACHE_POLYMORPHIC && site->rows.length <= 2);
    return holds ? PROPERTY_HOLDS : PROPERTY_FAILS;
}

static void put_label(struct buffer *out, const struct family *family, const struct site *site)
{
    (void)family;
    put_string(out, cache_state_names[site->value]);
}

static struct error *read_label(const struct family *family, const char *label, struct site *site)
{
    (void)family;
    int state = slice_find_word(slice_of(label), cache_state_names);
    if (state <= CACHE_UNUSED)
        return error_new("'%s' is not monomorphic, polymorphic or megamorphic", label);
    site->value = (uint16_t)state;
    return NULL;
}

static const struct input_format *const inputs[] = {&v8_log_input, NULL};
static const char *const dispatch_words[] = {"Property accesses", "Monomorphic", "Polymorphic",
                                             "Megamorphic"};

const struct family v8_family = {
    .name = "v8",
    .kinds = {v8_kinds, V8_KIND_COUNT},
    .validate = validate,
    .types_follow_release = true,
    .has_counts = true,
    .judge = &v8_judge,
    .assume_producer = assume_producer,
    .brief_name = brief_name,
    .name_levels = name_levels,
    .call_morphism = call_morphism,
    .dispatch_words = dispatch_words,
    .has_property = has_property,
    .is_platform = name_is_platform,
    .is_polymorphic = is_polymorphic,
    .put_label = put_label,
    .read_label = read_label,
    .weights = {v8_weights, V8_WEIGHT_COUNT},
    .first_weights = {v8_first_weights, V8_FIRST_WEIGHTS},
    .baseline = &v8_baseline_syntax,
    .inputs = inputs,
    .line_finder = &v8_line_finder,
    .recorder = &v8_recorder,
};
