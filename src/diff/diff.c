/* The steps of a diff: pair, judge, trace causes, apply the policy, and put in order. */
#include "diff/comparison.h"

#include "family/jvm/family.h"
#include "model/describe.h"

const char *const change_kind_names[] = {
    "morphism",   "receiver",       "branch", "switch", "null",    "exception", "deoptimization",
    "value_type", "implicit_calls", "method", "site",   "hotness", NULL};
const char *const severity_names[] = {"regression", "change", "improvement", "note", NULL};

struct error *severities_parse(const char *list, unsigned *mask)
{
    *mask = 0;
    struct slice rest = slice_of(list), name;
    do {
        take_item(&rest, ",", &name);
        skip_spaces(&name);
        int severity = slice_find_word(name, severity_names);
        if (severity < 0 && !slice_equals(name, "none"))
            return error_new(
                "'%.*s' is no severity; choose from regression, change, improvement, note and none",
                SLICE_ARGUMENTS(name));
        *mask |= severity < 0 ? 0 : 1U << severity;
    } while (!slice_is_empty(rest));
    return NULL;
}

void diff_deinit(struct diff *diff)
{
    arena_deinit(&diff->arena);
    *diff = (struct diff){0};
}

static void comparison_deinit(struct comparison *comparison)
{
    pairing_deinit(&comparison->pairing);
    vector_release(&comparison->changes);
    vector_release(&comparison->site_pairs);
    vector_release(&comparison->outcomes);
    buffer_deinit(&comparison->text);
}

static struct error *judge_jvm_site(struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    comparison->outcomes.length = 0;
    if (!old_site || !new_site) {
        TRY(judge_lone_site(comparison));
        return judge_site_events(comparison);
    }
    if (old_site->kind == new_site->kind && new_site->kind <= SITE_TYPE) {
        bool cold = doubt_if_cold(comparison);
        comparison->warm_sites += !cold;
        comparison->cooled_sites +=
            cold && (double)samples_on(comparison, OLD) / (double)comparison->infos[OLD]->runs >=
                        comparison->thresholds[MIN_SAMPLES];
        if (comparison->diff->options.all || (!cold && !barely_moved(comparison)))
            TRY(new_site->kind->judge(comparison));
    }
    return judge_site_events(comparison);
}

static struct error *judge_method(struct comparison *comparison, const struct method_pair *pair)
{
    comparison->infos[OLD] = pair->old_info;
    comparison->infos[NEW] = pair->new_info;
    comparison->sites[OLD] = comparison->sites[NEW] = NULL;
    policy_thresholds(comparison->diff->options.policy, judged_name(comparison),
                      comparison->thresholds);
    return comparison->headers[OLD]->family->judge(comparison);
}

struct error *judge_jvm(struct comparison *comparison)
{
    const struct method_pair *pair =
        &(struct method_pair){comparison->infos[OLD], comparison->infos[NEW]};
    TRY(judge_work(comparison));
    if (!pair->old_info || !pair->new_info)
        return NULL;
    comparison->wrapped_methods += doubt_if_wrapped(comparison) != NULL;
    TRY(judge_deoptimizations(comparison));
    TRY(align_sites(pair->old_info, pair->new_info, &comparison->site_pairs));
    FOR_EACH (sites, comparison->site_pairs) {
        comparison->sites[OLD] = sites->old_site;
        comparison->sites[NEW] = sites->new_site;
        TRY(judge_jvm_site(comparison));
    }
    return NULL;
}

static int compare_sites(const struct site *a, const struct site *b)
{
    return a && b ? site_compare(a, b) : COMPARE(a != NULL, b != NULL);
}

static int compare_changes(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->severity == SEVERITY_NOTE, b->severity == SEVERITY_NOTE);
    order = order ? order : COMPARE(b->cost, a->cost);
    order = order ? order : COMPARE(a->severity, b->severity);
    order = order ? order
                  : profiling_info_compare(a->new_info ? a->new_info : a->old_info,
                                           b->new_info ? b->new_info : b->old_info);
    order = order ? order : compare_sites(change_site(a), change_site(b));
    order = order ? order : COMPARE(a->kind, b->kind);
    return order ? order : strcmp(a->title, b->title);
}

