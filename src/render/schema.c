/* .prof files and their JSON form. */
#include "render/render.h"

#include "base/escape.h"
#include "model/fields.h"
#include "render/emitter.h"

/* What starts a line at each depth. YAML's are block style; the rest is flow style, like JSON. */
struct layout {
    const char *top, *top_item, *method_key, *method_item;
};

static const struct layout yaml_layout = {"\n", "\n- ", "\n  ", "\n  - "},
                           json_layout = {"\n ", "\n  ", "\n   ", "\n    "};

struct writer {
    struct emitter emitter;
    const struct layout *layout;
    const struct family *family;
    struct buffer label;
};

static void writer_deinit(struct writer *writer)
{
    buffer_deinit(&writer->label);
}

static struct emitter *on_line(struct writer *writer, const char *line_break)
{
    writer->emitter.line_break = line_break;
    return &writer->emitter;
}

/* A list with one item to a line. It must not be empty. */
static void open_block(struct emitter *emitter, const char *key)
{
    emit_open(emitter, key, '[');
    if (!emitter->json && !emitter->out->failed)
        emitter->out->length -= strlen(" [");
}

static void close_block(struct emitter *emitter, char bracket)
{
    if (emitter->json)
        emit_close(emitter, bracket);
}

static void emit_spread(struct emitter *emitter, const char *key, struct spread spread)
{
    emit_open(emitter, key, '[');
    emit_share(emitter, NULL, spread.low);
    emit_share(emitter, NULL, spread.high);
    emit_close(emitter, ']');
}

static void emit_moments(struct emitter *emitter, const char *key, struct moments moments)
{
    emit_open(emitter, key, '[');
    emit_count(emitter, NULL, moments.sum);
    emit_count(emitter, NULL, moments.squares);
    emit_close(emitter, ']');
}

static void emit_reasons(struct emitter *emitter, const char *key, row_list reasons)
{
    enum { LONGEST_SIMPLE_KEY = 128 }; /* YAML's limit is 1,024 characters, escapes included */
    emit_open(emitter, key, '{');
    FOR_EACH (reason, reasons) {
        emit_key(emitter, NULL);
        if (!emitter->json && strlen(reason->name) > LONGEST_SIMPLE_KEY)
            put_string(emitter->out, "? ");
        put_quoted(emitter->out, reason->name);
        put_string(emitter->out, ": ");
        put_unsigned(emitter->out, reason->count);
    }
    emit_close(emitter, '}');
}

/* `site` is given for its own rows, which have spreads and moments if it has. */
static void emit_rows(struct emitter *emitter, const char *key, row_list rows,
                      const struct site *site)
{
    if (!rows.length)
        return;
    emit_open(emitter, key, '[');
    FOR_EACH (row, rows) {
        emit_open(emitter, NULL, '{');
        emit_text(emitter, "name", row->name);
        emit_count(emitter, "count", row->count);
        if (site && site->known & SITE_HAS_SPREAD)
            emit_spread(emitter, "spread", row->spread);
        if (site && site->moment_runs)
            emit_moments(emitter, "moments", row->moments);
        emit_close(emitter, '}');
    }
    emit_close(emitter, ']');
}

static void emit_arms(struct emitter *emitter, const struct site *site)
{
    emit_open(emitter, "arms", '[');
    FOR_EACH (arm, site->rows)
        emit_count(emitter, NULL, arm->count);
    emit_close(emitter, ']');
    if (site->rows.items[0].name) {
        emit_open(emitter, "labels", '[');
        FOR_EACH (arm, site->rows)
            emit_text(emitter, NULL, arm->name);
        emit_close(emitter, ']');
    }
    if (site->known & SITE_HAS_SPREAD) {
        emit_open(emitter, "arm_spreads", '[');
        FOR_EACH (arm, site->rows)
            emit_spread(emitter, NULL, arm->spread);
        emit_close(emitter, ']');
    }
    if (site->moment_runs) {
        emit_open(emitter, "arm_moments", '[');
        FOR_EACH (arm, site->rows)
            emit_moments(emitter, NULL, arm->moments);
        emit_close(emitter, ']');
    }
}

static void emit_seen(struct emitter *emitter, const char *key, const char *varied_key,
                      unsigned state)
{
    if (state != TRI_UNKNOWN)
        emit_bool(emitter, key, tristate_is_true(state));
    if (state == TRI_VARIED)
        emit_bool(emitter, varied_key, true);
}

