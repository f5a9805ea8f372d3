#include "report/report.h"

#include "base/output.h"
#include "model/describe.h"

#include <math.h>

static const struct {
    const char *name, *extension;
    diff_renderer *render;
} formats[] = {
    {"text", ".txt", report_text},         {"json", ".json", report_json},
    {"markdown", ".md", report_markdown},  {"github", NULL, report_github},
    {"html", ".html", report_html},        {"unified", ".diff", report_unified},
    {"unified", ".patch", report_unified}, {"policy", ".yaml", report_policy},
};

struct error *report_choose(const char *name, const char *path, diff_renderer **render)
{
    *render = report_text;
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        if (name ? !strcmp(name, formats[i].name)
                 : formats[i].extension && output_has_extension(path, formats[i].extension)) {
            *render = formats[i].render;
            return NULL;
        }
    }
    return name ? error_new("cannot write the format '%s'; choose text, json, markdown, github, "
                            "html, unified or policy",
                            name)
                : NULL;
}

const char *const ruling_names[] = {"pass", "fail", "unjudged"}, *const ruling_labels[] = {
                                                                     "PASS", "FAIL", "UNJUDGED"};

void put_diff_totals(struct buffer *out, const struct diff *diff)
{
    for (int severity = 0; severity < SEVERITY_NOTE; severity++) {
        put_string(out, severity ? ", " : "");
        put_counted(out, diff->findings.totals[severity], severity_names[severity]);
    }
    if (diff->findings.followers)
        put_format(out, " (%zu more follow from these)", diff->findings.followers);
    if (diff->findings.accepted)
        put_format(out, ", %zu accepted", diff->findings.accepted);
    put_string(out, " in ");
    put_counted(out, diff->findings.methods_compared, "method");
    put_string(out, " compared");
}

static void put_budget(struct buffer *out, const struct diff *diff)
{
    const struct verdict *verdict = &diff->verdict;
    const struct evidence *evidence = &diff->evidence;
    const char *relation =
        verdict->ruling == RULING_UNJUDGED     ? "not judged against"
        : verdict->ruling == RULING_FAIL       ? "over"
        : verdict->has_gain                    ? "a gain beyond"
        : evidence->impact <= evidence->budget ? "within"
        : evidence->charged.high <= evidence->budget
            ? "of which what is not accepted is within"
            : "which is chance between runs of the same code, and so is not held against";
    put_format(out, ", %s the budget of %g%%", relation, evidence->budget * 100);
    if (verdict->has_gain && !diff->options.is_between_commits)
        put_string(out, "; a bless would lock it in");
    if (verdict->ruling == RULING_PASS && evidence->work_not_done > evidence->budget)
        put_string(out, "; the run did less work, which is no gain");
    if (verdict->margin > evidence->budget / 2)
        put_format(out, "; chance between runs is up to %.1f%%", verdict->margin * 100);
}

static void put_estimate(struct buffer *out, const struct diff *diff)
{
    bool has_parts = false;
    put_string(out, diff->options.per ? "Estimated cost of a call: " : "Estimated cost: ");
    put_impact(out, diff->ledger.impact);
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        double impact = part_rise(diff->ledger.totals, part);
        if (fabs(impact) < MAX_OF(0.0005, fabs(diff->ledger.impact) / 200))
            continue;
        put_format(out, "%s%s ", has_parts ? ", " : " (", cost_part_names[part]);
        put_impact(out, impact);
        has_parts = true;
    }
    put_string(out, has_parts ? ")" : "");
    if (diff->options.has_budget && !diff->verdict.is_by_clock && !diff->verdict.is_by_samples)
        put_budget(out, diff);
    put_char(out, '.');
}