static struct error *add_remark(struct comparison *comparison)
{
    name_list *remarks = &comparison->diff->remarks;
    return take_text(comparison, &remarks->items[remarks->length++]);
}

static struct error *apply_policy(struct comparison *comparison, const struct policy *policy)
{
    FOR_EACH (entry, policy->acceptances) {
        bool used = entry->shared_use != NULL;
        FOR_EACH (change, comparison->changes) {
            if (change->severity != SEVERITY_NOTE && acceptance_matches(entry, change)) {
                change->accepted = entry->reason;
                used = true;
                if (entry->shared_use)
                    *entry->shared_use = true;
            }
        }
        if (used)
            continue;
        put_unused_acceptance(&comparison->text, entry);
        TRY(add_remark(comparison));
    }
    FOR_EACH (change, comparison->changes) {
        if (change->cause && change->cause->accepted)
            change->accepted = change->cause->accepted;
    }
    FOR_EACH (change, comparison->changes) {
        comparison->diff->accepted += change->accepted && !change->cause;
        if (change->accepted)
            change->severity = SEVERITY_NOTE;
    }
    return NULL;
}

static int compare_by_cause(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = *(const struct change *const *)a_pointer,
                        *b = *(const struct change *const *)b_pointer;
    int order = COMPARE(a->cause ? a->cause : a, b->cause ? b->cause : b);
    order = order ? order : COMPARE(a->cause != NULL, b->cause != NULL);
    return order ? order : COMPARE(a, b);
}

static struct error *publish_changes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    CLEANUP(vector_release) VECTOR(const struct change *) listed = {0};
    FOR_EACH (change, comparison->changes) {
        bool wanted = diff->options.all ||
                      (change->cause ? change->cause : change)->severity != SEVERITY_NOTE;
        TRY_ALLOCATE(!wanted || VECTOR_PUSH(&listed, change));
    }
    SORT(listed, compare_by_cause);
    TRY_ALLOCATE(diff->changes.items =
                     arena_allocate(&diff->arena, listed.length, sizeof *diff->changes.items));
    const struct change *cause = NULL;
    FOR_EACH (source, listed) {
        struct change *change = &diff->changes.items[diff->changes.length++];
        *change = **source;
        if (change->cause)
            change->cause = cause;
        else
            cause = change;
        diff->failed |= !change->accepted && diff->options.fail_on >> change->severity & 1;
        if (change->severity != SEVERITY_NOTE)
            ++*(change->cause ? &diff->followers : &diff->totals[change->severity]);
    }
    return NULL;
}

enum { MOST_OWN_REMARKS = 8 };

static struct error *remark_on_recording(struct comparison *comparison)
{
    const struct profile_header *old_header = comparison->headers[OLD],
                                *new_header = comparison->headers[NEW];
    struct buffer *out = &comparison->text;
    if (old_header->producer.mode && new_header->producer.mode &&
        old_header->producer.mode != new_header->producer.mode) {
        put_format(out,
                   "The sides were recorded in different modes (%s and %s), so hotness and "
                   "deoptimizations are "
                   "not judged, and other findings are less certain.",
                   recording_mode_names[old_header->producer.mode],
                   recording_mode_names[new_header->producer.mode]);
        TRY(add_remark(comparison));
    }
    if (old_header->producer.mode == MODE_TIERED && new_header->producer.mode == MODE_TIERED) {
        put_string(
            out,
            "Both sides were recorded with the default tiers, whose counts cover only the warm-up, "
            "so findings are less certain.");
        TRY(add_remark(comparison));
    }
    if (old_header->producer.type_width && new_header->producer.type_width &&
        old_header->producer.type_width != new_header->producer.type_width) {
        put_format(out,
                   "The sides were recorded with different widths (%u and %u types a site), so "
                   "only what both "
                   "could see is compared.",
                   old_header->producer.type_width, new_header->producer.type_width);
        TRY(add_remark(comparison));
    }
    if (comparison->wrapped_methods) {
        put_string(out, "Counters overflowed and may have wrapped in ");
        put_counted(out, comparison->wrapped_methods, "method");
        put_string(out,
                   ", whose ratios cannot be trusted and are not judged; record a shorter run.");
        TRY(add_remark(comparison));
    }
    if (comparison->cooled_sites > comparison->warm_sites ||
        (old_header->family == FAMILY_JVM && !comparison->warm_sites)) {
        put_string(
            out,
            comparison->warm_sites
                ? "Most sites that were warm are now too cold to judge; did the run end early?"
                : "No site has enough samples on both sides to be judged; record a longer run.");
        TRY(add_remark(comparison));
    }
    return NULL;
}

