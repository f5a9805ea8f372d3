/* A diff as GitHub Actions workflow commands, which annotate the changed lines. */
#include "report/report.h"

#include "base/escape.h"

static void put_encoded(struct buffer *out, const char *text, const char *special)
{
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    put_escaped_lines(&plain, slice_of(text));
    for (const char *at = buffer_string(&plain); *at; at++) {
        if (strchr(special, *at))
            put_format(out, "%%%02X", *at);
        else
            put_char(out, *at);
    }
    out->failed |= plain.failed;
}

static void put_message(struct buffer *out, const char *text)
{
    put_encoded(out, text, "%\r\n");
}

static void put_property(struct buffer *out, const char *text)
{
    put_encoded(out, text, "%\r\n:,");
}

static void put_annotation(struct buffer *out, struct buffer *text, const struct diff *diff,
                           const struct change *change)
{
    enum { MOST_FOLLOWERS_SHOWN = 6 };
    static const char *const levels[] = {"error", "warning", "notice", "notice"};
    put_format(out, "::%s ", levels[change->is_brief ? SEVERITY_NOTE : change->severity]);
    if (change->source.path) {
        put_string(out, "file=");
        put_property(out, change->source.path);
        put_format(out, ",line=%u,", change->source.line);
    }
    put_string(out, "title=");
    put_format(text, "%s: ", severity_names[change->severity]);
    put_change_title(text, change);
    flush_escaped(out, text, put_property);
    put_string(out, "::");
    put_change_place(text, change);
    put_format(text, "\nold: %s\nnew: %s\n", change->old_text, change->new_text);
    if (change->decisions[NEW])
        put_format(text, "now: %s\n", change->decisions[NEW]);
    put_string(text, change->why);
    for (size_t i = 1; i <= MIN_OF(count_followers(diff, change), MOST_FOLLOWERS_SHOWN); i++)
        put_format(text, "\nwith it, %s: %s", change[i].rule->title, change[i].method);
    flush_escaped(out, text, put_message);
    put_char(out, '\n');
}

struct error *report_github(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_cost_summary(out, diff);
    put_string(out, diff->has_cost ? "\n" : "");
    FOR_EACH (change, diff->changes) {
        if (!change->cause)
            put_annotation(out, &text, diff, change);
    }
    FOR_EACH (remark, diff->remarks) {
        put_string(out, "::notice title=profdiff::");
        put_message(out, *remark);
        put_char(out, '\n');
    }
    put_diff_totals(out, diff);
    put_format(out, ": %s\n", diff->failed ? "FAIL" : "PASS");
    return buffer_status(out);
}
