/* Whether the tests, which were recorded, resemble production, which was read live. */
#include "family/jvm/judge/live.h"

#include "findings/remarks.h"
#include "model/describe.h"
#include "model/ranking.h"

/* A method, or some lines of one, that only production ran. */
struct gap {
    struct subject subject;
    double share; /* of production's time, or without samples of its counted work */
    bool is_hot;
};

struct survey {
    struct live_diff *diff;
    VECTOR(struct gap) gaps;
    double judged, missed; /* the shares of all the methods that were looked at, and of the gaps */
};

static void survey_deinit(struct survey *survey)
{
    vector_release(&survey->gaps);
}

static double share_of_method(const struct live_diff *diff, const struct profiling_info *info)
{
    double work = diff->comparison->work_per_run[diff->live] *
                  (double)diff->comparison->headers[diff->live]->runs;
    return has_time_shares(&diff->shares) ? method_time_share(&diff->shares, info->name)
                                          : (double)profiling_info_work(info) / MAX_OF(work, 1);
}

static struct error *add_gap(struct survey *survey, struct subject subject, double share)
{
    bool is_hot = share >= survey->diff->comparison->thresholds[METHOD_SHARE];
    survey->missed += share;
    TRY_ALLOCATE(share <= 0 || VECTOR_PUSH(&survey->gaps, (struct gap){subject, share, is_hot}));
    return NULL;
}

/* The count of a type check leaves out nulls, and up to JDK 21 failures. */
static bool only_production_ran(const struct live_diff *diff, const struct subject *subject)
{
    const struct site *tested = subject->sites[!diff->live];
    return subject_has_both_sites(subject) && subject->sites[diff->live]->count &&
           tested->known & SITE_HAS_COUNT && !tested->count && !tested->failed &&
           !tristate_is_true(tested->null_seen);
}

/* A line counts once, at its first site, and only if the tests ran none of its sites. */
static bool stands_for_missed_line(const struct live_diff *diff, subject_list sites,
                                   const struct subject *subject)
{
    uint32_t line = subject->sites[diff->live]->line;
    FOR_EACH (other, sites) {
        if (subject_has_both_sites(other) && other->sites[diff->live]->line == line &&
            (other->sites[!diff->live]->count ||
             (other < subject && only_production_ran(diff, other))))
            return false;
    }
    return true;
}

/* Time on no known line is divided as the method's counts are. */
static struct error *find_missed_lines(struct survey *survey, const struct profiling_info *info,
                                       subject_list sites)
{
    const struct live_diff *diff = survey->diff;
    const struct subject *hottest = NULL;
    double on_lines = 0, off_lines = 0, most = 0,
           unplaced = has_time_shares(&diff->shares) ? line_time_share(&diff->shares, info->name, 0)
                                                     : share_of_method(diff, info);
    FOR_EACH (subject, sites) {
        if (!only_production_ran(diff, subject))
            continue;
        const struct site *site = subject->sites[diff->live];
        double own = site->line ? line_time_share(&diff->shares, info->name, site->line) : 0,
               part = unplaced * share_of(site->count, profiling_info_work(info)) / SHARE_ALL;
        own = own > 0 && stands_for_missed_line(diff, sites, subject) ? own : 0;
        on_lines += own;
        off_lines = MAX_OF(off_lines, part);
        hottest = own + part > most ? subject : hottest;
        most = MAX_OF(most, own + part);
    }
    return hottest ? add_gap(survey, *hottest, on_lines + off_lines) : NULL;
}

static struct error *compare_call(struct live_diff *diff, const struct subject *call)
{
    if (!subject_has_both_sites(call) || live_morphism(diff, call, diff->live) < MEGAMORPHIC ||
        live_morphism(diff, call, !diff->live) >= MEGAMORPHIC)
        return NULL;
    const char *doubt = NULL;
    if (!live_site_is_warm(diff, call))
        doubt = "It ran too rarely to judge.";
    else if (site_morphism(call->sites[!diff->live]) >= MEGAMORPHIC)
        doubt = "The tests see three types or more here too, in other shares or another order.";
    return live_report(diff, call, &jvm_rules[MEGAMORPHIC_IN_PRODUCTION], doubt);
}

