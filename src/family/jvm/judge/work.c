/* Whole methods: those that appear or disappear, and those whose share of the work moves. */
#include "diff/comparison.h"

#include "diff/likeness.h"
#include "family/jvm/family.h"
#include "model/describe.h"

/* A smaller move is not even shown beneath a finding. */
static const double least_factor = 1.25;

/* A method's work in one run. */
struct work {
    double mean, low, high;
};

static struct work work_on(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    uint64_t runs = comparison->headers[side]->runs;
    if (!info)
        return (struct work){0};
    struct count_range range = profiling_info_work_range(info);
    return (struct work){(double)profiling_info_work(info) / (double)runs,
                         info->runs < runs ? 0 : (double)range.low, (double)range.high};
}

static double share_on(const struct comparison *comparison, enum side side, double work)
{
    return comparison->work_per_run[side] > 0 ? work / comparison->work_per_run[side] : 0;
}

static struct error *describe_work(struct comparison *comparison, enum side side, double mean,
                                   const char **text)
{
    struct buffer *out = &comparison->text;
    *text = "absent";
    if (!comparison->infos[side])
        return NULL;
    put_percent(out,
                (uint32_t)MIN_OF(share_on(comparison, side, mean) * SHARE_ALL + 0.5, SHARE_ALL));
    put_string(out, " of the work (");
    put_grouped(out,
                profiling_info_work(comparison->infos[side]) / comparison->headers[side]->runs);
    put_string(out, " a run)");
    return take_text(comparison, text);
}

/*
 * Both the work and its share must move: a longer run changes only one, and so does a hot
 * neighbour.
 */
static bool has_moved(const struct comparison *comparison, enum side hotter, double more,
                      double less)
{
    double factor = comparison->thresholds[HOTNESS_FACTOR];
    double share = share_on(comparison, hotter, more),
           lesser_share = share_on(comparison, !hotter, less);
    return more >= less * factor && share >= lesser_share * factor &&
           share - lesser_share >= comparison->thresholds[METHOD_SHARE];
}

static const char *doubt_about_work(const struct comparison *comparison,
                                    const struct work work[SIDES], enum side hotter)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    if (!has_moved(comparison, hotter, work[hotter].mean, work[!hotter].mean))
        return "It is too small a part of the work to matter.";
    if (!has_moved(comparison, hotter, work[hotter].low, work[!hotter].high))
        return DOUBT_VARIED;
    if (comparison->sources_differ)
        return "The two sources count work differently.";
    if (!old_info || !new_info)
        return NULL;
    if ((comparison->headers[OLD]->producer.mode | comparison->headers[NEW]->producer.mode) &
        MODE_TIERED)
        return "With the default tiers a method stops counting once it is compiled, so its share "
               "is chance.";
    return doubt_if_wrapped(comparison);
}

struct error *judge_work(struct comparison *comparison)
{
    static const struct finding lone[SIDES] = {
        [OLD] = {CHANGE_METHOD, SEVERITY_CHANGE, "method disappeared",
                 .why = "It was hot, and is now gone or too cold for the JIT to compile."},
        [NEW] = {CHANGE_METHOD, SEVERITY_CHANGE, "method appeared",
                 .why = "It is hot, so the JIT will compile it and spend inlining budget on it."}};
    static const struct finding moved[SIDES] = {
        [OLD] = {CHANGE_HOTNESS, SEVERITY_CHANGE, "method cooled down",
                 .why = "The JIT is less likely to inline it, and compiles it later."},
        [NEW] = {CHANGE_HOTNESS, SEVERITY_CHANGE, "method heated up",
                 .why =
                     "More of the run is spent here, and the JIT will favour it when inlining."}};
    struct work work[SIDES] = {work_on(comparison, OLD), work_on(comparison, NEW)};
    bool is_lone = !comparison->infos[OLD] || !comparison->infos[NEW];
    enum side hotter = !comparison->infos[OLD] || work[NEW].mean > work[OLD].mean ? NEW : OLD;
    bool is_warm = work[hotter].mean >= comparison->thresholds[MIN_SAMPLES];
    if (is_lone ? !is_warm && !comparison->diff->options.all
                : !is_warm || are_within_factor(
                                  work[OLD].mean, work[NEW].mean,
                                  MIN_OF(least_factor, comparison->thresholds[HOTNESS_FACTOR])))
        return NULL;
    struct finding finding = (is_lone ? lone : moved)[hotter];
    finding.doubt =
        is_warm ? doubt_about_work(comparison, work, hotter) : "It ran too rarely to matter.";
    TRY(describe_work(comparison, OLD, work[OLD].mean, &finding.texts[OLD]));
    TRY(describe_work(comparison, NEW, work[NEW].mean, &finding.texts[NEW]));
    return report_even_as_note(comparison, finding);
}
