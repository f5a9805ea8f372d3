/* ChakraCore's data has no counts and no noise, so every difference is a finding. */
#include "diff/comparison.h"

#include "family/chakra/dpl_flags.h"
#include "family/chakra/value_type.h"

/* How a value moved in its lattice, given what joining the old and the new one gives. */
static enum severity direction(uint64_t old_value, uint64_t new_value, uint64_t joined)
{
    return joined == new_value   ? SEVERITY_REGRESSION
           : joined == old_value ? SEVERITY_IMPROVEMENT
                                 : SEVERITY_CHANGE;
}

static struct error *report_as(struct comparison *comparison, enum change_kind kind,
                               enum severity severity,
                               const struct finding by_severity[SEVERITY_NOTE])
{
    struct finding finding = by_severity[severity];
    finding.kind = kind;
    finding.severity = severity;
    return report(comparison, finding);
}

static struct error *judge_value_type(struct comparison *comparison, uint16_t old_type,
                                      uint16_t new_type)
{
    static const struct finding findings[] = {
        {.title = "value type widened",
         .why = "The JIT can specialise less here, and must handle more kinds of value."},
        {.title = "value type changed",
         .why = "The JIT will specialise for a different kind of value here."},
        {.title = "value type narrowed",
         .why = "The JIT can specialise for fewer kinds of value here."}};
    const struct family *family = comparison->headers[OLD]->family;
    uint16_t joined = value_type_canonical(family, value_type_join(family, old_type, new_type));
    old_type = value_type_canonical(family, old_type);
    new_type = value_type_canonical(family, new_type);
    if (old_type == new_type)
        return NULL;
    return report_as(comparison, CHANGE_VALUE_TYPE, direction(old_type, new_type, joined),
                     findings);
}

static struct error *judge_bits(struct comparison *comparison, enum change_kind kind,
                                uint64_t old_bits, uint64_t new_bits,
                                const struct finding findings[SEVERITY_NOTE])
{
    if (old_bits == new_bits)
        return NULL;
    return report_as(comparison, kind, direction(old_bits, new_bits, old_bits | new_bits),
                     findings);
}

static bool is_polymorphic(const struct site *site)
{
    if (site->kind == SITE_FIELD || site->kind == SITE_ELEM || site->kind == SITE_STORE)
        return site->flags & DPL_FIELD_POLYMORPHIC;
    return site->target && !strcmp(site->target, TARGET_MANY);
}

static struct error *judge_dpl_facts(struct comparison *comparison)
{
    static const struct finding shapes[] = {
        {.title = "site went polymorphic",
         .why = "The JIT can no longer assume one target or object shape here."},
        {0},
        {.title = "site became monomorphic",
         .why = "The JIT can now assume one target or object shape here."}};
    static const struct finding target = {CHANGE_RECEIVER, SEVERITY_CHANGE, "call target changed",
                                          .why = "The JIT will inline a different function here."},
                                flags = {CHANGE_SITE, SEVERITY_CHANGE, "site's flags changed",
                                         .why =
                                             "The JIT picks its fast paths here by these flags."};
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    if (is_polymorphic(old_site) != is_polymorphic(new_site))
        return judge_bits(comparison, CHANGE_MORPHISM, is_polymorphic(old_site),
                          is_polymorphic(new_site), shapes);
    if (strcmp(old_site->target ? old_site->target : "",
               new_site->target ? new_site->target : "") != 0)
        return report(comparison, target);
    return old_site->flags != new_site->flags ? report(comparison, flags) : NULL;
}

struct error *judge_chakra_site(struct comparison *comparison)
{
    static const struct finding calls[] = {
        {.title = "implicit calls gained",
         .why = "Script code may now run here unseen, so the JIT cannot hoist or reuse values "
                "across it."},
        {.title = "implicit calls changed",
         .why = "Script code runs here unseen for a different reason."},
        {.title = "implicit calls lost",
         .why = "The JIT may now hoist and reuse values across this code."}};
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    if (!old_site || !new_site || old_site->index != new_site->index) {
        struct finding lone = {CHANGE_SITE, SEVERITY_CHANGE,
                               !old_site   ? "site appeared"
                               : !new_site ? "site disappeared"
                                           : "parameter count changed",
                               .why = "The function's code has changed."};
        TRY(report(comparison, lone));
    }
    if (!old_site || !new_site)
        return NULL;
    if (value_kind_of(new_site->kind) == VALUE_IMPLICIT_CALLS)
        TRY(judge_bits(comparison, CHANGE_IMPLICIT_CALLS, old_site->value, new_site->value, calls));
    else if (old_site->known & new_site->known & SITE_HAS_VALUE)
        TRY(judge_value_type(comparison, old_site->value, new_site->value));
    if (old_site->known & new_site->known & SITE_HAS_ARRAY)
        TRY(judge_value_type(comparison, old_site->array, new_site->array));
    return judge_dpl_facts(comparison);
}

static const char *presence(const struct profiling_info *info)
{
    return !info                           ? "absent"
           : profiling_info_has_data(info) ? "has profile data"
                                           : "no profile data";
}

struct error *judge_chakra(struct comparison *comparison)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    if (!old_info || !new_info ||
        profiling_info_has_data(old_info) != profiling_info_has_data(new_info)) {
        bool appeared = !old_info || (new_info && profiling_info_has_data(new_info));
        return report(comparison,
                      (struct finding){CHANGE_METHOD, SEVERITY_CHANGE,
                                       appeared ? "function appeared" : "function disappeared",
                                       "The JIT has a profile of this function on one side only.",
                                       .texts = {presence(old_info), presence(new_info)}});
    }
    TRY(judge_deoptimizations(comparison));
    TRY(align_sites(old_info, new_info, &comparison->site_pairs));
    FOR_EACH (pair, comparison->site_pairs) {
        comparison->sites[OLD] = pair->old_site;
        comparison->sites[NEW] = pair->new_site;
        TRY(judge_chakra_site(comparison));
    }
    return NULL;
}
