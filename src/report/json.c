/* A diff for scripts. */
#include "report/report.h"

#include "render/emitter.h"

#include <math.h>

static void emit_fraction(struct emitter *emitter, const char *key, double fraction)
{
    emit_key(emitter, key);
    put_format(emitter->out, "%.6f", fabs(fraction) < 5e-7 ? 0 : fraction);
}

static void emit_cost(struct emitter *emitter, const struct diff *diff)
{
    emit_fraction(emitter, "impact", diff->ledger.impact);
    emit_open(emitter, "impact_parts", '{');
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++)
        emit_fraction(emitter, cost_part_names[part], part_rise(diff->ledger.totals, part));
    emit_close(emitter, '}');
    if (!diff->options.has_budget)
        return;
    emit_fraction(emitter, "budget", diff->options.budget);
    emit_fraction(emitter, "margin", diff->verdict.margin);
    const struct sampled_change *sampled = &diff->evidence.sampled;
    if (sampled->is_known) {
        emit_open(emitter, "sampled", '{');
        emit_fraction(emitter, "impact", sampled->impact);
        emit_fraction(emitter, "low", sampled->low);
        emit_fraction(emitter, "high", sampled->high);
        emit_close(emitter, '}');
    }
    const struct measurement *measured = &diff->verdict.measured;
    if (!measured->runs)
        return;
    emit_open(emitter, "measured", '{');
    emit_fraction(emitter, "impact", measured->impact);
    emit_fraction(emitter, "low", measured->low);
    emit_fraction(emitter, "high", measured->high);
    emit_count(emitter, "runs", measured->runs);
    emit_close(emitter, '}');
}

static void emit_place(struct emitter *emitter, const struct source_place *place)
{
    emit_text(emitter, "file", place->path);
    if (place->path)
        emit_count(emitter, "line", place->line);
}

static void emit_leads(struct emitter *emitter, const struct change *change, bool of_types)
{
    if (!change->leads.length)
        return;
    emit_open(emitter, of_types ? "new_types" : "new_callers", '[');
    FOR_EACH (lead, change->leads) {
        if ((lead->type != NULL) != of_types)
            continue;
        emit_open(emitter, NULL, '{');
        emit_text(emitter, "type", lead->type);
        emit_text(emitter, "method", lead->method);
        if (!of_types)
            emit_count(emitter, "calls", lead->calls);
        emit_place(emitter, &lead->place);
        emit_close(emitter, '}');
    }
    emit_close(emitter, ']');
}

static void emit_change(struct emitter *emitter, const struct diff *diff,
                        const struct change *change, size_t cause)
{
    const struct site *site = change_site(change);
    emitter->line_break = "\n  ";
    emit_open(emitter, NULL, '{');
    emit_text(emitter, "method", change->method);
    if (change->has_index)
        emit_integer(emitter, "index", site->index);
    emit_word(emitter, "rule", change->rule->id);
    emit_word(emitter, "kind", change_kind_names[change->rule->kind]);
    emit_word(emitter, "severity", severity_names[change->severity]);
    emit_text(emitter, "old", change->old_text);
    emit_text(emitter, "new", change->new_text);
    emit_text(emitter, "title", change->rule->title);
    emit_text(emitter, "why", change->why);
    emit_count(emitter, "cost", change->executions);
    if (diff->ledger.has_cost)
        emit_fraction(emitter, "impact", change->impact);
    if (fabs(change->measured) > 0)
        emit_fraction(emitter, "measured_impact", change->measured);
    if (change->time_share > 0)
        emit_fraction(emitter, "time_share", change->time_share);
    emit_text(emitter, "old_decision", change->decisions[OLD]);
    emit_text(emitter, "new_decision", change->decisions[NEW]);
    if (change->old_site)
        emit_integer(emitter, "old_index", change->old_site->index);
    if (site) {
        emit_word(emitter, "site", site->kind->name);
        emit_text(emitter, "op", site_shown_op(site));
    }
    if (change->old_info && strcmp(change->old_info->name, change->method) != 0)
        emit_text(emitter, "old_method", change->old_info->name);
    if (change->cause)
        emit_count(emitter, "cause", cause);
    emit_text(emitter, "accepted", change->accepted);
    emit_place(emitter, &change->source);
    emit_leads(emitter, change, true);
    emit_leads(emitter, change, false);
    emit_close(emitter, '}');
}

struct error *report_json(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    struct emitter emitter = {.out = out, .json = true};
    size_t listed = 0, cause = 0;
    emit_open(&emitter, NULL, '{');
    emit_word(&emitter, "verdict", ruling_names[diff->verdict.ruling]);
    emit_text(&emitter, "unjudged", diff->unjudged);
    emit_word(&emitter, "decided_by",
              diff->verdict.is_by_clock     ? "clock"
              : diff->verdict.is_by_samples ? "samples"
                                            : "counts");
    emit_count(&emitter, "methods_compared", diff->findings.methods_compared);
    if (profile_work(diff->new_profile))
        emit_share(&emitter, "coverage", diff->findings.coverage);
    if (diff->ledger.has_cost)
        emit_cost(&emitter, diff);
    emitter.line_break = "\n ";
    emit_open(&emitter, "changes", '[');
    FOR_EACH (change, diff->findings.changes) {
        if (change->severity == SEVERITY_NOTE && !diff->options.all)
            continue;
        cause = change->cause ? cause : listed;
        emit_change(&emitter, diff, change, cause);
        listed++;
    }
    emit_close(&emitter, ']');
    emitter.line_break = "\n ";
    emit_open(&emitter, "remarks", '[');
    FOR_EACH (remark, diff->findings.remarks)
        emit_text(&emitter, NULL, *remark);
    put_string(out, "]}\n");
    return buffer_status(out);
}