static void emit_site(struct writer *writer, const struct site *site)
{
    struct emitter *emitter = on_line(writer, writer->layout->method_item);
    bool has_arms = site->kind->rows == ROWS_ARMS && site->rows.length;
    emit_open(emitter, NULL, '{');
    emit_word(emitter, "kind", site->kind->name);
    emit_integer(emitter, "index", site->index);
    emit_text(emitter, "op", site_shown_op(site));
    FOR_EACH_FIELD (field, site_fields) {
        if (site->known & field->known)
            emit_count(emitter, field->key, field_get(field, site));
    }
    if (site->known & SITE_HAS_VALUE && writer->family->put_label) {
        writer->label.length = 0;
        writer->family->put_label(&writer->label, writer->family, site);
        emit_text(emitter, "label", buffer_string(&writer->label));
    }
    emit_seen(emitter, "null_seen", "null_varied", site->null_seen);
    if (has_arms)
        emit_arms(emitter, site);
    else
        emit_rows(emitter, "types", site->rows, site);
    if (site->known & SITE_HAS_SPREAD && !has_arms)
        emit_spread(emitter, "spread", site->spread);
    if (site->moment_runs && !has_arms)
        emit_moments(emitter, "moments", site->moments);
    if (site->moment_runs)
        emit_count(emitter, "moment_runs", site->moment_runs);
    emit_seen(emitter, "exception_seen", "exception_varied", site->exception_seen);
    if (site->traps.length)
        emit_reasons(emitter, "traps", site->traps);
    emit_rows(emitter, "callees", site->callees, NULL);
    emit_close(emitter, '}');
}

static void emit_context(struct emitter *emitter, const struct context *context)
{
    emit_open(emitter, NULL, '{');
    emit_word(emitter, "kind", context_kind_names[context->kind]);
    emit_integer(emitter, "bci", context->bci);
    if (context->callers.length) {
        emit_open(emitter, "callers", '[');
        FOR_EACH (frame, context->callers) {
            emit_open(emitter, NULL, '{');
            emit_text(emitter, "method", frame->method);
            emit_integer(emitter, "bci", frame->bci);
            emit_close(emitter, '}');
        }
        emit_close(emitter, ']');
    }
    emit_open(emitter, "entries", '[');
    FOR_EACH (entry, context->entries) {
        emit_open(emitter, NULL, '{');
        emit_text(emitter, "type", entry->type);
        if (context->kind == CONTEXT_CONDITIONAL) {
            emit_integer(emitter, "target", entry->target);
            emit_integer(emitter, "successor", entry->successor);
        }
        emit_count(emitter, "count", entry->count);
        emit_close(emitter, '}');
    }
    emit_close(emitter, ']');
    emit_close(emitter, '}');
}

static void emit_sections(struct writer *writer, section_list sections, const char *key_line,
                          const char *item_line)
{
    struct emitter *emitter = &writer->emitter;
    if (!sections.length)
        return;
    open_block(on_line(writer, key_line), "sections");
    FOR_EACH (entry, sections) {
        emit_open(on_line(writer, item_line), NULL, '{');
        emit_text(emitter, "tag", entry->tag);
        if (entry->index != WHOLE)
            emit_integer(emitter, "index", entry->index);
        emit_text(emitter, "key", entry->key);
        emit_text(emitter, "name", entry->name);
        emit_count(emitter, "count", entry->count);
        emit_close(emitter, '}');
    }
    close_block(emitter, ']');
}

static void emit_producer(struct emitter *emitter, const struct producer *producer)
{
    emit_open(emitter, "producer", '{');
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++) {
        name_list names = producer_get(producer, &producer_lists[i]);
        if (!names.length)
            continue;
        emit_open(emitter, producer_lists[i].key, '[');
        FOR_EACH (name, names)
            emit_text(emitter, NULL, *name);
        emit_close(emitter, ']');
    }
    emit_close(emitter, '}');
}

