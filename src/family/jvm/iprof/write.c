/*
 * GraalVM Native Image's .iprof, version 1.x. Ids go by name, so the order of inputs plays no part.
 */

#include "base/escape.h"
#include "base/name_table.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

struct numbering {
    struct name_table ids;
    VECTOR(const char *) names;
};

struct writer {
    struct buffer *out;
    struct arena arena;
    struct buffer spelling;
    struct numbering types, methods;
};

static void writer_deinit(struct writer *writer)
{
    arena_deinit(&writer->arena);
    buffer_deinit(&writer->spelling);
    name_table_deinit(&writer->types.ids);
    name_table_deinit(&writer->methods.ids);
    vector_release(&writer->types.names);
    vector_release(&writer->methods.names);
}

static struct error *note(struct writer *writer, struct numbering *numbering, struct slice name)
{
    struct name_entry *entry =
        name_table_add(&numbering->ids, &writer->arena, name.start, slice_length(name));
    TRY_ALLOCATE(entry && (entry->number || VECTOR_PUSH(&numbering->names, entry->name)));
    entry->number = 1;
    return NULL;
}

static void assign_ids(struct numbering *numbering)
{
    name_list names = {numbering->names.items, numbering->names.length};
    names_sort_unique(&names);
    for (size_t i = 0; i < names.length; i++)
        name_table_find(&numbering->ids, names.items[i], strlen(names.items[i]))->number = i + 1;
}

static void put_id(struct buffer *out, const struct numbering *numbering, struct slice name)
{
    put_unsigned(out, name_table_find(&numbering->ids, name.start, slice_length(name))->number);
}

static struct error *note_contexts(struct writer *writer, const struct profiling_info *info)
{
    if (!info->contexts.length)
        return error_new("%s: an .iprof needs calling contexts, which only .iprof inputs have",
                         info->name);
    TRY(note(writer, &writer->methods, slice_of(info->name)));
    FOR_EACH (context, info->contexts) {
        FOR_EACH (frame, context->callers)
            TRY(note(writer, &writer->methods, slice_of(frame->method)));
        FOR_EACH (entry, context->entries) {
            if (entry->type)
                TRY(note(writer, &writer->types, slice_of(entry->type)));
        }
    }
    return NULL;
}

static struct error *number_names(struct writer *writer, const struct profile *profile)
{
    FOR_EACH (name, profile->header.known_types)
        TRY(note(writer, &writer->types, slice_of(*name)));
    FOR_EACH (row, profile->header.monitors)
        TRY(note(writer, &writer->types, slice_of(row->name)));
    FOR_EACH (name, profile->header.known_methods)
        TRY(note(writer, &writer->methods, slice_of(*name)));
    FOR_EACH (info, profile->methods)
        TRY(note_contexts(writer, info));
    FOR_EACH (name, writer->methods.names) {
        struct jvm_method_name method;
        if (!jvm_name_split(*name, &method))
            return error_new("%s: an .iprof needs names like pkg.Class.method(int)void", *name);
        TRY(note(writer, &writer->types, method.holder));
        TRY(note(writer, &writer->types, method.result));
        for (struct slice type; take_item(&method.parameters, ",", &type);)
            TRY(note(writer, &writer->types, type));
    }
    assign_ids(&writer->types);
    assign_ids(&writer->methods);
    return NULL;
}

/* As Class.getName(): "[Ljava.lang.String;" */
static void put_class_name(struct buffer *out, struct slice type)
{
    struct slice element = type;
    while (take_suffix(&element, "[]"))
        put_char(out, '[');
    size_t start = out->length;
    if (element.end == type.end) {
        put_slice(out, type);
        return;
    }
    put_jvm_type_descriptor(out, element);
    if (!out->failed && out->length > start + 1) /* a class keeps its dots */
        memcpy(out->data + start + 1, element.start, slice_length(element));
}

static void put_table_entry(struct writer *writer, size_t position)
{
    put_format(writer->out, "%s\n{\"id\":%zu,\"name\":", position ? "," : "", position + 1);
    put_quoted(writer->out, buffer_string(&writer->spelling));
    writer->spelling.length = 0;
}

