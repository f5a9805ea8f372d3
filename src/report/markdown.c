/* A diff as a pull-request comment. */
#include "report/report.h"

#include "model/describe.h"
#include "render/markdown.h"

/* GitHub takes 65,536 characters. The rest is left for the last line, and for a bot's own text. */
enum { MOST_BYTES = 60000, MOST_FOLLOWERS_SHOWN = 10, MOST_REMARKS = 10 };

static void put_evidence(struct buffer *out, const struct change *change)
{
    put_string(out, "| | old | new |\n|---|--:|--:|\n");
    FOR_EACH (outcome, change->outcomes) {
        put_string(out, "| ");
        put_markdown_code(out, outcome->label);
        put_string(out, " | ");
        put_percent(out, outcome->old_share);
        put_string(out, " | ");
        put_percent(out, outcome->new_share);
        put_string(out, " |\n");
    }
    if (change->outcomes.length)
        return;
    put_format(out, "| %s | ", change_kind_names[change->rule->kind]);
    put_markdown_code(out, change->old_text);
    put_string(out, " | ");
    put_markdown_code(out, change->new_text);
    put_string(out, " |\n");
}

static void put_finding(struct buffer *out, struct buffer *text, const struct diff *diff,
                        const struct change *change)
{
    put_format(out, change->is_brief ? "\n- %s: " : "\n### %s: ", severity_names[change->severity]);
    put_change_title(out, change);
    put_string(out, change->is_brief ? ", in " : "\n\nIn ");
    put_change_place(text, change);
    flush_escaped(out, text, put_markdown_code);
    if (change->source.path) {
        put_string(out, " at ");
        put_format(text, "%s:%u", change->source.path, change->source.line);
        flush_escaped(out, text, put_markdown_code);
    }
    if (change->is_brief) {
        put_char(out, '\n');
        return;
    }
    if (source_quote(&change->source)) {
        put_string(out, "\n\n> ");
        put_markdown_code(out, source_quote(&change->source));
    }
    put_string(out, "\n\n");
    put_evidence(out, change);
    for (enum side side = OLD; side < SIDES; side++) {
        if (!change->decisions[side])
            continue;
        put_string(out, side == OLD ? "\nWas: " : "\nNow: ");
        put_markdown_text(out, change->decisions[side]);
        put_string(out, ".\n");
    }
    put_format(out, "\n%s\n", change->why);
    if (change->accepted) {
        put_string(out, "\nAccepted: ");
        put_markdown_code(out, change->accepted);
        put_char(out, '\n');
    }
    FOR_EACH (lead, change->leads) {
        put_string(out, lead == change->leads.items ? "\n- " : "- ");
        put_change_lead(text, diff, lead);
        flush_escaped(out, text, put_markdown_text);
        if (source_quote(&lead->place)) {
            put_string(out, ": ");
            put_markdown_code(out, source_quote(&lead->place));
        }
        put_char(out, '\n');
    }
    size_t followers = count_followers(diff, change);
    for (size_t i = 1; i <= MIN_OF(followers, MOST_FOLLOWERS_SHOWN); i++) {
        put_string(out, i == 1 ? "\n- With it, " : "- With it, ");
        put_change_title(out, &change[i]);
        put_string(out, ": ");
        put_change_place(text, &change[i]);
        flush_escaped(out, text, put_markdown_code);
        put_char(out, '\n');
    }
    if (followers > MOST_FOLLOWERS_SHOWN)
        put_format(out, "- With it, %zu more\n", followers - MOST_FOLLOWERS_SHOWN);
}

struct error *put_diff_markdown(struct buffer *out, const struct diff *diff, size_t among)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    size_t start = out->length, left_out = 0;
    if (diff_has_answer(diff)) {
        put_answer(&text, diff);
        flush_escaped(out, &text, put_markdown_text);
        put_string(out, "\n\n");
    }
    put_cost_summary(out, diff, "\n\n");
    put_string(out, diff->ledger.has_cost ? "\n\n" : "");
    if (diff->unjudged) {
        put_string(out, "**Unjudged:** ");
        put_markdown_text(out, diff->unjudged);
        put_string(out, ".\n\n");
    }
    put_diff_totals(out, diff);
    put_string(out, ".\n");
    for (size_t i = 0; i < MIN_OF(diff->findings.remarks.length, MOST_REMARKS); i++) {
        put_string(out, "\n> ");
        put_markdown_text(out, diff->findings.remarks.items[i]);
        put_char(out, '\n');
    }
    FOR_EACH (change, diff->findings.changes) {
        size_t before = out->length;
        if (change->cause)
            continue;
        if (!left_out)
            put_finding(out, &text, diff, change);
        if (left_out || out->length - start > MAX_OF(MOST_BYTES / among, MOST_BYTES / 10)) {
            out->length = before;
            left_out++;
        }
    }
    if (left_out)
        put_format(out, "\n%zu more findings are left out for length; `profdiff` lists them all.\n",
                   left_out);
    return buffer_status(out);
}

struct error *report_markdown(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    put_format(out, "## JIT profile: %s\n\n", ruling_labels[diff->verdict.ruling]);
    return put_diff_markdown(out, diff, 1);
}
