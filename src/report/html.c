/* A diff as a page. */
#include "report/report.h"

#include "base/hash.h"
#include "model/describe.h"
#include "render/page.h"

#include <math.h>

struct page {
    struct buffer *out;
    const struct diff *diff;
    bool is_alone; /* it is not one of a suite's */
    struct buffer text;
};

static void page_deinit(struct page *page)
{
    buffer_deinit(&page->text);
}

static void flush(struct page *page, text_escaper *escape)
{
    flush_escaped(page->out, &page->text, escape);
}

/* In a suite, NEW's name is the test's and tells the diffs apart. Alone it is a path, which has
 * many spellings. */
static struct page_id id_of(const struct page *page, const struct change *change)
{
    const struct profiling_info *info = change->new_info ? change->new_info : change->old_info;
    const struct site *site = change_site(change);
    const char *texts[] = {page->is_alone ? "" : page->diff->options.new_name, change->rule->id,
                           site ? site->kind->name : ""};
    uint64_t detail = ((uint64_t)info->code_hash << 32) + info->occurrence;
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        detail = hash_bytes(texts[i], strlen(texts[i]), detail);
    return page_id_of('f', change->method, detail + (site ? (uint32_t)site->index : 0));
}

static void put_samples(struct page *page, const struct change *change)
{
    const struct site *sites[] = {change->old_site, change->new_site};
    const struct profiling_info *infos[] = {change->old_info, change->new_info};
    if (!sites[OLD] || !sites[NEW] || !((sites[OLD]->known | sites[NEW]->known) & SITE_HAS_COUNT))
        return;
    put_string(page->out, "<div class=\"row pair dim\"><span>samples a run</span>");
    for (enum side side = OLD; side < SIDES; side++) {
        put_string(page->out, "<span class=\"wide\">");
        put_samples_of(page->out, infos[side], sites[side]);
        put_string(page->out, "</span>");
    }
    put_string(page->out, "</div>");
}

static void put_evidence(struct page *page, const struct change *change)
{
    struct buffer *out = page->out;
    if (!change->outcomes.length) {
        put_string(out, "<div><p><b>old</b> ");
        page_put_code(out, change->old_text);
        put_string(out, "</p><p><b>new</b> ");
        page_put_code(out, change->new_text);
        put_string(out, "</p></div>");
        return;
    }
    put_string(out, "<div><div class=\"row pair dim\"><span></span><b class=\"wide\">old</b>"
                    "<b class=\"wide\">new</b></div>");
    FOR_EACH (outcome, change->outcomes) {
        put_string(out, "<div class=\"row pair\">");
        page_put_code(out, outcome->label);
        page_put_bar(out, outcome->old_share);
        page_put_bar(out, outcome->new_share);
        put_string(out, "</div>");
    }
    put_samples(page, change);
    put_string(out, "</div>");
}

static void put_title(struct page *page, const struct change *change)
{
    const char *severity = severity_names[change->severity];
    put_format(page->out, "<b class=\"%s\">%s</b> <b>", severity, severity);
    put_change_title(page->out, change);
    put_string(page->out, "</b>");
}

/* The start tag's last attributes, and the line that names the change. */
static void put_heading(struct page *page, const struct change *change, const char *before)
{
    put_format(page->out, " class=\"item\" id=\"%s\" data-tags=\"%s:%s\" data-weight=\"%.3g\"",
               id_of(page, change).text, change_kind_names[change->rule->kind],
               severity_names[change->severity], fabs(change->impact));
    page_put_levels(page->out, page->diff->new_profile->header.family, change->method);
    put_format(page->out, ">%s", before);
    put_title(page, change);
    put_string(page->out, " in ");
    put_change_place(&page->text, change);
    flush(page, page_put_code);
    page_put_place(page->out, &change->source);
    page_put_link(page->out, id_of(page, change));
}

