/* .prof files and their JSON form: the top level and the methods. */
#include "load/schema.h"

#include "load/format.h"
#include "model/fields.h"
#include "model/validate.h"

enum { SCHEMA_VERSION = 2 };

static void reader_deinit(struct schema_reader *reader)
{
    builder_deinit(&reader->builder);
    document_destroy(&reader->document);
    vector_release(&reader->labels);
    vector_release(&reader->method_places);
}

static struct error *read_work(struct schema_reader *reader, struct profiling_info *info)
{
    size_t count = 0;
    info->known |= INFO_HAS_WORK_RANGE;
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document))
        TRY(document_count(reader->document,
                           count++ ? &info->work_range.high : &info->work_range.low));
    TRY(document_status(reader->document));
    return count == 2 ? NULL
                      : document_error(reader->document, document_place(reader->document),
                                       "'work' is two counts: the least and the most");
}

void schema_list_keys(key_list keys, const char *const *own, const struct field *fields)
{
    while (*own)
        *keys++ = *own++;
    FOR_EACH_FIELD (field, fields)
        *keys++ = field->key;
}

enum {
    NAME,
    RUNS,
    WORK,
    MATURE,
    STATICALLY_BOUND,
    EXCEPTION_SEEN,
    WRAPPED,
    PROBABILITIES_ONLY,
    DEOPTIMIZATIONS,
    SITES,
    CONTEXTS,
    SECTIONS,
    FIRST_FIELD
};

static const char *const method_keys[FIRST_FIELD + 1] = {"name",
                                                         "runs",
                                                         "work",
                                                         "mature",
                                                         "statically_bound",
                                                         "exception_seen",
                                                         "wrapped",
                                                         "probabilities_only",
                                                         "deoptimizations",
                                                         "sites",
                                                         "contexts",
                                                         "sections"};

static struct error *read_method_key(struct schema_reader *reader, int key,
                                     struct profiling_info *info)
{
    struct document *document = reader->document;
    switch (key) {
    case NAME:
        return document_string(document, &reader->builder.profile->arena, &info->name);
    case RUNS:
        return document_count(document, &info->runs);
    case WORK:
        return read_work(reader, info);
    case MATURE:
        return schema_read_state(reader, &info->mature);
    case STATICALLY_BOUND:
        return schema_read_state(reader, &info->statically_bound);
    case EXCEPTION_SEEN:
        return schema_read_state(reader, &info->exception_seen);
    case WRAPPED:
        return document_bool(document, &info->wrapped);
    case PROBABILITIES_ONLY:
        return document_bool(document, &info->probabilities_only);
    case DEOPTIMIZATIONS:
        info->known |= INFO_HAS_DEOPTIMIZATIONS;
        return schema_read_reasons(reader, &info->deoptimizations);
    case SITES:
        TRY(document_sequence(document));
        while (document_next_item(document))
            TRY(schema_read_site(reader));
        TRY(document_status(document));
        return builder_take_sites(&reader->builder, info);
    case CONTEXTS:
        return schema_read_contexts(reader, &info->contexts);
    case SECTIONS:
        return schema_read_sections(reader, &info->sections);
    default:
        info->known |= info_fields[key - FIRST_FIELD].known;
        return schema_read_field(reader, &info_fields[key - FIRST_FIELD], info);
    }
}