void put_measurement(struct buffer *out, const struct diff *diff)
{
    const struct verdict *verdict = &diff->verdict;
    const struct measurement *measured = &verdict->measured;
    double budget = gate_time_budget(diff->options.budget);
    put_string(out, "Measured time: ");
    put_impact(out, measured->impact);
    put_string(out, " (");
    put_impact(out, measured->low);
    put_string(out, " to ");
    put_impact(out, measured->high);
    put_string(out, ", in ");
    put_counted(out, measured->runs, "run");
    put_string(out, " of each side)");
    if (verdict->is_by_clock)
        put_format(out, ", %s the budget of %g%%",
                   verdict->ruling == RULING_FAIL ? "over"
                   : verdict->has_gain            ? "a gain beyond"
                   : measured->impact <= budget   ? "within"
                                                  : "of which what is not accepted is within",
                   budget * 100);
    else if (measured->high <= budget)
        put_string(out, ", which does not overrule the counts");
    else if (!measurement_has_size(measured))
        put_string(out, ", too few to tell; raise --time or 'time'");
    if (verdict->is_by_clock && verdict->has_gain && !diff->options.is_between_commits)
        put_string(out, "; a bless would lock it in");
    put_string(out, verdict->is_by_clock ? ". The clock decided." : ". The counts decided.");
}

static void put_sampled(struct buffer *out, const struct diff *diff)
{
    const struct verdict *verdict = &diff->verdict;
    const struct sampled_change *sampled = &diff->evidence.sampled;
    put_format(out, "Sampled time: about %+.0f%% (%+.0f%% to %+.0f%%)", sampled->impact * 100,
               sampled->low * 100, sampled->high * 100);
    if (verdict->is_by_samples)
        put_format(out, ", %s the budget of %g%%%s. The samples decided",
                   verdict->has_gain ? "a gain beyond" : "over", diff->options.budget * 100,
                   verdict->has_gain && !diff->options.is_between_commits
                       ? "; a bless would lock it in"
                       : "");
    put_char(out, '.');
}

static bool samples_have_a_say(const struct diff *diff)
{
    return diff->verdict.samples_agree || diff->verdict.obstacle == OBSTACLE_SAMPLES;
}

void put_cost_summary(struct buffer *out, const struct diff *diff, const char *between)
{
    if (!diff->ledger.has_cost)
        return;
    if (diff->verdict.measured.runs) {
        put_measurement(out, diff);
        put_string(out, between);
    } else if (samples_have_a_say(diff)) {
        put_sampled(out, diff);
        put_string(out, between);
    }
    put_estimate(out, diff);
    if (diff->options.has_budget && !diff->verdict.measured.runs)
        put_string(out, " Nothing was timed.");
}

void put_change_title(struct buffer *out, const struct change *change)
{
    bool has_both = fabs(change->measured) > 0 && change->rule->kind != CHANGE_TIME;
    put_string(out, change->rule->title);
    if (has_both) {
        put_string(out, ", ");
        put_impact(out, change->measured);
        put_string(out, " measured");
    }
    if (fabs(change->impact) < 0.00005)
        return;
    bool is_contrary = !has_both && change_goes_against_its_rule(change);
    put_string(out, is_contrary ? ", but " : ", ");
    put_impact(out, change->impact);
    put_string(out, is_contrary ? " in all" : "");
    put_string(out, has_both ? " estimated" : "");
}

void put_change_place(struct buffer *out, const struct change *change)
{
    const struct site *site = change_site(change);
    put_string(out, change->method);
    if (site && !site->kind->in_code)
        put_format(out, ", %s", site->kind->label);
    if (site)
        put_format(out, " #%d", site->index);
    if (change->moved && change->old_site)
        put_format(out, " (moved from %s #%d)", change->old_info->name, change->old_site->index);
}

void put_samples_of(struct buffer *out, const struct profiling_info *info, const struct site *site)
{
    if (site->known & SITE_HAS_COUNT)
        put_grouped(out, site->count / MAX_OF(info->runs, 1));
    else
        put_string(out, "unknown");
}

void put_change_lead(struct buffer *out, const struct diff *diff, const struct lead *lead)
{
    put_string(out, lead->type ? "new type: " : "new caller: ");
    put_lead(out, diff->new_profile->header.family, lead);
}

size_t count_followers(const struct diff *diff, const struct change *change)
{
    const struct change *next = change + 1,
                        *end = diff->findings.changes.items + diff->findings.changes.length;
    while (next < end && next->cause == change)
        next++;
    return (size_t)(next - change - 1);
}
