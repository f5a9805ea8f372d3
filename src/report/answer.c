/* The sentences that open a report: is it slower, by how much, where, and what to do. */
#include "report/report.h"

#include <math.h>

/* The first finding of that severity whose cost or time moved, or NULL. */
static const struct change *first_finding(const struct diff *diff, enum severity severity)
{
    FOR_EACH (change, diff->findings.changes) {
        if (!change->cause && change->severity == severity && fabs(change_size(change)) > 0)
            return change;
    }
    return NULL;
}

static void put_where(struct buffer *out, const char *before, const struct change *change)
{
    if (change && change->source.path)
        put_format(out, "%s at %s:%u", before, change->source.path, change->source.line);
    else if (change)
        put_format(out, "%s in %s", before, change->method);
}

/* The change in the whole run, according to whichever decided. */
static double whole_change(const struct diff *diff)
{
    return diff->verdict.is_by_clock     ? diff->verdict.measured.impact
           : diff->verdict.is_by_samples ? diff->evidence.sampled.impact
                                         : diff->ledger.impact;
}

static void put_amount(struct buffer *out, const struct diff *diff)
{
    double percent = fabs(whole_change(diff)) * 100;
    if (diff->verdict.is_by_samples)
        put_format(out, " by about %.0f%%", percent);
    else
        put_format(out, " by %s %.*f%%", diff->verdict.is_by_clock ? "a measured" : "an estimated",
                   percent < 1     ? 2
                   : percent < 100 ? 1
                                   : 0,
                   percent);
}

/* Only estimates add up exactly. A sampled part may exceed the whole by chance. */
static bool exceeds_whole(const struct diff *diff, const struct change *rise)
{
    return !diff->verdict.is_by_clock && !diff->verdict.is_by_samples &&
           fabs(rise->measured) <= 0 && rise->impact > diff->ledger.impact + diff->options.budget;
}

static void put_slower(struct buffer *out, const struct diff *diff)
{
    const struct change *rise = first_finding(diff, SEVERITY_REGRESSION);
    put_string(out, "Slower");
    put_amount(out, diff);
    put_where(out, ", most of all", rise);
    put_format(out, ". Fix it%s, or accept the cost if it is intended.", rise ? " there" : "");
    if (!rise || !exceeds_whole(diff, rise))
        return;
    put_string(out, " That rise is larger than the whole, as other costs fell");
    put_where(out, ", most of all", first_finding(diff, SEVERITY_IMPROVEMENT));
    put_char(out, '.');
}

static void put_not_slower(struct buffer *out, const struct diff *diff)
{
    const struct change *rise = first_finding(diff, SEVERITY_REGRESSION);
    if (diff->verdict.has_gain) {
        put_string(out, "Faster");
        put_amount(out, diff);
        put_where(out, ", most of all", first_finding(diff, SEVERITY_IMPROVEMENT));
    } else {
        put_string(out, "No slowdown counts against the budget");
    }
    if (rise && rise->is_urgent) {
        put_where(out, ". Still, look at the rise", rise);
        put_char(out, '.');
    } else {
        put_string(out, ". Nothing needs fixing.");
    }
}

void put_answer(struct buffer *out, const struct diff *diff)
{
    if (diff->verdict.ruling == RULING_UNJUDGED)
        put_string(out, "Whether it is slower cannot be told yet.");
    else if (diff->verdict.ruling == RULING_PASS)
        put_not_slower(out, diff);
    else if (whole_change(diff) > diff->options.budget)
        put_slower(out, diff);
    else
        put_string(out,
                   "It fails on the findings below. Fix them, or accept those that are intended.");
}