static void put_sentence(struct buffer *out, const char *lead, const char *text)
{
    if (!text)
        return;
    put_format(out, "<p>%s", lead);
    page_put_name(out, text);
    put_string(out, "</p>");
}

static void put_leads(struct page *page, const struct change *change)
{
    put_string(page->out, change->leads.length ? "<ul>" : "");
    FOR_EACH (lead, change->leads) {
        put_string(page->out, "<li>");
        put_change_lead(&page->text, page->diff, lead);
        flush(page, page_put_name);
        if (source_quote(&lead->place)) {
            put_string(page->out, "<br>");
            page_put_code(page->out, source_quote(&lead->place));
        }
        put_string(page->out, "</li>");
    }
    put_string(page->out, change->leads.length ? "</ul>" : "");
}

static void put_finding(struct page *page, const struct change *change)
{
    struct buffer *out = page->out;
    size_t followers = count_followers(page->diff, change);
    put_string(out, change->severity == SEVERITY_NOTE || change->is_brief ? "<details"
                                                                          : "<details open");
    put_heading(page, change, "<summary>");
    put_string(out, "</summary><div class=\"beside\">");
    page_put_excerpt(out, &change->source);
    put_evidence(page, change);
    put_string(out, "</div>");
    put_sentence(out, "Was: ", change->decisions[OLD]);
    put_sentence(out, "Now: ", change->decisions[NEW]);
    put_sentence(out, "", change->why);
    put_sentence(out, "Accepted: ", change->accepted);
    put_leads(page, change);
    if (followers) {
        put_string(out,
                   "<div class=\"followers\"><p class=\"dim\">With it:</p><ul class=\"list\">");
        for (size_t i = 1; i <= followers; i++) {
            put_string(out, "<li");
            put_heading(page, &change[i], "");
            put_string(out, "</li>");
        }
        put_string(out, "</ul></div>");
    }
    put_string(out, "</details>\n");
}

/* Each new type once, with the first place that makes it if one is known. */
static void put_new_types(struct page *page, const struct change *change)
{
    enum { MOST_TYPES = 3 };
    const char *last = NULL;
    size_t count = 0;
    FOR_EACH (lead, change->leads) {
        if (!lead->type || (last && !strcmp(last, lead->type)))
            continue;
        last = lead->type;
        if (count++ >= MOST_TYPES)
            continue;
        put_string(page->out, "<div class=\"new-type\">new type ");
        page_put_code(page->out, lead->type);
        page_put_place(page->out, &lead->place);
        put_string(page->out, "</div>");
    }
    bool has_types = change->new_site && change->new_site->kind->rows == ROWS_TYPES;
    FOR_EACH (outcome, change->outcomes) {
        bool is_new = has_types && !outcome->old_share && outcome->new_share;
        FOR_EACH (lead, change->leads)
            is_new &= !lead->type || strcmp(lead->type, outcome->label) != 0;
        if (!is_new || count++ >= MOST_TYPES)
            continue;
        put_string(page->out, "<div class=\"new-type\">new type ");
        page_put_code(page->out, outcome->label);
        put_string(page->out, "</div>");
    }
    put_string(page->out, count > MOST_TYPES ? "<div class=\"dim\">and more</div>" : "");
}

/* The first regression that matters to the verdict, or else the first such improvement. */
static const struct change *main_finding(const struct diff *diff)
{
    const struct change *gain = NULL;
    FOR_EACH (change, diff->findings.changes) {
        if (change->cause || change->is_brief)
            continue;
        if (change->severity == SEVERITY_REGRESSION)
            return change;
        if (!gain && change->severity == SEVERITY_IMPROVEMENT)
            gain = change;
    }
    return gain;
}

static void put_main_finding(struct page *page)
{
    const struct change *change = main_finding(page->diff);
    if (!change)
        return;
    put_string(page->out, PAGE_LEAD);
    put_title(page, change);
    page_put_lead_line(page->out, id_of(page, change), change->method, change->source);
    if (page->is_alone) {
        put_new_types(page, change);
        put_sentence(page->out, "", change->why);
    }
    put_string(page->out, "</div>\n");
}