static struct error *read_methods(struct schema_reader *reader)
{
    struct document *document = reader->document;
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct profiling_info info = {0};
        struct mapping mapping;
        TRY(document_mapping(document, reader->method_keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(read_method_key(reader, key, &info));
        TRY(document_require(document, &mapping, 1 << NAME));
        TRY_ALLOCATE(VECTOR_PUSH(&reader->builder.profile->methods, info) &&
                     VECTOR_PUSH(&reader->method_places, mapping.place));
    }
    return document_status(document);
}

static struct error *read_version(struct document *document)
{
    uint64_t version;
    TRY(document_count(document, &version));
    if (version >= 1 && version <= SCHEMA_VERSION)
        return NULL;
    return document_error(document, document_place(document),
                          "this release reads format versions 1 to %d only; upgrade proftools",
                          SCHEMA_VERSION);
}

enum {
    VERSION,
    FAMILY,
    METHODS,
    SEALED,
    END,
    TOTAL_RUNS,
    MODE,
    TYPE_WIDTH,
    NAMELESS,
    CLASS_PATH,
    MONITORS,
    THROWN,
    KNOWN_TYPES,
    KNOWN_METHODS,
    PRODUCER,
    TOP_SECTIONS
};

static const char *const top_keys[] = {
    "profile",     "family",        "methods",  "sealed",     "end",      "runs",
    "mode",        "type_width",    "nameless", "class_path", "monitors", "thrown",
    "known_types", "known_methods", "producer", "sections",   NULL};

static struct error *read_family(struct document *document, const struct family **family)
{
    key_list names = {0};
    int choice;
    for (size_t i = 0; families[i]; i++)
        names[i] = families[i]->name;
    TRY(document_choice(document, names, &choice));
    *family = families[choice];
    return NULL;
}

static struct error *read_producer(struct schema_reader *reader, struct producer *producer)
{
    const char *keys[PRODUCER_LIST_COUNT + 1] = {0};
    struct mapping mapping;
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++)
        keys[i] = producer_lists[i].key;
    reader->states_producer = true;
    TRY(document_mapping(reader->document, keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(document_strings(reader->document, &reader->builder.profile->arena,
                             producer_member(producer, &producer_lists[key])));
    return document_status(reader->document);
}

static struct error *read_top_key(struct schema_reader *reader, int key)
{
    static const struct field width = {.key = "type_width",
                                       .offset = offsetof(struct producer, type_width),
                                       .size = sizeof(uint32_t)};
    struct document *document = reader->document;
    struct profile *profile = reader->builder.profile;
    struct profile_header *header = &profile->header;
    int choice;
    bool ignored;
    switch (key) {
    case VERSION:
        return read_version(document);
    case FAMILY:
        return read_family(document, &header->family);
    case PRODUCER:
        return read_producer(reader, &header->producer);
    case TOP_SECTIONS:
        return schema_read_sections(reader, &header->sections);
    case MODE:
        TRY(document_choice(document, recording_mode_names, &choice));
        header->producer.mode = (enum recording_mode)choice;
        return NULL;
    case METHODS:
        return read_methods(reader);
    case TOTAL_RUNS:
        return document_count(document, &header->runs);
    case TYPE_WIDTH:
        return schema_read_field(reader, &width, &header->producer);
    case MONITORS:
    case THROWN:
        return schema_read_rows(reader, key == MONITORS ? &header->monitors : &header->thrown);
    case CLASS_PATH:
        return document_strings(document, &profile->arena, &header->class_path);
    case KNOWN_TYPES:
        return document_strings(document, &profile->arena, &header->known_types);
    case KNOWN_METHODS:
        return document_strings(document, &profile->arena, &header->known_methods);
    default:
        return document_bool(document, key == NAMELESS ? &header->nameless : &ignored);
    }
}

static struct error *apply_label(struct profile *profile, const struct pending_label *pending)
{
    struct site *site = &profile->methods.items[pending->method].sites.items[pending->site];
    const struct family *family = profile->header.family;
    if (!family->read_label || !(site->kind->fields & SITE_HAS_VALUE))
        return error_new("a %s site has no label", site->kind->name);
    if (site->known & SITE_HAS_VALUE)
        return NULL;
    site->known |= SITE_HAS_VALUE;
    return family->read_label(family, pending->label, site);
}

/* Two families may use one name for a kind, and a site may have been read before the family. */
static void adopt_sites(const struct family *family, site_list sites)
{
    FOR_EACH (site, sites) {
        const struct site_kind *own = family_has_kind(family, site->kind)
                                          ? NULL
                                          : site_kind_named(family, slice_of(site->kind->name));
        site->kind = own ? own : site->kind;
    }
}

/* Keys come in any order, so records are checked when the whole file has been read. */
static struct error *finish(struct schema_reader *reader, struct document_place top)
{
    struct profile *profile = reader->builder.profile;
    TRY(document_locate(reader->document, top, validate_header(&profile->header)));
    FOR_EACH (info, profile->methods)
        adopt_sites(profile->header.family, info->sites);
    FOR_EACH (pending, reader->labels)
        TRY(document_locate(reader->document, pending->place, apply_label(profile, pending)));
    for (size_t i = 0; i < reader->method_places.length; i++)
        TRY(document_locate(reader->document, reader->method_places.items[i],
                            validate_info(&profile->header, &profile->methods.items[i])));
    size_t repeat;
    TRY(number_or_find_repeats(profile, &repeat));
    if (repeat < reader->method_places.length)
        return document_error(reader->document, reader->method_places.items[repeat],
                              "the method %s is a duplicate", profile->methods.items[repeat].name);
    return reader->states_producer ? NULL : profile->header.family->assume_producer(profile);
}

static struct error *load(struct input *input, const char *start, enum document_syntax syntax,
                          struct profile *profile)
{
    CLEANUP(reader_deinit)
    struct schema_reader reader = {.builder = {.input = input, .profile = profile}};
    struct mapping mapping;
    schema_list_keys(reader.method_keys, method_keys, info_fields);
    schema_list_site_keys(&reader);
    TRY(document_create(input, start, syntax, &reader.document));
    TRY(document_mapping(reader.document, top_keys, &mapping));
    for (int key; document_next_key(reader.document, &mapping, &key);)
        TRY(read_top_key(&reader, key));
    TRY(document_status(reader.document));
    if (mapping.seen & 1 << SEALED && !(mapping.seen & 1 << END))
        return input_error(input, input->text.end, "the file is cut off: it lacks 'end: true'");
    TRY(document_require(reader.document, &mapping, 1 << VERSION | 1 << FAMILY | 1 << METHODS));
    TRY(document_finish(reader.document));
    return finish(&reader, mapping.place);
}

/* Whether `line` starts with one of the top keys, or with a place for anchors. */
static bool starts_with_top_key(struct slice line)
{
    struct slice key;
    if (!take_until(&line, ":", &key))
        return false;
    take_prefix(&key, "{");
    skip_spaces(&key);
    if (take_prefix(&key, "\"") || take_prefix(&key, "'"))
        key.end -= !slice_is_empty(key);
    return slice_find_word(key, top_keys) >= 0 || slice_starts_with(key, "x-");
}

/* Lines above the data, such as a log's, are skipped. */
static const char *find_yaml(struct slice text)
{
    struct slice rest = text;
    if (!slice_find(text, "profile:") && !slice_find(text, "profile\":") &&
        !slice_find(text, "profile':") && !slice_find_line(text, "family:"))
        return NULL;
    for (struct slice line; take_line(&rest, &line);) {
        /* Accept a tab before the first key, so that the YAML parser can report it. */
        if (starts_with_top_key(line) || slice_starts_with(line, "\tprofile:"))
            return line.start;
    }
    return NULL;
}

static bool recognises_yaml(struct slice text)
{
    return find_yaml(text);
}

static bool recognises_json(struct slice text)
{
    return json_has_key(text, "\"profile\"");
}

static struct error *load_yaml(struct input *input, const struct warnings *warnings,
                               struct profile *profile)
{
    (void)warnings;
    return load(input, find_yaml(input->text), DOCUMENT_YAML, profile);
}

static struct error *load_json(struct input *input, const struct warnings *warnings,
                               struct profile *profile)
{
    (void)warnings;
    return load(input, json_find_start(input->text), DOCUMENT_JSON, profile);
}

const struct input_format yaml_input = {MARK_LINES, recognises_yaml, load_yaml},
                          json_input = {MARK_KEYS, recognises_json, load_json};
