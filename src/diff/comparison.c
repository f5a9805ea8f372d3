#include "diff/comparison.h"

#include "family/jvm/family.h"
#include "model/describe.h"

struct error *take_text(struct comparison *comparison, const char **text)
{
    return buffer_take(&comparison->text, &comparison->diff->arena, text);
}

const char *judged_name(const struct comparison *comparison)
{
    return comparison->infos[comparison->infos[NEW] ? NEW : OLD]->name;
}

uint32_t threshold_share(const struct comparison *comparison, enum threshold threshold)
{
    return (uint32_t)(comparison->thresholds[threshold] * SHARE_ALL + 0.5);
}

static bool has_counts(const struct profiling_info *info)
{
    return !info->probabilities_only || info->mature != TRI_TRUE || profiling_info_work(info);
}

uint64_t samples_on(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    const struct profiling_info *info = comparison->infos[side];
    if (site &&
        (site->known & SITE_HAS_COUNT || (site->rows.length && !(site->known & SITE_HAS_OUT_OF))))
        return site->known & SITE_HAS_COUNT ? site->count : site_total(site);
    /* A VM calls a profile mature once it trusts it, so without any count its word has to do. */
    return has_counts(info) ? profiling_info_work(info)
                            : (uint64_t)comparison->thresholds[MIN_SAMPLES];
}

const char *doubt_if_cold(const struct comparison *comparison)
{
    for (enum side side = OLD; side < SIDES; side++) {
        uint64_t samples = samples_on(comparison, side);
        double least = comparison->thresholds[MIN_SAMPLES];
        if ((double)samples < least || (double)samples < (double)comparison->infos[side]->runs *
                                                             MIN_OF(least, SPREAD_MIN_SAMPLES))
            return "There are too few samples to judge.";
    }
    return NULL;
}

const char *doubt_if_wrapped(const struct comparison *comparison)
{
    bool wrapped = (comparison->infos[OLD] && comparison->infos[OLD]->wrapped) ||
                   (comparison->infos[NEW] && comparison->infos[NEW]->wrapped);
    return wrapped ? "The method's counters overflowed, so its ratios cannot be trusted." : NULL;
}

static uint64_t cost_on(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    bool whole_method = !comparison->sites[OLD] && !comparison->sites[NEW];
    if (!info || (!whole_method && !comparison->sites[side]))
        return 0;
    return (whole_method ? profiling_info_work(info) : samples_on(comparison, side)) /
           MAX_OF(info->runs, 1);
}

static struct error *copy_outcomes(struct comparison *comparison, struct change *change)
{
    enum { MOST_SHOWN = 12 };
    struct outcome *shown = arena_allocate(&comparison->diff->arena, MOST_SHOWN + 1, sizeof *shown);
    TRY_ALLOCATE(change->outcomes.items = shown);
    struct outcome rest = {.label = "other"};
    bool crowded = comparison->outcomes.length > MOST_SHOWN;
    FOR_EACH (outcome, comparison->outcomes) {
        uint32_t most = MAX_OF(outcome->shares[OLD], outcome->shares[NEW]);
        bool came_or_went = most && !MIN_OF(outcome->shares[OLD], outcome->shares[NEW]);
        if (change->outcomes.length < MOST_SHOWN &&
            (!crowded || came_or_went || most >= SHARE_ALL / 50)) {
            shown[change->outcomes.length++] =
                (struct outcome){outcome->label, outcome->shares[OLD], outcome->shares[NEW]};
        } else {
            rest.old_share += outcome->shares[OLD];
            rest.new_share += outcome->shares[NEW];
        }
    }
    for (size_t i = 1; change->new_site->kind == SITE_TYPE && i < change->outcomes.length; i++) {
        for (size_t at = i; at && shown[at].old_share > shown[at - 1].old_share;
             at--) { /* the old types first */
            struct outcome moved = shown[at];
            shown[at] = shown[at - 1];
            shown[at - 1] = moved;
        }
    }
    rest.old_share += share_of(site_other(change->old_site), site_total(change->old_site));
    rest.new_share += share_of(site_other(change->new_site), site_total(change->new_site));
    if (rest.old_share || rest.new_share)
        shown[change->outcomes.length++] = rest;
    return NULL;
}

static struct error *describe_side(struct comparison *comparison, enum side side, const char **text)
{
    *text = "absent";
    if (!comparison->sites[side] || !comparison->infos[side])
        return NULL;
    put_site_evidence(&comparison->text, comparison->headers[side]->family, comparison->sites[side],
                      comparison->infos[side]->runs);
    return take_text(comparison, text);
}

struct error *report_even_as_note(struct comparison *comparison, struct finding finding)
{
    struct change change = {.kind = finding.kind,
                            .severity = finding.doubt ? SEVERITY_NOTE : finding.severity,
                            .method = judged_name(comparison),
                            .old_info = comparison->infos[OLD],
                            .new_info = comparison->infos[NEW],
                            .old_site = comparison->sites[OLD],
                            .new_site = comparison->sites[NEW],
                            .title = finding.title,
                            .old_text = finding.texts[OLD],
                            .new_text = finding.texts[NEW],
                            .why = finding.doubt ? finding.doubt : finding.why,
                            .cost = MAX_OF(cost_on(comparison, OLD), cost_on(comparison, NEW))};
    if (!change.old_text) {
        TRY(describe_side(comparison, OLD, &change.old_text));
        TRY(describe_side(comparison, NEW, &change.new_text));
        if (comparison->outcomes.length && change.old_site && change.new_site)
            TRY(copy_outcomes(comparison, &change));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    return NULL;
}

struct error *report(struct comparison *comparison, struct finding finding)
{
    return finding.doubt && !comparison->diff->options.all
               ? NULL
               : report_even_as_note(comparison, finding);
}