static void put_tables(struct writer *writer)
{
    struct buffer *out = writer->out;
    put_string(out, ",\n\"types\":[");
    FOR_EACH (name, writer->types.names) {
        put_class_name(&writer->spelling, slice_of(*name));
        put_table_entry(writer, (size_t)(name - writer->types.names.items));
        put_char(out, '}');
    }
    put_string(out, "],\n\"methods\":[");
    FOR_EACH (name, writer->methods.names) {
        struct jvm_method_name method;
        jvm_name_split(*name, &method);
        put_slice(&writer->spelling, method.name);
        put_table_entry(writer, (size_t)(name - writer->methods.names.items));
        put_string(out, ",\"signature\":[");
        put_id(out, &writer->types, method.holder);
        put_char(out, ',');
        put_id(out, &writer->types, method.result);
        for (struct slice type; take_item(&method.parameters, ",", &type);) {
            put_char(out, ',');
            put_id(out, &writer->types, type);
        }
        put_string(out, "]}");
    }
    put_char(out, ']');
}

static void put_frame(struct writer *writer, const char *method, int32_t bci)
{
    put_id(writer->out, &writer->methods, slice_of(method));
    put_char(writer->out, ':');
    put_signed(writer->out, bci);
}

static void put_record(struct writer *writer, enum context_kind kind,
                       const struct context_entry *entry)
{
    if (entry->type) {
        put_id(writer->out, &writer->types, slice_of(entry->type));
        put_char(writer->out, ',');
    } else if (kind == CONTEXT_CONDITIONAL) {
        put_format(writer->out, "%d,%d,", entry->target, entry->successor);
    }
    put_unsigned(writer->out, entry->count);
}

static struct error *check_total(const char *section, uint64_t total)
{
    return total <= INT64_MAX
               ? NULL
               : error_new("the counts of %s pass 2^63-1, which an .iprof cannot hold", section);
}

static struct error *put_section(struct writer *writer, const struct profile *profile,
                                 const struct profiling_info **sorted, enum context_kind kind)
{
    static const char *const sections[CONTEXT_KIND_COUNT] = {
        "callCountProfiles", "conditionalProfiles", "virtualInvokeProfiles", "instanceOfProfiles",
        "samplingProfiles"};
    struct buffer *out = writer->out;
    const char *separator = "";
    uint64_t total = 0;
    put_format(out, ",\n\"%s\":[", sections[kind]);
    for (size_t i = 0; i < profile->methods.length; i++) {
        FOR_EACH (context, sorted[i]->contexts) {
            if (context->kind != kind || !context->entries.length)
                continue;
            put_format(out, "%s\n{\"ctx\":\"", separator);
            put_frame(writer, sorted[i]->name, context->bci);
            FOR_EACH (frame, context->callers) {
                put_char(out, '<');
                put_frame(writer, frame->method, frame->bci);
            }
            FOR_EACH (entry, context->entries) {
                put_string(out, entry == context->entries.items ? "\",\"records\":[" : ",");
                put_record(writer, kind, entry);
                total = saturating_add(total, entry->count);
            }
            put_string(out, "]}");
            separator = ",";
        }
    }
    put_char(out, ']');
    return check_total(sections[kind], total);
}

static struct error *put_monitors(struct writer *writer, row_list monitors)
{
    put_string(writer->out, ",\n\"monitorProfiles\":[");
    FOR_EACH (row, monitors) {
        put_string(writer->out, row == monitors.items ? "{\"ctx\":\"0:0\",\"records\":[" : ",");
        put_record(writer, CONTEXT_RECEIVERS,
                   &(struct context_entry){.type = row->name, .count = row->count});
    }
    put_string(writer->out, monitors.length ? "]}]" : "]");
    return check_total("monitorProfiles", rows_total(monitors));
}

struct error *render_iprof(struct buffer *out, const struct profile *profile)
{
    CLEANUP(writer_deinit) struct writer writer = {.out = out};
    CLEANUP(memory_release) const struct profiling_info **sorted = profile_sorted_view(profile);
    bool has_instanceof = false;
    TRY_ALLOCATE(sorted);
    TRY(number_names(&writer, profile));
    FOR_EACH (info, profile->methods) {
        FOR_EACH (context, info->contexts)
            has_instanceof |= context->kind == CONTEXT_INSTANCEOF;
    }
    put_format(out, "{\"version\":\"%s\"", has_instanceof ? "1.1.0" : "1.0.0");
    put_tables(&writer);
    for (enum context_kind kind = 0; kind < CONTEXT_KIND_COUNT; kind++) {
        if (kind != CONTEXT_INSTANCEOF || has_instanceof)
            TRY(put_section(&writer, profile, sorted, kind));
    }
    TRY(put_monitors(&writer, profile->header.monitors));
    put_string(out, "}\n");
    TRY(buffer_status(&writer.spelling));
    return buffer_status(out);
}
