/* A diff as GitHub Actions workflow commands, which annotate the changed lines. */
#include "report/annotations.h"

#include "base/path.h"
#include "model/describe.h"
#include "report/report.h"

#include <math.h>
#include <stdlib.h>

void annotations_deinit(struct annotations *annotations)
{
    arena_deinit(&annotations->arena);
    vector_release(&annotations->list);
}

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

static const char *const level_names[LEVEL_COUNT] = {"error", "warning", "notice"};

/* GitHub takes a path from the top of the checkout, wherever the step works. */
static struct error *put_path(struct buffer *out, struct arena *arena, const char *path,
                              const char *special)
{
    const char *workspace = getenv("GITHUB_WORKSPACE"), *here = NULL;
    struct error *error = workspace ? path_between(arena, workspace, ".", &here) : NULL;
    if (error_is_no_memory(error))
        return error;
    error_destroy(error);
    TRY_ALLOCATE(path = path_join(
                     arena, here && !slice_starts_with(slice_of(here), "..") ? here : NULL, path));
    put_encoded(out, path, special);
    return NULL;
}

struct error *annotate(struct annotations *annotations, enum annotation_level level, double weight,
                       const struct source_place *place, const char *title, const char *message)
{
    static const char in_message[] = "%\r\n", in_property[] = "%\r\n:,";
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct annotation annotation = {level, weight, NULL};
    put_format(&out, "::%s ", level_names[level]);
    if (place && place->path) {
        put_string(&out, "file=");
        TRY(put_path(&out, &annotations->arena, place->path, in_property));
        put_format(&out, ",line=%u,", place->line);
    }
    put_string(&out, "title=");
    put_encoded(&out, title, in_property);
    put_string(&out, "::");
    put_encoded(&out, message, in_message);
    TRY(buffer_take(&out, &annotations->arena, &annotation.command));
    TRY_ALLOCATE(VECTOR_PUSH(&annotations->list, annotation));
    return NULL;
}

static struct error *annotate_change(struct annotations *annotations, const struct diff *diff,
                                     const struct change *change)
{
    enum { MOST_FOLLOWERS_SHOWN = 6 };
    CLEANUP(buffer_deinit) struct buffer title = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_format(&title, "%s: ", severity_names[change->severity]);
    put_change_title(&title, change);
    put_change_place(&text, change);
    put_format(&text, "\nold: %s\nnew: %s\n", change->old_text, change->new_text);
    if (change->decisions[NEW])
        put_format(&text, "now: %s\n", change->decisions[NEW]);
    put_string(&text, change->why);
    FOR_EACH (lead, change->leads) {
        put_char(&text, '\n');
        put_change_lead(&text, diff, lead);
    }
    for (size_t i = 1; i <= MIN_OF(count_followers(diff, change), MOST_FOLLOWERS_SHOWN); i++)
        put_format(&text, "\nwith it, %s: %s", change[i].rule->title, change[i].method);
    enum annotation_level level = change->is_brief || change->severity > SEVERITY_CHANGE
                                      ? LEVEL_NOTICE
                                  : change->severity == SEVERITY_CHANGE ? LEVEL_WARNING
                                                                        : LEVEL_ERROR;
    double weight = fabs(fabs(change->measured) > 0 ? change->measured : change->impact);
    TRY(annotate(annotations, level, change->severity == SEVERITY_NOTE ? -1 : weight,
                 &change->source, buffer_string(&title), buffer_string(&text)));
    TRY(buffer_status(&title));
    return buffer_status(&text);
}

struct error *annotate_diff(struct annotations *annotations, const struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer measured = {0};
    FOR_EACH (change, diff->findings.changes)
        TRY(change->cause ? NULL : annotate_change(annotations, diff, change));
    if (diff->verdict.measured.runs) {
        put_measurement(&measured, diff);
        TRY(annotate(annotations, LEVEL_NOTICE, HUGE_VAL, NULL, "measured",
                     buffer_string(&measured)));
        TRY(buffer_status(&measured));
    }
    if (diff->unjudged)
        TRY(annotate(annotations, LEVEL_ERROR, HUGE_VAL, NULL, "unjudged", diff->unjudged));
    /* A remark says how far to trust the rest, so it must not be crowded out. */
    FOR_EACH (remark, diff->findings.remarks)
        TRY(annotate(annotations, LEVEL_NOTICE, HUGE_VAL, NULL, "profdiff", *remark));
    return NULL;
}

/* Equal ones keep their order, in which the hottest come first. */
static int compare_weights(const void *a_pointer, const void *b_pointer)
{
    const struct annotation *a = *(const struct annotation *const *)a_pointer,
                            *b = *(const struct annotation *const *)b_pointer;
    int order = COMPARE(a->level, b->level);
    order = order ? order : COMPARE(b->weight, a->weight);
    return order ? order : COMPARE(a, b);
}

struct error *put_annotations(struct buffer *out, const struct annotations *annotations)
{
    enum { MOST_SHOWN = 10 };
    CLEANUP(vector_release) VECTOR(const struct annotation *) sorted = {0};
    size_t counts[LEVEL_COUNT] = {0};
    FOR_EACH (annotation, annotations->list)
        TRY_ALLOCATE(VECTOR_PUSH(&sorted, annotation));
    SORT(sorted, compare_weights);
    FOR_EACH (annotation, sorted) {
        if (counts[(*annotation)->level]++ < MOST_SHOWN)
            put_format(out, "%s\n", (*annotation)->command);
    }
    for (enum annotation_level level = 0; level < LEVEL_COUNT; level++) {
        if (counts[level] > MOST_SHOWN)
            put_format(out, "%zu more %s%s left out, since GitHub shows ten for each step.\n",
                       counts[level] - MOST_SHOWN, level_names[level],
                       counts[level] == MOST_SHOWN + 1 ? " is" : "s are");
    }
    return NULL;
}

struct error *report_github(struct buffer *out, const struct diff *diff, bool color)
{
    CLEANUP(annotations_deinit) struct annotations annotations = {0};
    (void)color;
    put_cost_summary(out, diff, "\n");
    put_string(out, diff->ledger.has_cost ? "\n" : "");
    TRY(annotate_diff(&annotations, diff));
    TRY(put_annotations(out, &annotations));
    put_diff_totals(out, diff);
    put_format(out, ": %s\n", ruling_labels[diff->verdict.ruling]);
    return buffer_status(out);
}
