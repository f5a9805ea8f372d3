/* The policy entries that would accept a diff. */
#include "report/report.h"

#include "base/name_table.h"
#include "render/emitter.h"

struct writer {
    struct emitter emitter;
    struct arena arena;
    struct name_table written;
};

static void writer_deinit(struct writer *writer)
{
    name_table_deinit(&writer->written);
    arena_deinit(&writer->arena);
}

static struct error *put_entry(struct writer *writer, struct acceptable change, const char *title)
{
    struct emitter *emitter = &writer->emitter;
    struct buffer *out = emitter->out;
    size_t start = out->length;
    emitter->line_break = "\n- ";
    emit_text(emitter, "method", change.method);
    emitter->line_break = "\n  ";
    emit_text(emitter, "kind", change_kind_names[change.kind]); /* quoted, for "null" */
    emitter->line_break = "\n  ";
    emit_word(emitter, "severity", severity_names[change.severity]);
    emitter->line_break = "\n  ";
    /* An op that names a member outlasts edits, and an index does not. */
    if (change.site && site_shown_op(change.site) && strchr(site_shown_op(change.site), ' '))
        emit_text(emitter, "op", site_shown_op(change.site));
    else if (change.site)
        emit_integer(emitter, "index", change.site->index);
    put_format(out, "\n  reason: \"%s; say here why that is fine\"", title);
    TRY(buffer_status(out));
    /* Sites with one op in one method share an entry. */
    struct name_entry *entry =
        name_table_add(&writer->written, &writer->arena, out->data + start, out->length - start);
    TRY_ALLOCATE(entry);
    if (entry->number++)
        out->length = start;
    return NULL;
}

struct rise {
    const struct ledger_line *line;
    enum cost_part part;
    double impact;
};

static int compare_rises(const void *a_pointer, const void *b_pointer)
{
    const struct rise *a = a_pointer, *b = b_pointer;
    int order = COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->part, b->part);
}

/* The largest rises in the ledger, until what is left would pass with room to spare. */
static struct error *put_rises(struct writer *writer, const struct diff *diff)
{
    CLEANUP(vector_release) VECTOR(struct rise) rises = {0};
    double left = MAX_OF(diff->evidence.charged.high,
                         diff->evidence.old_is_baseline ? diff->evidence.part_rise : 0);
    FOR_EACH (line, diff->ledger.lines) {
        for (enum cost_part part = 0; line->methods.new_info && part < COST_PART_COUNT; part++) {
            struct rise rise = {line, part,
                                part_rise(line->costs, part) - line->accepted.parts[part]};
            rise.impact = MIN_OF(rise.impact, cost_total(&line->cluster->net));
            TRY_ALLOCATE(rise.impact <= 0 || VECTOR_PUSH(&rises, rise));
        }
    }
    SORT(rises, compare_rises);
    FOR_EACH (rise, rises) {
        if (diff->verdict.ruling == RULING_PASS || left <= diff->options.budget / 2)
            break;
        left -= MAX_OF(rise->impact - ledger_least_listed(&diff->ledger, OLD), 0);
        TRY(put_entry(writer,
                      (struct acceptable){rise->line->methods.new_info->name, NULL,
                                          kind_of_part(rise->part), SEVERITY_REGRESSION},
                      "it costs more"));
    }
    return NULL;
}

/* The measured rises that put_rises() has no entry for. */
static struct error *put_time(struct writer *writer, const struct diff *diff)
{
    const struct byte_change *bytes = &diff->ledger.bytes;
    if (bytes->impact > 0 && bytes->methods[NEW] && !bytes->accepted)
        TRY(put_entry(writer,
                      (struct acceptable){bytes->methods[NEW]->name, NULL, CHANGE_ALLOCATION,
                                          SEVERITY_REGRESSION},
                      "it allocates more"));
    FOR_EACH (change, diff->findings.changes) {
        if (change->measured > 0 &&
            (change->rule->kind == CHANGE_TIME || diff->verdict.overrules_counts))
            TRY(put_entry(
                writer, (struct acceptable){change->method, NULL, CHANGE_TIME, SEVERITY_REGRESSION},
                "it takes longer"));
    }
    return NULL;
}

static struct error *put_findings(struct writer *writer, const struct diff *diff)
{
    FOR_EACH (change, diff->findings.changes) {
        if (!change->cause && change->severity != SEVERITY_NOTE)
            TRY(put_entry(writer, change_as_acceptable(change), change->rule->title));
    }
    return NULL;
}

struct error *report_policy(struct buffer *out, const struct diff *diff, bool color)
{
    CLEANUP(writer_deinit) struct writer writer = {.emitter.out = out};
    (void)color;
    if (diff->unjudged) {
        put_string(out, "# unjudged: ");
        put_escaped(out, diff->unjudged);
        put_char(out, '\n');
    }
    if (diff->verdict.measured.runs) {
        put_string(out, "# ");
        put_measurement(out, diff);
        put_char(out, '\n');
    }
    put_string(out, "accept:");
    TRY(put_time(&writer, diff));
    TRY((diff->options.has_budget ? put_rises : put_findings)(&writer, diff));
    put_char(out, '\n');
    return buffer_status(out);
}
