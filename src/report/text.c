/*
 * A diff for the terminal. No line starts with a name, which a CI system could take for a command.
 */
#include "report/report.h"

#include "base/escape.h"
#include "model/describe.h"
#include "render/color.h"

enum { MOST_FOLLOWERS_SHOWN = 6, MOST_BRIEF_SHOWN = 10, COLUMN = 13 };

struct page {
    struct buffer *out;
    const struct diff *diff;
    bool color;
    struct buffer text;
};

static void page_deinit(struct page *page)
{
    buffer_deinit(&page->text);
}

static void flush(struct page *page, const char *color)
{
    put_color(page->out, page->color && color, color);
    flush_escaped(page->out, &page->text, put_escaped);
    put_color(page->out, page->color && color, COLOR_RESET);
}

static void put_heading(struct page *page, const struct change *change)
{
    static const char *const colors[] = {COLOR_RED, COLOR_YELLOW, COLOR_GREEN, COLOR_CYAN};
    if (change->source.path) {
        put_format(&page->text, "%s%s:%u: ", strchr(": #", *change->source.path) ? "./" : "",
                   change->source.path, change->source.line);
        flush(page, COLOR_BOLD);
    }
    put_format(&page->text, "%s: ", severity_names[change->severity]);
    flush(page, colors[change->severity]);
    put_change_title(&page->text, change);
    flush(page, COLOR_BOLD);
    put_format(page->out, " [%s]", change_kind_names[change->rule->kind]);
}

static void put_quote(struct page *page, const struct source_place *place)
{
    if (!source_quote(place))
        return;
    put_format(&page->text, "  %5u | %s", place->line, source_quote(place));
    flush(page, COLOR_DIM);
    put_char(page->out, '\n');
}

static void put_place(struct page *page, const struct change *change)
{
    const struct site *site = change_site(change);
    put_string(&page->text, "  in ");
    put_change_place(&page->text, change);
    if (site && site->op)
        put_format(&page->text, ", %s", site->op);
    flush(page, NULL);
    put_char(page->out, '\n');
    put_quote(page, &change->source);
}

static void put_cell(struct page *page)
{
    put_format(page->out, "%*s", COLUMN, buffer_string(&page->text));
    page->text.length = 0;
}

static void put_label(struct page *page, const char *label)
{
    put_string(page->out, "  ");
    put_escaped(page->out, label);
    put_char(page->out, '\n');
}

static void put_table(struct page *page, const struct change *change)
{
    const struct site *sites[] = {change->old_site, change->new_site};
    const struct profiling_info *infos[] = {change->old_info, change->new_info};
    put_format(&page->text, "%*s%*s", COLUMN, "old", COLUMN, "new");
    flush(page, COLOR_DIM);
    put_char(page->out, '\n');
    FOR_EACH (outcome, change->outcomes) {
        put_percent(&page->text, outcome->old_share);
        put_cell(page);
        put_percent(&page->text, outcome->new_share);
        put_cell(page);
        put_label(page, outcome->label);
    }
    if (!((sites[0]->known | sites[1]->known) & SITE_HAS_COUNT))
        return;
    for (size_t side = 0; side < LENGTH_OF(sites); side++) {
        put_samples_of(&page->text, infos[side], sites[side]);
        put_cell(page);
    }
    put_label(page, "samples a run");
}

static void put_line(struct page *page, const char *lead, const char *text)
{
    put_string(page->out, lead);
    put_escaped(page->out, text);
    put_char(page->out, '\n');
}

static void put_followers(struct page *page, const struct change *change)
{
    size_t count = count_followers(page->diff, change);
    size_t shown = page->diff->options.all ? count : MIN_OF(count, MOST_FOLLOWERS_SHOWN);
    for (const struct change *follower = change + 1; follower <= change + shown; follower++) {
        put_string(&page->text, "  with it, ");
        put_change_title(&page->text, follower);
        put_string(&page->text, ": ");
        put_change_place(&page->text, follower);
        flush(page, COLOR_DIM);
        put_char(page->out, '\n');
    }
    if (count > shown)
        put_format(page->out, "  with it, %zu more; --all shows them\n", count - shown);
}

static void put_leads(struct page *page, const struct change *change)
{
    FOR_EACH (lead, change->leads) {
        put_string(&page->text, "  ");
        put_change_lead(&page->text, page->diff, lead);
        flush(page, NULL);
        put_char(page->out, '\n');
        bool is_last_on_line = lead + 1 == change->leads.items + change->leads.length ||
                               lead[1].place.line != lead->place.line ||
                               lead[1].place.path != lead->place.path;
        if (is_last_on_line)
            put_quote(page, &lead->place);
    }
}

static void put_finding(struct page *page, const struct change *change)
{
    put_heading(page, change);
    put_char(page->out, '\n');
    put_place(page, change);
    if (change->outcomes.length && change->old_site && change->new_site) {
        put_table(page, change);
    } else {
        put_line(page, "    old: ", change->old_text);
        put_line(page, "    new: ", change->new_text);
    }
    if (change->decisions[OLD])
        put_line(page, "    was: ", change->decisions[OLD]);
    if (change->decisions[NEW])
        put_line(page, "    now: ", change->decisions[NEW]);
    put_line(page, "  ", change->why);
    if (change->accepted)
        put_line(page, "  accepted: ", change->accepted);
    put_leads(page, change);
    put_followers(page, change);
    put_char(page->out, '\n');
}

static void put_brief_findings(struct page *page)
{
    size_t count = 0, most = page->diff->options.all ? SIZE_MAX : MOST_BRIEF_SHOWN;
    FOR_EACH (change, page->diff->findings.changes) {
        if (change->cause || !change->is_brief || count++ >= most)
            continue;
        put_heading(page, change);
        put_string(&page->text, " in ");
        put_change_place(&page->text, change);
        flush(page, COLOR_DIM);
        put_char(page->out, '\n');
    }
    if (count > most)
        put_format(page->out, "%zu more; --all shows them\n", count - most);
    put_string(page->out, count ? "\n" : "");
}

static void put_opening(struct page *page)
{
    const struct diff *diff = page->diff;
    if (diff_has_answer(diff)) {
        put_answer(&page->text, diff);
        flush(page, COLOR_BOLD);
        put_char(page->out, '\n');
    }
    if (diff->unjudged)
        put_line(page, "unjudged: ", diff->unjudged);
    if (diff->ledger.has_cost) {
        put_color(page->out, page->color, COLOR_BOLD);
        put_cost_summary(page->out, diff, "\n");
        put_color(page->out, page->color, COLOR_RESET);
        put_string(page->out, diff->findings.changes.length ? "\n\n" : "\n");
    }
}

struct error *report_text(struct buffer *out, const struct diff *diff, bool color)
{
    CLEANUP(page_deinit) struct page page = {out, diff, color, {0}};
    put_opening(&page);
    FOR_EACH (change, diff->findings.changes) {
        if (!change->cause && !change->is_brief)
            put_finding(&page, change);
    }
    put_brief_findings(&page);
    FOR_EACH (remark, diff->findings.remarks)
        put_line(&page, "remark: ", *remark);
    put_diff_totals(out, diff);
    put_string(out, ": ");
    put_string(&page.text, ruling_labels[diff->verdict.ruling]);
    flush(&page, (const char *[]){COLOR_GREEN, COLOR_RED, COLOR_YELLOW}[diff->verdict.ruling]);
    put_char(out, '\n');
    return buffer_status(out);
}