static struct error *remark_on_sources(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    bool probabilities_only = false,
         has_contexts = producer_records(&diff->old_profile->header.producer, RECORDS_CONTEXTS);
    uint64_t covered = 0;
    FOR_EACH (pair, diff->pairs) {

        if (!pair->old_info || !pair->new_info)
            continue;
        probabilities_only |=
            pair->old_info->probabilities_only || pair->new_info->probabilities_only;
        covered = saturating_add(covered, profiling_info_work(pair->new_info));
    }
    diff->coverage = share_of(covered, profile_work(diff->new_profile));
    if (probabilities_only) {
        put_string(&comparison->text,
                   "A side gives only probabilities, so some sample sizes are estimates.");
        TRY(add_remark(comparison));
    }
    if (!has_contexts)
        return NULL;
    put_string(&comparison->text, "The old profile covers ");
    put_percent(&comparison->text, diff->coverage);
    put_string(&comparison->text, " of the new run's work.");
    return add_remark(comparison);
}

static struct error *check_comparable(const struct diff *diff)
{
    const struct diff_options *options = &diff->options;
    TRY(profile_check_compatible(&diff->old_profile->header, options->old_name,
                                 &diff->new_profile->header, options->new_name, "compare"));
    if (profile_has_data(diff->old_profile) && profile_has_data(diff->new_profile))
        return NULL;
    return error_new("%s: nothing to compare: the profile is empty, with no counts or other data",
                     profile_has_data(diff->old_profile) ? options->new_name : options->old_name);
}

struct error *diff_profiles(const struct profile *old_profile, const struct profile *new_profile,
                            const struct diff_options *options, struct diff *diff)
{
    *diff =
        (struct diff){.old_profile = old_profile, .new_profile = new_profile, .options = *options};
    diff->options.all |= options->fail_on >> SEVERITY_NOTE & 1;
    TRY(check_comparable(diff));
    CLEANUP(comparison_deinit)
    struct comparison comparison = {
        .diff = diff,
        .headers = {&old_profile->header, &new_profile->header},
        .sources_differ = producers_count_differently(&old_profile->header.producer,
                                                      &new_profile->header.producer),
        .work_per_run = {(double)profile_work(old_profile) / (double)old_profile->header.runs,
                         (double)profile_work(new_profile) / (double)new_profile->header.runs}};
    size_t most_remarks =
        MOST_OWN_REMARKS + (options->policy ? options->policy->acceptances.length : 0);
    TRY(pair_methods(&comparison.pairing, old_profile, new_profile));
    TRY_ALLOCATE(
        ARENA_COPY_LIST(&diff->arena, &diff->pairs, comparison.pairing.pairs) &&
        (diff->remarks.items = arena_allocate(&diff->arena, most_remarks, sizeof(char *))));
    FOR_EACH (pair, diff->pairs) {
        diff->methods_compared += pair->old_info && pair->new_info;
        TRY(judge_method(&comparison, pair));
    }
    if (!diff->methods_compared)
        return error_new("%s: nothing to compare: it has no method in common with %s",
                         options->new_name, options->old_name);
    SORT(comparison.changes, compare_changes);
    if (old_profile->header.family == FAMILY_JVM)
        TRY(find_causes(&comparison.changes, old_profile->header.runs, new_profile->header.runs));
    TRY(remark_on_recording(&comparison));
    TRY(remark_on_sources(&comparison));
    if (options->policy)
        TRY(apply_policy(&comparison, options->policy));
    return publish_changes(&comparison);
}