static double work_share(const struct profiling_info *info, double work)
{
    return info ? (double)profiling_info_work(info) / work : 0;
}

static void put_overview(struct page *page)
{
    const struct diff *diff = page->diff;
    double old_work = (double)profile_work(diff->old_profile),
           new_work = (double)profile_work(diff->new_profile);
    if (!diff->ledger.has_cost && (old_work <= 0 || new_work <= 0))
        return;
    page_open_map(page->out, diff->ledger.has_cost ? "estimated cost" : "work", true, true);
    for (size_t i = 0; i < diff->pairing.pairs.length; i++) {
        const struct method_pair *pair = &diff->pairing.pairs.items[i];
        if (diff->ledger.has_cost && diff->ledger.lines.items[i].is_unlisted)
            continue;
        double before = diff->ledger.has_cost ? cost_total(&diff->ledger.lines.items[i].costs[OLD])
                                              : work_share(pair->old_info, old_work),
               change = diff->ledger.has_cost ? cost_rise(diff->ledger.lines.items[i].costs)
                                              : work_share(pair->new_info, new_work) - before;
        page_put_cell(page->out, diff->new_profile->header.family,
                      info_on(pair, pair->new_info ? NEW : OLD)->name, before + MAX_OF(change, 0),
                      change);
    }
    page_close_map(page->out);
}

static void put_findings(struct page *page)
{
    page_open_list(page->out, "finding");
    for (enum severity severity = 0; severity <= SEVERITY_NOTE; severity++) {
        FOR_EACH (change, page->diff->findings.changes) {
            if (!change->cause && change->severity == severity)
                put_finding(page, change);
        }
    }
    put_string(page->out, "</div>\n");
}

static void put_bold_answer(struct buffer *out, const struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer answer = {0};
    put_answer(&answer, diff);
    put_string(out, "<b>");
    page_put_name(out, buffer_string(&answer));
    put_string(out, "</b><br>");
}

/* In a suite, the test gives the verdict, and the findings are folded so that the next test shows.
 */
struct error *put_diff_html(struct buffer *out, const struct diff *diff, bool is_alone)
{
    CLEANUP(page_deinit) struct page page = {out, diff, is_alone, {0}};
    put_string(out, "<p>");
    if (is_alone)
        put_format(out, "<b class=\"%s\">%s</b> ", ruling_names[diff->verdict.ruling],
                   ruling_labels[diff->verdict.ruling]);
    if (is_alone && diff_has_answer(diff))
        put_bold_answer(out, diff);
    put_cost_summary(out, diff, "<br>");
    put_string(out, "</p>\n");
    put_sentence(out, "Unjudged: ", diff->unjudged);
    put_main_finding(&page);
    FOR_EACH (remark, diff->findings.remarks)
        put_sentence(out, "Remark: ", *remark);
    bool is_folded = !is_alone && diff->findings.changes.length;
    put_string(out, is_folded ? "<details><summary>" : "<p>");
    put_diff_totals(out, diff);
    put_string(out, is_folded ? "</summary>\n" : ".</p>\n");
    if (is_alone || is_folded)
        put_overview(&page);
    if (is_alone)
        page_put_controls(out);
    put_findings(&page);
    put_string(out, is_folded ? "</details>\n" : "");
    return buffer_status(out);
}

struct error *report_html(struct buffer *out, const struct diff *diff, bool color)
{
    CLEANUP(buffer_deinit) struct buffer inputs = {0};
    (void)color;
    put_format(&inputs, "%s against %s", diff->options.new_name, diff->options.old_name);
    page_open(out, "JIT profile changes", buffer_string(&inputs));
    TRY(put_diff_html(out, diff, true));
    page_close(out);
    TRY(buffer_status(&inputs));
    return buffer_status(out);
}
