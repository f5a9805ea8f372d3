#include "report/report.h"

#include "base/output.h"
#include "model/describe.h"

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

void put_diff_totals(struct buffer *out, const struct diff *diff)
{
    for (int severity = 0; severity < SEVERITY_NOTE; severity++) {
        put_string(out, severity ? ", " : "");
        put_counted(out, diff->totals[severity], severity_names[severity]);
    }
    if (diff->followers)
        put_format(out, " (%zu more follow from these)", diff->followers);
    if (diff->accepted)
        put_format(out, ", %zu accepted", diff->accepted);
    put_string(out, " in ");
    put_counted(out, diff->methods_compared, "method");
    put_string(out, " compared");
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

const char *change_quote(const struct change *change)
{
    const struct source_place *source = &change->source;
    if (!source->excerpt.length)
        return NULL;
    const char *line = source->excerpt.items[source->line - source->excerpt_line];
    return line + strspn(line, " ");
}

size_t count_followers(const struct diff *diff, const struct change *change)
{
    const struct change *next = change + 1, *end = diff->changes.items + diff->changes.length;
    while (next < end && next->cause == change)
        next++;
    return (size_t)(next - change - 1);
}

void flush_escaped(struct buffer *out, struct buffer *text, text_escaper *escape)
{
    escape(out, buffer_string(text));
    out->failed |= text->failed;
    text->length = 0;
}