static void emit_method_facts(struct writer *writer, const struct profiling_info *info,
                              uint64_t runs)
{
    const char *line = writer->layout->method_key;
    const struct {
        const char *key;
        unsigned state;
    } states[] = {{"mature", info->mature},
                  {"statically_bound", info->statically_bound},
                  {"exception_seen", info->exception_seen},
                  {"wrapped", info->wrapped ? TRI_TRUE : TRI_UNKNOWN},
                  {"probabilities_only", info->probabilities_only ? TRI_TRUE : TRI_UNKNOWN}};
    FOR_EACH_FIELD (field, info_fields) {
        if (info->known & field->known)
            emit_count(on_line(writer, line), field->key, field_get(field, info));
    }
    if (info->runs && info->runs != runs)
        emit_count(on_line(writer, line), "runs", info->runs);
    if (info->known & INFO_HAS_WORK_RANGE) {
        emit_open(on_line(writer, line), "work", '[');
        emit_count(&writer->emitter, NULL, info->work_range.low);
        emit_count(&writer->emitter, NULL, info->work_range.high);
        emit_close(&writer->emitter, ']');
    }
    for (size_t i = 0; i < LENGTH_OF(states); i++) {
        if (states[i].state)
            emit_bool(on_line(writer, line), states[i].key, tristate_is_true(states[i].state));
    }
    if (info->known & INFO_HAS_DEOPTIMIZATIONS)
        emit_reasons(on_line(writer, line), "deoptimizations", info->deoptimizations);
}

static void emit_method(struct writer *writer, const struct profiling_info *info, uint64_t runs)
{
    struct emitter *emitter = on_line(writer, writer->layout->top_item);
    if (emitter->json)
        emit_open(emitter, NULL, '{');
    emit_text(emitter, "name", info->name);
    emit_method_facts(writer, info, runs);
    if (info->sites.length) {
        open_block(on_line(writer, writer->layout->method_key), "sites");
        FOR_EACH (site, info->sites)
            emit_site(writer, site);
        close_block(emitter, ']');
    }
    if (info->contexts.length) {
        open_block(on_line(writer, writer->layout->method_key), "contexts");
        FOR_EACH (context, info->contexts)
            emit_context(on_line(writer, writer->layout->method_item), context);
        close_block(emitter, ']');
    }
    emit_sections(writer, info->sections, writer->layout->method_key, writer->layout->method_item);
    close_block(emitter, '}');
}

static void emit_names(struct writer *writer, const char *key, name_list names)
{
    if (!names.length)
        return;
    open_block(on_line(writer, writer->layout->top), key);
    FOR_EACH (name, names)
        emit_text(on_line(writer, writer->layout->top_item), NULL, *name);
    close_block(&writer->emitter, ']');
}

static struct error *render(struct buffer *out, const struct profile *profile, bool json)
{
    const struct profile_header *header = &profile->header;
    CLEANUP(writer_deinit)
    struct writer writer = {
        {.out = out, .json = json}, json ? &json_layout : &yaml_layout, header->family, {0}};
    const char *line = writer.layout->top;
    if (json)
        emit_open(&writer.emitter, NULL, '{');
    emit_count(&writer.emitter, "profile", 2);
    if (!json) /* YAML that is cut between two items is still YAML, so this asks for a last line */
        emit_bool(on_line(&writer, line), "sealed", true);
    emit_word(on_line(&writer, line), "family", header->family->name);
    emit_count(on_line(&writer, line), "runs", header->runs);
    if (header->producer.mode)
        emit_word(on_line(&writer, line), "mode", recording_mode_names[header->producer.mode]);
    if (header->producer.type_width)
        emit_count(on_line(&writer, line), "type_width", header->producer.type_width);
    emit_producer(on_line(&writer, line), &header->producer);
    if (header->nameless)
        emit_bool(on_line(&writer, line), "nameless", true);
    emit_rows(on_line(&writer, line), "thrown", header->thrown, NULL);
    emit_sections(&writer, header->sections, line, writer.layout->top_item);
    emit_names(&writer, "class_path", header->class_path);
    open_block(on_line(&writer, line), "methods");
    FOR_EACH (info, profile->methods)
        emit_method(&writer, info, header->runs);
    if (!json && !profile->methods.length)
        put_string(out, " []");
    close_block(&writer.emitter, ']');
    emit_rows(on_line(&writer, line), "monitors", header->monitors, NULL);
    emit_names(&writer, "known_types", header->known_types);
    emit_names(&writer, "known_methods", header->known_methods);
    put_string(out, json ? "}\n" : "\nend: true\n");
    TRY(buffer_status(&writer.label));
    return buffer_status(out);
}

struct error *render_yaml(struct buffer *out, const struct profile *profile)
{
    return render(out, profile, false);
}

struct error *render_json(struct buffer *out, const struct profile *profile)
{
    return render(out, profile, true);
}
