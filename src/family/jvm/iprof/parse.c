/* GraalVM Native Image's .iprof, versions 0.2.0 to 1.x: reading the JSON. */
#include "family/jvm/iprof/tables.h"

#include "load/format.h"

static void iprof_deinit(struct iprof *iprof)
{
    builder_deinit(&iprof->builder);
    document_destroy(&iprof->document);
    arena_deinit(&iprof->scratch);
    vector_release(&iprof->numbers);
    vector_release(&iprof->types);
    vector_release(&iprof->methods);
    vector_release(&iprof->entries);
}

static struct error *read_numbers(struct iprof *iprof, struct number_range *range)
{
    range->start = iprof->numbers.length;
    TRY(document_sequence(iprof->document));
    for (int64_t number; document_next_item(iprof->document);) {
        TRY(document_int64(iprof->document, &number));
        TRY_ALLOCATE(VECTOR_PUSH(&iprof->numbers, number));
    }
    range->length = iprof->numbers.length - range->start;
    return document_status(iprof->document);
}

static struct error *read_table(struct iprof *iprof, id_table *table)
{
    enum { ID, NAME, SIGNATURE };
    static const char *const keys[] = {"id", "name", "signature", "typeName", "methodName", NULL};
    struct document *document = iprof->document;
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct table_entry entry = {0};
        struct mapping mapping;
        TRY(document_mapping(document, keys, &mapping));
        mapping.skips_unknown = true;
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key == ID          ? document_int64(document, &entry.id)
                : key == SIGNATURE ? read_numbers(iprof, &entry.signature)
                                   : document_string(document, &iprof->scratch, &entry.name));
        TRY(document_require(document, &mapping, 1U << ID | (entry.name ? 0U : 1U << NAME)));
        entry.place = mapping.place;
        TRY_ALLOCATE(VECTOR_PUSH(table, entry));
    }
    return document_status(document);
}

static struct error *read_entry(struct iprof *iprof, int section)
{
    enum { CONTEXT, RECORDS };
    static const char *const keys[] = {"ctx", "records", "methodBciList", NULL};
    struct document *document = iprof->document;
    struct listed_context entry = {.section = section};
    struct mapping mapping;
    TRY(document_mapping(document, keys, &mapping));
    mapping.skips_unknown = true;
    for (int key; document_next_key(document, &mapping, &key);)
        TRY(key == RECORDS ? read_numbers(iprof, &entry.records)
                           : document_string(document, &iprof->scratch, &entry.context));
    TRY(document_require(
        document, &mapping,
        section == SECTION_MONITORS ? 0U : 1U << RECORDS | (entry.context ? 0U : 1U << CONTEXT)));
    entry.place = mapping.place;
    TRY_ALLOCATE(VECTOR_PUSH(&iprof->entries, entry));
    return NULL;
}

static struct error *read_section(struct iprof *iprof, int section)
{
    if (section == SECTION_MONITORS && document_peek(iprof->document) == NODE_MAPPING)
        return read_entry(iprof, section);
    TRY(document_sequence(iprof->document));
    while (document_next_item(iprof->document))
        TRY(read_entry(iprof, section));
    return document_status(iprof->document);
}

static struct error *read_version(struct document *document)
{
    struct slice text;
    TRY(document_text(document, &text));
    if (slice_starts_with(text, "0.") || slice_starts_with(text, "1."))
        return NULL;
    return document_error(document, document_place(document),
                          ".iprof version %.*s is not supported; 0.2.0 to 1.x are",
                          SLICE_ARGUMENTS(text));
}

enum { VERSION = SECTION_MONITORS + 1, TYPES, METHODS };

static const struct {
    const char *key;
    int meaning;
} top_keys[] = {
    {"version", VERSION},
    {"types", TYPES},
    {"methods", METHODS},
    {"callCountProfiles", CONTEXT_CALLS},
    {"hotnessPoints", CONTEXT_CALLS},
    {"conditionalProfiles", CONTEXT_CONDITIONAL},
    {"conditionalPoints", CONTEXT_CONDITIONAL},
    {"virtualInvokeProfiles", CONTEXT_RECEIVERS},
    {"invokePoints", CONTEXT_RECEIVERS},
    {"instanceOfProfiles", CONTEXT_INSTANCEOF},
    {"instanceofProfiles", CONTEXT_INSTANCEOF},
    {"monitorProfiles", SECTION_MONITORS},
    {"monitorsProfile", SECTION_MONITORS},
    {"samplingProfiles", CONTEXT_SAMPLES},
};

static struct error *read_top_key(struct iprof *iprof, const char *key, unsigned *seen,
                                  const struct warnings *warnings)
{
    size_t found = 0;
    while (found < LENGTH_OF(top_keys) && strcmp(top_keys[found].key, key) != 0)
        found++;
    if (found == LENGTH_OF(top_keys)) {
        warn_user(warnings, "%s: the section '%s' is unknown, and is left out",
                  iprof->builder.input->name, key);
        return document_skip(iprof->document);
    }
    int meaning = top_keys[found].meaning;
    if (*seen & 1U << found)
        return document_error(iprof->document, document_place(iprof->document),
                              "the key '%s' is a duplicate", key);
    *seen |= 1U << found;
    if (meaning == VERSION)
        return read_version(iprof->document);
    return meaning > VERSION ? read_table(iprof, meaning == TYPES ? &iprof->types : &iprof->methods)
                             : read_section(iprof, meaning);
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    CLEANUP(iprof_deinit) struct iprof iprof = {.builder = {.input = input, .profile = profile}};
    struct mapping mapping;
    unsigned seen = 0;
    TRY(document_create(input, json_find_start(input->text), DOCUMENT_JSON, &iprof.document));
    TRY(document_mapping(iprof.document, NULL, &mapping));
    for (const char *key; document_next_name(iprof.document, &iprof.scratch, &key);) {
        struct error *error = read_top_key(&iprof, key, &seen, warnings);
        if (error)
            return error_append(error, " (in '%s')", key);
    }
    TRY(document_finish(iprof.document));
    if ((seen & 7) != 7)
        return document_error(iprof.document, mapping.place,
                              "an .iprof needs the keys 'version', 'types' and 'methods'");
    TRY(jvm_state_source(&profile->arena, &profile->header.producer, SOURCE_IPROF, true));
    TRY(iprof_resolve(&iprof));
    if (profile->header.nameless)
        warn_user(warnings, "%s: the profile has no names, so ids are shown as #ID", input->name);
    return NULL;
}

static bool recognises(struct slice text)
{
    return json_has_key(text, "\"version\"")
               ? json_has_key(text, "\"types\"") || json_has_key(text, "\"records\"") ||
                     json_has_key(text, "\"signature\"")
               : json_has_key(text, "\"ctx\"") || json_has_key(text, "\"signature\"");
}

const struct input_format iprof_input = {MARK_KEYS, recognises, load};
