/* Calling contexts and sections in the schema. */
#include "load/schema.h"

static struct error *read_callers(struct schema_reader *reader, struct context *context)
{
    static const char *const keys[] = {"method", "bci", NULL};
    struct document *document = reader->document;
    CLEANUP(vector_release) VECTOR(struct frame) frames = {0};
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct frame frame = {0};
        struct mapping mapping;
        TRY(document_mapping(document, keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key ? document_int32(document, &frame.bci)
                    : schema_read_name(reader, &frame.method));
        TRY(document_require(document, &mapping, 3));
        TRY_ALLOCATE(VECTOR_PUSH(&frames, frame));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&reader->builder.profile->arena, &context->callers, frames));
    return document_status(document);
}

static struct error *read_entries(struct schema_reader *reader, struct context *context)
{
    enum { TYPE, TARGET, SUCCESSOR, COUNT };
    static const char *const keys[] = {"type", "target", "successor", "count", NULL};
    struct document *document = reader->document;
    CLEANUP(vector_release) VECTOR(struct context_entry) entries = {0};
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct context_entry entry = {0};
        struct mapping mapping;
        TRY(document_mapping(document, keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key == TYPE ? schema_read_name(reader, &entry.type)
                : key == COUNT
                    ? document_count(document, &entry.count)
                    : document_int32(document, key == TARGET ? &entry.target : &entry.successor));
        TRY(document_require(document, &mapping, 1 << COUNT));
        TRY_ALLOCATE(VECTOR_PUSH(&entries, entry));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&reader->builder.profile->arena, &context->entries, entries));
    return document_status(document);
}

struct error *schema_read_contexts(struct schema_reader *reader, context_list *contexts)
{
    enum { KIND, BCI, CALLERS, ENTRIES };
    static const char *const keys[] = {"kind", "bci", "callers", "entries", NULL};
    struct document *document = reader->document;
    CLEANUP(vector_release) VECTOR(struct context) all = {0};
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct context context = {0};
        struct mapping mapping;
        int kind = 0;
        TRY(document_mapping(document, keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key == KIND      ? document_choice(document, context_kind_names, &kind)
                : key == BCI     ? document_int32(document, &context.bci)
                : key == CALLERS ? read_callers(reader, &context)
                                 : read_entries(reader, &context));
        TRY(document_require(document, &mapping, 1 << KIND | 1 << BCI | 1 << ENTRIES));
        context.kind = (enum context_kind)kind;
        TRY_ALLOCATE(VECTOR_PUSH(&all, context));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&reader->builder.profile->arena, contexts, all));
    return document_status(document);
}

struct error *schema_read_sections(struct schema_reader *reader, section_list *sections)
{
    enum { TAG, KEY, NAME, INDEX, COUNT };
    static const char *const keys[] = {"tag", "key", "name", "index", "count", NULL};
    struct document *document = reader->document;
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct section_entry entry = {.index = WHOLE};
        const char **texts[] = {&entry.tag, &entry.key, &entry.name};
        struct mapping mapping;
        TRY(document_mapping(document, keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key == INDEX   ? document_int32(document, &entry.index)
                : key == COUNT ? document_count(document, &entry.count)
                               : schema_read_name(reader, texts[key]));
        TRY(document_require(document, &mapping, 1 << TAG | 1 << KEY | 1 << COUNT));
        TRY_ALLOCATE(VECTOR_PUSH(&reader->builder.entries, entry));
    }
    TRY(document_status(document));
    return builder_take_sections(&reader->builder, sections);
}
