/* Turning an .iprof's ids into names, and its entries into each method's contexts. */
#include "family/jvm/iprof/tables.h"

#include "base/limits.h"
#include "family/jvm/name.h"
#include "model/combine.h"
#include "model/validate.h"

struct placed_context {
    size_t record;
    struct context context;
};

struct resolver {
    struct iprof *iprof;
    struct profile *profile;
    struct name_table records; /* by method name: the position in the profile, from 1 */
    VECTOR(struct placed_context) contexts;
    VECTOR(struct frame) frames;
};

static void resolver_deinit(struct resolver *resolver)
{
    name_table_deinit(&resolver->records);
    vector_release(&resolver->contexts);
    vector_release(&resolver->frames);
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(((const struct table_entry *)a)->id, ((const struct table_entry *)b)->id);
}

static struct error *index_table(struct iprof *iprof, id_table *table)
{
    bool sorted = true;
    for (size_t i = 1; i < table->length; i++)
        sorted &= table->items[i - 1].id < table->items[i].id;
    if (sorted)
        return NULL;
    SORT(*table, compare_ids);
    for (size_t i = 1; i < table->length; i++) {
        if (table->items[i - 1].id == table->items[i].id)
            return document_error(iprof->document, table->items[i].place,
                                  "the id %lld is a duplicate", (long long)table->items[i].id);
    }
    return NULL;
}

static struct error *look_up(struct iprof *iprof, const id_table *table, int64_t id,
                             const char **name)
{
    if (iprof->builder.profile->header.nameless) {
        put_format(&iprof->builder.name, "#%lld", (long long)id);
        return builder_take_name(&iprof->builder, iprof->builder.input->text.start, name);
    }
    size_t low = 0;
    for (size_t left = table->length; left > 1;
         left -= left / 2) /* a binary search without branches */
        low += table->items[low + left / 2].id <= id ? left / 2 : 0;
    if (low == table->length || table->items[low].id != id)
        return error_new("no %s has the id %lld", table == &iprof->types ? "type" : "method",
                         (long long)id);
    *name = table->items[low].name;
    return NULL;
}

/*
 * Class.getName() spells an array as a descriptor. Nothing else changes: a build looks for these
 * names.
 */
static void put_type(struct buffer *out, const char *name)
{
    struct slice element = slice_of(name);
    size_t dimensions = strspn(name, "[");
    element.start += dimensions;
    if (!dimensions || (take_prefix(&element, "L") && take_suffix(&element, ";")))
        put_slice(out, element);
    else if (!put_jvm_type(out, &element))
        put_string(out, name + dimensions);
    while (dimensions--)
        put_string(out, "[]");
}

static struct error *put_method(struct iprof *iprof, const struct table_entry *method)
{
    struct buffer *out = &iprof->builder.name;
    const char *type = "", *result = "";
    if (method->signature.length < 2)
        return error_new("a signature needs a class and a return type");
    const int64_t *ids = iprof->numbers.items + method->signature.start;
    TRY(look_up(iprof, &iprof->types, ids[0], &type));
    TRY(look_up(iprof, &iprof->types, ids[1], &result));
    put_string(out, type);
    put_char(out, '.');
    put_string(out, method->name);
    put_char(out, '(');
    for (size_t i = 2; i < method->signature.length && out->length <= LIMIT_NAME_BYTES; i++) {
        TRY(look_up(iprof, &iprof->types, ids[i], &type));
        put_string(out, i > 2 ? "," : "");
        put_string(out, type);
    }
    put_char(out, ')');
    put_string(out, result);
    return NULL;
}

static struct error *spell_table(struct iprof *iprof, id_table *table, name_list *known)
{
    struct buffer *name = &iprof->builder.name;
    struct arena *arena = &iprof->builder.profile->arena;
    size_t bytes = 0;
    TRY(index_table(iprof, table));
    TRY_ALLOCATE(known->items = arena_allocate(arena, table->length, sizeof *known->items));
    FOR_EACH (entry, *table) {
        if (table == &iprof->types)
            put_type(name, entry->name);
        else
            TRY(document_locate(iprof->document, entry->place, put_method(iprof, entry)));
        TRY(buffer_status(name));
        bytes += name->length;
        if (!*entry->name || !name->length || name->length > LIMIT_NAME_BYTES ||
            bytes > LIMIT_INPUT_BYTES / 2)
            return document_error(iprof->document, entry->place,
                                  "a name is empty, or past the limit on names");
        TRY_ALLOCATE(entry->name = arena_text(arena, name->data, name->length));
        known->items[known->length++] = entry->name;
        name->length = 0;
    }
    return NULL;
}

/* "1:0<2:7"; version 0.2.0 has commas. */
static struct error *read_frames(struct resolver *resolver, const char *context)
{
    struct slice text = slice_of(context);
    resolver->frames.length = 0;
    do {
        struct frame frame = {0};
        uint64_t id;
        if (!take_unsigned(&text, &id) || id > INT64_MAX || !take_prefix(&text, ":") ||
            !take_int32(&text, &frame.bci))
            break;
        TRY(look_up(resolver->iprof, &resolver->iprof->methods, (int64_t)id, &frame.method));
        TRY_ALLOCATE(VECTOR_PUSH(&resolver->frames, frame));
        if (slice_is_empty(text))
            return NULL;
    } while (take_prefix(&text, "<") || take_prefix(&text, ","));
    return error_new("'%.100s' is not a context such as 1:0<2:7", context);
}

