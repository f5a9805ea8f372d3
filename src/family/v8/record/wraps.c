#include "family/v8/record/wraps.h"

#include "family/v8/profile/profile.h"

static const double wrap = 0x1p32;

/* A program's counts may take this much less, or more, time than those that were timed. */
static const double least_pace = 0.5, most_pace = 1.5;

/* For a thread that ended without timing any: faster than a processor can count. */
static const double least_microseconds_a_count = 0.0007;

/* What a thread had done when it logged the script "proftools-preload-clock-CPU-COUNTS". */
struct clock_mark {
    struct sampled_time sampled;
    uint64_t processor_microseconds, timed_counts;
};

static bool read_mark(const struct script *script, struct clock_mark *mark)
{
    struct slice url = slice_of(script->url);
    mark->sampled = script->sampled_before;
    return take_prefix(&url, RECORDER_SCRIPT "-clock-") &&
           take_unsigned(&url, &mark->processor_microseconds) && take_prefix(&url, "-") &&
           take_unsigned(&url, &mark->timed_counts);
}

/* Samples go by the wall clock, which on a busy machine runs ahead of the thread's own time. */
static double time_counting(struct clock_mark from, struct clock_mark to)
{
    double counting = to.sampled.counting - from.sampled.counting,
           in_scripts = to.sampled.in_scripts - from.sampled.in_scripts,
           processor = (double)to.processor_microseconds - (double)from.processor_microseconds;
    return in_scripts > processor ? counting * processor / in_scripts : counting;
}

static double estimate_counts(const struct v8_log *log)
{
    struct clock_mark start = {0}, end = {0}, mark;
    FOR_EACH (script, log->scripts) {
        if (read_mark(*script, &mark))
            *(mark.timed_counts ? &end : &start) = mark;
    }
    double timed = end.timed_counts ? time_counting(start, end) : 0;
    if (timed <= 0)
        return log->sampled.counting / least_microseconds_a_count;
    return time_counting((struct clock_mark){0}, end) / timed * (double)end.timed_counts;
}

bool counter_has_wrapped(const struct v8_log *log)
{
    double made = estimate_counts(log), explained = (double)log->increments;
    return made >= least_pace * (explained + wrap) && made > most_pace * explained;
}
