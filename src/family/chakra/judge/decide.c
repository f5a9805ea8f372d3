/* ChakraCore's data has no counts and no noise, so every difference is a claim, and none is
 * doubted. */
#include "family/chakra/judge/judge.h"

#include "family/chakra/dpl_flags.h"
#include "family/chakra/judge/rules.h"
#include "family/chakra/value_type.h"
#include "findings/decide.h"

static struct error *claim(struct comparison *comparison, enum chakra_rule rule)
{
    return propose(comparison, (struct claim){.rule = &chakra_rules[rule]});
}

/* If merging the two types gives one of them, that one is the wider. */
static struct error *decide_value_type(struct comparison *comparison, uint16_t old_type,
                                       uint16_t new_type)
{
    const struct family *family = comparison->headers[OLD]->family;
    uint16_t joined = value_type_canonical(family, value_type_join(family, old_type, new_type));
    old_type = value_type_canonical(family, old_type);
    new_type = value_type_canonical(family, new_type);
    if (old_type == new_type)
        return NULL;
    return claim(comparison, joined == new_type   ? VALUE_WIDENED
                             : joined == old_type ? VALUE_NARROWED
                                                  : VALUE_CHANGED);
}

static struct error *decide_implicit_calls(struct comparison *comparison, unsigned old_flags,
                                           unsigned new_flags)
{
    unsigned joined = old_flags | new_flags;
    if (old_flags == new_flags)
        return NULL;
    return claim(comparison, joined == new_flags   ? IMPLICIT_CALLS_GAINED
                             : joined == old_flags ? IMPLICIT_CALLS_LOST
                                                   : IMPLICIT_CALLS_CHANGED);
}

static bool is_polymorphic(const struct site *site)
{
    if (site->kind == SITE_FIELD || site->kind == SITE_ELEM || site->kind == SITE_STORE)
        return site->flags & DPL_FIELD_POLYMORPHIC;
    return site->target && !strcmp(site->target, TARGET_MANY);
}

/* Only a .dpl has targets and flags. */
static struct error *decide_target_and_flags(struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    if (is_polymorphic(old_site) != is_polymorphic(new_site))
        return claim(comparison, is_polymorphic(new_site) ? SLOT_POLYMORPHIC : SLOT_MONOMORPHIC);
    if (strcmp(old_site->target ? old_site->target : "",
               new_site->target ? new_site->target : "") != 0)
        return claim(comparison, TARGET_CHANGED);
    return old_site->flags != new_site->flags ? claim(comparison, FLAGS_CHANGED) : NULL;
}

static bool has_data_on_one_side(const struct comparison *comparison)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    return !old_info || !new_info ||
           profiling_info_has_data(old_info) != profiling_info_has_data(new_info);
}

struct error *decide_slot(struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    /* ChakraCore prints a function's implicit call flags under its number of parameters. */
    if (old_site->index != new_site->index)
        TRY(claim(comparison, PARAMETERS_CHANGED));
    if (value_kind_of(new_site->kind) == VALUE_IMPLICIT_CALLS)
        TRY(decide_implicit_calls(comparison, old_site->value, new_site->value));
    else if (old_site->known & new_site->known & SITE_HAS_VALUE)
        TRY(decide_value_type(comparison, old_site->value, new_site->value));
    if (old_site->known & new_site->known & SITE_HAS_ARRAY)
        TRY(decide_value_type(comparison, old_site->array, new_site->array));
    return decide_target_and_flags(comparison);
}

static struct error *decide_site(struct comparison *comparison)
{
    const struct site *new_site = comparison->sites[NEW];
    if (has_data_on_one_side(comparison)) /* the function is the one finding */
        return NULL;
    if (comparison->sites[OLD] && new_site)
        return new_site->kind->judge(comparison);
    return claim(comparison, new_site ? SLOT_APPEARED : SLOT_DISAPPEARED);
}

static struct error *decide_function(struct comparison *comparison)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    if (has_data_on_one_side(comparison)) {
        bool appeared = !old_info || (new_info && profiling_info_has_data(new_info));
        return claim(comparison, appeared ? FUNCTION_APPEARED : FUNCTION_DISAPPEARED);
    }
    return propose_reasons(comparison, old_info->deoptimizations, new_info->deoptimizations,
                           &chakra_rules[OPTIMISATION_ENABLED],
                           &chakra_rules[OPTIMISATION_DISABLED]);
}

static uint32_t site_key(const struct site *site)
{
    return (uint32_t)(site->kind - chakra_kinds);
}

const struct judge chakra_judge = {
    .rules = chakra_rules,
    .rule_count = CHAKRA_RULE_COUNT,
    .pairing = {.site_key = site_key},
    .decide_method = decide_function,
    .decide_site = decide_site,
};