static struct error *read_records(struct iprof *iprof, const struct listed_context *entry,
                                  struct context *context)
{
    bool single = entry->section == CONTEXT_CALLS || entry->section == CONTEXT_SAMPLES;
    size_t width = single ? 1 : entry->section == CONTEXT_CONDITIONAL ? 3 : 2;
    if (entry->records.length % width || (single && entry->records.length != 1))
        return error_new("'records' has the wrong number of items");
    context->entries.length = entry->records.length / width;
    TRY_ALLOCATE(context->entries.items = arena_allocate(&iprof->scratch, context->entries.length,
                                                         sizeof *context->entries.items));
    for (size_t i = 0; i < context->entries.length; i++) {
        const int64_t *numbers = iprof->numbers.items + entry->records.start + i * width;
        struct context_entry *item = &context->entries.items[i];
        if (numbers[width - 1] < 0)
            return error_new("a count is negative");
        item->count = (uint64_t)numbers[width - 1];
        if (width == 2)
            TRY(look_up(iprof, &iprof->types, numbers[0], &item->type));
        if (width == 3) {
            item->target = (int32_t)numbers[0];
            item->successor = (int32_t)numbers[1];
            if (item->target != numbers[0] || item->successor != numbers[1])
                return error_new("a target or successor is out of range");
        }
    }
    return NULL;
}

static struct error *add_monitors(struct resolver *resolver, const struct context *context)
{
    unsigned notes = 0;
    struct builder *builder = &resolver->iprof->builder;
    struct profile_header part = {.family = FAMILY_JVM};
    FOR_EACH (entry, context->entries)
        TRY_ALLOCATE(
            VECTOR_PUSH(&builder->rows, (struct row){.name = entry->type, .count = entry->count}));
    TRY(builder_take_rows(builder, &part.monitors));
    return combine_headers(&resolver->profile->arena, &resolver->profile->header, &part, 1, &notes);
}

static struct error *add_entry(struct resolver *resolver, const struct listed_context *entry)
{
    struct placed_context placed = {.context.kind = (enum context_kind)entry->section};
    TRY(read_records(resolver->iprof, entry, &placed.context));
    if (entry->section == SECTION_MONITORS)
        return add_monitors(resolver, &placed.context);
    TRY(read_frames(resolver, entry->context));
    if (!placed.context.entries.length || !resolver->frames.length)
        return NULL;
    struct frame innermost = resolver->frames.items[0];
    SPAN(struct frame) callers = {resolver->frames.items + 1, resolver->frames.length - 1};
    struct name_entry *record =
        name_table_add(&resolver->records, NULL, innermost.method, strlen(innermost.method));
    TRY_ALLOCATE(record &&
                 ARENA_COPY_LIST(&resolver->iprof->scratch, &placed.context.callers, callers));
    if (!record->number) {
        TRY_ALLOCATE(VECTOR_PUSH(&resolver->profile->methods,
                                 (struct profiling_info){.name = innermost.method}));
        record->number = resolver->profile->methods.length;
    }
    placed.record = record->number - 1;
    placed.context.bci = innermost.bci;
    resolver->profile->methods.items[placed.record].contexts.length++;
    TRY_ALLOCATE(VECTOR_PUSH(&resolver->contexts, placed));
    return NULL;
}

static struct error *finish_records(struct resolver *resolver)
{
    struct profile *profile = resolver->profile;
    struct iprof *iprof = resolver->iprof;
    FOR_EACH (info, profile->methods) {
        TRY_ALLOCATE(info->contexts.items = arena_allocate(&iprof->scratch, info->contexts.length,
                                                           sizeof(struct context)));
        info->contexts.length = 0;
    }
    FOR_EACH (placed, resolver->contexts) {
        context_list *contexts = &profile->methods.items[placed->record].contexts;
        contexts->items[contexts->length++] = placed->context;
    }
    FOR_EACH (info, profile->methods) {
        unsigned notes = 0;
        TRY(combine_equal_contexts(&profile->arena, &info->contexts, &notes));
        TRY(iprof_fold(&iprof->builder, info));
        TRY(document_locate(iprof->document, (struct document_place){0},
                            validate_info(&profile->header, info)));
    }
    profile_sort(profile);
    return validate_header(&profile->header);
}

struct error *iprof_resolve(struct iprof *iprof)
{
    CLEANUP(resolver_deinit)
    struct resolver resolver = {.iprof = iprof, .profile = iprof->builder.profile};
    struct profile_header *header = &resolver.profile->header;
    header->nameless = iprof->methods.length == 1 && iprof->methods.items[0].id < 0 &&
                       !*iprof->methods.items[0].name;
    if (!header->nameless) {
        TRY(spell_table(iprof, &iprof->types, &header->known_types));
        TRY(spell_table(iprof, &iprof->methods, &header->known_methods));
    }
    FOR_EACH (entry, iprof->entries)
        TRY(document_locate(iprof->document, entry->place, add_entry(&resolver, entry)));
    return finish_records(&resolver);
}
