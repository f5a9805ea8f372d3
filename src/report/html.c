/* A diff as a page. */
#include "report/report.h"

#include "render/page.h"

static void put_code(struct buffer *out, const char *text)
{
    put_string(out, "<code>");
    page_put_name(out, text);
    put_string(out, "</code>");
}

static void put_evidence(struct buffer *out, const struct change *change)
{
    if (!change->outcomes.length) {
        put_string(out, "<div><p><b>old</b> ");
        put_code(out, change->old_text);
        put_string(out, "</p><p><b>new</b> ");
        put_code(out, change->new_text);
        put_string(out, "</p></div>");
        return;
    }
    put_string(
        out,
        "<div><div class=\"row pair dim\"><span></span><b>old</b><span></span><b>new</b></div>");
    FOR_EACH (outcome, change->outcomes) {
        put_string(out, "<div class=\"row pair\">");
        put_code(out, outcome->label);
        page_put_bar(out, "plain", outcome->old_share);
        page_put_bar(out, "mono", outcome->new_share);
        put_string(out, "</div>");
    }
    put_string(out, "</div>");
}

static void put_source(struct buffer *out, const struct source_place *source)
{
    if (!source->path)
        return;
    put_string(out, "<div><span class=\"dim\">");
    page_put_name(out, source->path);
    put_format(out, ":%u</span><pre>", source->line);
    uint32_t number = source->excerpt_line;
    FOR_EACH (line, source->excerpt) {
        put_format(out, "%s%4u ", number == source->line ? "<mark>" : "", number);
        page_put_name(out, *line);
        put_string(out, number++ == source->line ? "</mark>\n" : "\n");
    }
    put_string(out, "</pre></div>");
}

static void put_finding(struct buffer *out, struct buffer *text, const struct diff *diff,
                        const struct change *change)
{
    const char *severity = severity_names[change->severity];
    put_format(out,
               "<details class=\"item\" data-kind=\"%s\" data-severity=\"%s\"%s><summary><b "
               "class=\"%s\">%s</b> <b>",
               change_kind_names[change->rule->kind], severity,
               change->severity == SEVERITY_NOTE || change->is_brief ? "" : " open", severity,
               severity);
    put_change_title(out, change);
    put_string(out, "</b> in ");
    put_change_place(text, change);
    flush_escaped(out, text, put_code);
    put_string(out, "</summary><div class=\"beside\">");
    put_evidence(out, change);
    put_source(out, &change->source);
    put_string(out, "</div>");
    for (enum side side = OLD; side < SIDES; side++) {
        if (!change->decisions[side])
            continue;
        put_string(out, side == OLD ? "<p>Was: " : "<p>Now: ");
        page_put_name(out, change->decisions[side]);
        put_string(out, ".</p>");
    }
    put_format(out, "<p>%s</p>", change->why);
    if (change->accepted) {
        put_string(out, "<p>Accepted: ");
        page_put_name(out, change->accepted);
        put_string(out, "</p>");
    }
    size_t followers = count_followers(diff, change);
    for (size_t i = 1; i <= followers; i++) {
        put_format(out, "%s<li>With it, %s: ", i == 1 ? "<ul class=\"dim\">" : "",
                   change[i].rule->title);
        put_change_place(text, &change[i]);
        flush_escaped(out, text, put_code);
        put_string(out, i == followers ? "</li></ul>" : "</li>");
    }
    put_string(out, "</details>\n");
}

struct error *put_diff_html(struct buffer *out, const struct diff *diff, bool with_controls)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_format(out, "<p><b class=\"%s\">%s</b> ", diff->failed ? "fail" : "pass",
               diff->failed ? "FAIL" : "PASS");
    put_diff_totals(out, diff);
    put_string(out, " with ");
    put_code(out, diff->options.old_name);
    put_string(out, ".</p>\n");
    if (diff->has_cost) {
        put_string(out, "<p><b>");
        put_cost_summary(out, diff);
        put_string(out, "</b></p>\n");
    }
    FOR_EACH (remark, diff->remarks) {
        put_string(out, "<p class=\"change\">");
        page_put_name(out, *remark);
        put_string(out, "</p>\n");
    }
    TRY(page_put_overview(out, diff->old_profile, diff->new_profile));
    if (with_controls)
        page_put_controls(out);
    FOR_EACH (change, diff->changes) {
        if (!change->cause)
            put_finding(out, &text, diff, change);
    }
    return buffer_status(out);
}

struct error *report_html(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    page_open(out, "JIT profile changes");
    TRY(put_diff_html(out, diff, true));
    page_close(out);
    return buffer_status(out);
}