static struct error *survey_method(struct survey *survey, const struct method_pair *methods)
{
    struct live_diff *diff = survey->diff;
    struct comparison *comparison = diff->comparison;
    const struct profiling_info *info = info_on(methods, diff->live),
                                *tested = info_on(methods, !diff->live);
    /* A generated method has no line to test, and its name may differ from one JVM to the next. */
    if (!info || !live_turn_to(diff, info) || (!tested && FAMILY_JVM->is_generated(info)))
        return NULL;
    survey->judged += share_of_method(diff, info);
    if (!tested)
        return add_gap(survey, subject_of_methods(methods), share_of_method(diff, info));
    TRY(pair_sites(comparison->pairing, methods, &comparison->site_pairs));
    FOR_EACH (subject, comparison->site_pairs)
        TRY(compare_call(diff, subject));
    return find_missed_lines(survey, info, comparison->site_pairs);
}

static int compare_largest_first(const void *a_pointer, const void *b_pointer)
{
    const struct gap *a = a_pointer, *b = b_pointer;
    int order = COMPARE(b->share, a->share);
    order =
        order ? order : COMPARE((uintptr_t)a->subject.infos[NEW], (uintptr_t)b->subject.infos[NEW]);
    return order ? order
                 : COMPARE((uintptr_t)a->subject.infos[OLD], (uintptr_t)b->subject.infos[OLD]);
}

/* A server's time may be spread so thinly that no gap is hot, while together they are. */
static struct error *report_gaps(struct survey *survey)
{
    enum { MOST_SMALL_GAPS = 10 };
    double left = survey->missed, tolerated = survey->judged / 10;
    bool is_pruned = profile_is_pruned(survey->diff->comparison->headers[!survey->diff->live]);
    SORT(survey->gaps, compare_largest_first);
    FOR_EACH (gap, survey->gaps) {
        bool matters =
            gap->is_hot || (left > tolerated && gap - survey->gaps.items < MOST_SMALL_GAPS);
        const char *doubt = !matters ? "It is too small a part of production to matter."
                            : is_pruned && !gap->subject.sites[NEW]
                                ? "The tests' profile was pruned, and may have had it."
                                : NULL;
        TRY(live_report(survey->diff, &gap->subject,
                        &jvm_rules[gap->subject.sites[NEW] ? LINE_UNTESTED : METHOD_UNTESTED],
                        doubt));
        left -= gap->share;
    }
    return NULL;
}

static struct error *remark_on_coverage(const struct survey *survey)
{
    struct comparison *comparison = survey->diff->comparison;
    struct buffer *out = &comparison->text;
    comparison->findings->coverage =
        survey->judged > 0 ? share_of_fraction(1 - survey->missed / survey->judged) : 0;
    put_format(out, "The tests (%s) reach the code that has ",
               survey->diff->live == NEW ? "old" : "new");
    put_percent(out, comparison->findings->coverage);
    put_format(out, " of production's %s in profiled methods.",
               has_time_shares(&survey->diff->shares) ? "time" : "counted work");
    if (profile_is_pruned(comparison->headers[!survey->diff->live]))
        put_string(out, " Their profile was pruned, so they may reach more; compare a whole one.");
    else if (survey->gaps.length)
        put_string(out, " If they were recorded with --include or --exclude, give the same here.");
    return take_remark(comparison);
}

struct error *compare_tests_with_live(struct live_diff *diff)
{
    CLEANUP(survey_deinit) struct survey survey = {.diff = diff};
    FOR_EACH (methods, diff->comparison->pairing->pairs)
        TRY(survey_method(&survey, methods));
    TRY(report_gaps(&survey));
    return remark_on_coverage(&survey);
}
