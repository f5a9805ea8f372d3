#include "findings/preview.h"

#include "findings/decide.h"
#include "findings/measure.h"
#include "findings/weigh.h"
#include "ledger/sufficiency.h"

bool preview_is_possible(const struct profile_header *old_header,
                         const struct profile_header *new_header,
                         const struct diff_options *options)
{
    return old_header->family == new_header->family &&
           old_header->family->judge->judges_methods_apart && !lists_every_note(options) &&
           !profile_has_cost(old_header) && !profile_has_cost(new_header) &&
           !profile_is_live(old_header) && !profile_is_live(new_header);
}

void preview_init(struct preview *preview, const struct profile *old_profile,
                  const struct profile *new_profile, const struct diff_options *options)
{
    *preview =
        (struct preview){.pairing.rules = &old_profile->header.family->judge->pairing,
                         .ledger = {.profiles = {old_profile, new_profile}, .options = options}};
    preview->comparison = comparison_start(&preview->findings, &preview->pairing, &preview->ledger);
}

void preview_deinit(struct preview *preview)
{
    comparison_deinit(&preview->comparison);
    pairing_deinit(&preview->pairing);
    arena_deinit(&preview->findings.arena);
}

/* What such a name is on the other side depends on how other methods are paired. */
static bool has_serial(const struct preview *preview, const char *name)
{
    const struct naming *naming = preview->pairing.rules->naming;
    return name && naming && naming->has_serial(name);
}

static bool names_a_serial(const struct preview *preview, const struct profiling_info *info)
{
    FOR_EACH (site, info->sites) {
        FOR_EACH (row, site->rows) {
            if (has_serial(preview, row->name))
                return true;
        }
    }
    return has_serial(preview, info->name);
}

/*
 * A claim with a doubt is not quiet, since the doubt may rest on the work of the whole run. Nor are
 * types that had to be matched, since another method may show that one was renamed.
 */
static struct error *try_subject(struct comparison *comparison, const struct subject *subject,
                                 bool *is_quiet)
{
    turn_to(comparison, subject);
    TRY(measure_subject(comparison));
    TRY(decide_claims(comparison));
    if (comparison->claims.length)
        weigh_claims(comparison);
    *is_quiet =
        !comparison->claims.length && !comparison->outcomes_are_types && !comparison->is_edited;
    return NULL;
}

struct error *preview_methods(struct preview *preview, const struct method_pair *methods,
                              bool *is_quiet, struct site_tally tallies[SIDES])
{
    struct comparison *comparison = &preview->comparison;
    subject_list *sites = &comparison->site_pairs;
    struct subject whole = subject_of_methods(methods);
    comparison->infos[OLD] = NULL; /* the last records may have had the same addresses */
    comparison->warm_sites = comparison->cooled_sites = 0;
    arena_reset(&preview->findings.arena);
    TRY(try_subject(comparison, &whole, is_quiet));
    *is_quiet = *is_quiet && !names_a_serial(preview, methods->old_info);
    if (*is_quiet)
        TRY(pair_sites(&preview->pairing, methods, sites));
    for (size_t i = 0; *is_quiet && i < sites->length; i++)
        TRY(try_subject(comparison, &sites->items[i], is_quiet));
    for (enum side side = OLD; *is_quiet && side < SIDES; side++)
        tallies[side] = (struct site_tally){
            (uint32_t)whole.infos[side]->sites.length,
            (uint32_t)count_warm_sites(comparison->options->policy, whole.infos[side]),
            (uint32_t)comparison->warm_sites, (uint32_t)comparison->cooled_sites};
    return NULL;
}
