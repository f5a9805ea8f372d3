/* A site in the schema, and the lists inside it. */
#include "load/schema.h"

#include "model/fields.h"
#include "model/row_names.h"

#define HERE(reader, ...)                                                                          \
    document_error((reader)->document, document_place((reader)->document), __VA_ARGS__)

struct error *schema_read_name(struct schema_reader *reader, const char **name)
{
    struct builder *builder = &reader->builder;
    struct slice text;
    TRY(document_text(reader->document, &text));
    TRY_ALLOCATE(*name = name_table_intern(&builder->names, &builder->profile->arena, text.start,
                                           slice_length(text)));
    return NULL;
}

struct error *schema_read_state(struct schema_reader *reader, uint8_t *state)
{
    bool value;
    TRY(document_bool(reader->document, &value));
    *state |= (uint8_t)tristate_of(value);
    return NULL;
}

static struct error *read_varied(struct schema_reader *reader, uint8_t *state)
{
    bool varied;
    TRY(document_bool(reader->document, &varied));
    *state |= varied ? TRI_VARIED : TRI_UNKNOWN;
    return NULL;
}

struct error *schema_read_field(struct schema_reader *reader, const struct field *field,
                                void *owner)
{
    uint64_t value;
    TRY(document_count(reader->document, &value));
    return field_set(field, owner, value) ? NULL : HERE(reader, "'%s' is too large", field->key);
}

struct error *schema_read_reasons(struct schema_reader *reader, row_list *reasons)
{
    struct builder *builder = &reader->builder;
    struct mapping mapping;
    TRY(document_mapping(reader->document, NULL, &mapping));
    for (struct row row = {0};
         document_next_name(reader->document, &builder->profile->arena, &row.name);) {
        TRY(document_count(reader->document, &row.count));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
    }
    TRY(document_status(reader->document));
    return builder_take_rows(builder, reasons);
}

static struct error *read_spread(struct schema_reader *reader, struct spread *spread)
{
    uint32_t *ends[] = {&spread->low, &spread->high};
    size_t count = 0;
    TRY(document_sequence(reader->document));
    for (double share; document_next_item(reader->document); count++) {
        TRY(document_real(reader->document, &share));
        if (count >= LENGTH_OF(ends) || !(share >= 0 && share <= 1))
            return HERE(reader, "a spread is two shares from 0 to 1");
        *ends[count] = (uint32_t)(share * SHARE_ALL + 0.5);
    }
    TRY(document_status(reader->document));
    return count == LENGTH_OF(ends) ? NULL : HERE(reader, "a spread is two shares from 0 to 1");
}

static struct error *read_moments(struct schema_reader *reader, struct moments *moments)
{
    size_t count = 0;
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document))
        TRY(document_count(reader->document, count++ ? &moments->squares : &moments->sum));
    TRY(document_status(reader->document));
    return count == 2 ? NULL
                      : HERE(reader, "moments are two counts: the sum and the sum of squares");
}

struct error *schema_read_rows(struct schema_reader *reader, row_list *rows)
{
    enum { NAME, COUNT, SPREAD, MOMENTS };
    static const char *const keys[] = {"name", "count", "spread", "moments", NULL};
    struct document *document = reader->document;
    TRY(document_sequence(document));
    while (document_next_item(document)) {
        struct row row = {0};
        struct mapping mapping;
        TRY(document_mapping(document, keys, &mapping));
        for (int key; document_next_key(document, &mapping, &key);)
            TRY(key == NAME     ? schema_read_name(reader, &row.name)
                : key == COUNT  ? document_count(document, &row.count)
                : key == SPREAD ? read_spread(reader, &row.spread)
                                : read_moments(reader, &row.moments));
        TRY(document_require(document, &mapping, 1 << NAME | 1 << COUNT));
        TRY_ALLOCATE(VECTOR_PUSH(&reader->builder.rows, row));
    }
    TRY(document_status(document));
    return builder_take_rows(&reader->builder, rows);
}

enum {
    KIND,
    INDEX,
    OP,
    NULL_SEEN,
    TYPES,
    ARMS,
    LABELS,
    ARM_SPREADS,
    ARM_MOMENTS,
    SPREAD,
    MOMENTS,
    MOMENT_RUNS,
    LABEL,
    NULL_VARIED,
    EXCEPTION_SEEN,
    EXCEPTION_VARIED,
    TRAPS,
    CALLEES,
    FIRST_FIELD
};

void schema_list_site_keys(struct schema_reader *reader)
{
    static const char *const own[FIRST_FIELD + 1] = {"kind",
                                                     "index",
                                                     "op",
                                                     "null_seen",
                                                     "types",
                                                     "arms",
                                                     "labels",
                                                     "arm_spreads",
                                                     "arm_moments",
                                                     "spread",
                                                     "moments",
                                                     "moment_runs",
                                                     "label",
                                                     "null_varied",
                                                     "exception_seen",
                                                     "exception_varied",
                                                     "traps",
                                                     "callees"};
    schema_list_keys(reader->site_keys, own, site_fields);
}

/* A switch has up to four lists of one length, in any order. */
static struct error *read_arm_column(struct schema_reader *reader, int key, struct site *site)
{
    struct builder *builder = &reader->builder;
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document)) {
        size_t at = builder->rows.length;
        struct row arm = at < site->rows.length ? site->rows.items[at] : (struct row){0};
        TRY(key == ARMS          ? document_count(reader->document, &arm.count)
            : key == LABELS      ? schema_read_name(reader, &arm.name)
            : key == ARM_SPREADS ? read_spread(reader, &arm.spread)
                                 : read_moments(reader, &arm.moments));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, arm));
    }
    TRY(document_status(reader->document));
    if (site->rows.length && site->rows.length != builder->rows.length)
        return HERE(reader, "a switch's arms, labels and spreads differ in number");
    return builder_take_rows(builder, &site->rows);
}

static struct error *read_kind(struct schema_reader *reader, struct site *site)
{
    struct slice name;
    TRY(document_text(reader->document, &name));
    site->kind = site_kind_named(reader->builder.profile->header.family, name);
    /* The key "family" may come after the methods. */
    for (const struct family *const *family = families; !site->kind && *family; family++)
        site->kind = site_kind_named(*family, name);
    if (site->kind)
        return NULL;
    struct error *error =
        HERE(reader, "'%.*s' is no kind of site; choose from", SLICE_ARGUMENTS(name));
    FOR_EACH (kind, reader->builder.profile->header.family->kinds)
        error = error_append(error, "%s %s",
                             kind == reader->builder.profile->header.family->kinds.items ? "" : ",",
                             kind->name);
    return error;
}

static struct error *read_label(struct schema_reader *reader)
{
    struct pending_label pending = {.method = reader->builder.profile->methods.length,
                                    .site = reader->builder.sites.length};
    TRY(schema_read_name(reader, &pending.label));
    pending.place = document_place(reader->document);
    TRY_ALLOCATE(VECTOR_PUSH(&reader->labels, pending));
    return NULL;
}

static struct error *read_site_key(struct schema_reader *reader, int key, struct site *site)
{
    switch (key) {
    case KIND:
        return read_kind(reader, site);
    case INDEX:
        return document_int32(reader->document, &site->index);
    case OP:
        return schema_read_name(reader, &site->op);
    case NULL_SEEN:
    case EXCEPTION_SEEN:
        return schema_read_state(reader,
                                 key == NULL_SEEN ? &site->null_seen : &site->exception_seen);
    case NULL_VARIED:
    case EXCEPTION_VARIED:
        return read_varied(reader, key == NULL_VARIED ? &site->null_seen : &site->exception_seen);
    case TYPES:
    case CALLEES: {
        row_list *rows = key == TYPES ? &site->rows : &site->callees;
        TRY(schema_read_rows(reader, rows));
        TRY_ALLOCATE(rows_number_repeats(&reader->builder.profile->arena, *rows));
        return NULL;
    }
    case ARM_SPREADS:
        site->known |= SITE_HAS_SPREAD;
        return read_arm_column(reader, key, site);
    case MOMENTS:
        return read_moments(reader, &site->moments);
    case MOMENT_RUNS:
        return document_count(reader->document, &site->moment_runs);
    case ARMS:
    case ARM_MOMENTS:
    case LABELS:
        return read_arm_column(reader, key, site);
    case SPREAD:
        site->known |= SITE_HAS_SPREAD;
        return read_spread(reader, &site->spread);
    case LABEL:
        return read_label(reader);
    case TRAPS:
        return schema_read_reasons(reader, &site->traps);
    default:
        site->known |= site_fields[key - FIRST_FIELD].known;
        return schema_read_field(reader, &site_fields[key - FIRST_FIELD], site);
    }
}

struct error *schema_read_site(struct schema_reader *reader)
{
    struct site site = {0};
    struct mapping mapping;
    TRY(document_mapping(reader->document, reader->site_keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(read_site_key(reader, key, &site));
    uint64_t arm_keys =
        mapping.seen & (1 << ARMS | 1 << LABELS | 1 << ARM_SPREADS | 1 << ARM_MOMENTS);
    TRY(document_require(reader->document, &mapping,
                         1 << KIND | 1 << INDEX | (arm_keys ? 1 << ARMS : 0)));
    if (!site.kind || (arm_keys && site.kind->rows != ROWS_ARMS) ||
        (mapping.seen & 1 << TYPES && site.kind->rows != ROWS_TYPES))
        return document_error(reader->document, mapping.place,
                              "only a switch has arms, and only a type site has types");
    if (!(site.known & SITE_HAS_SPREAD))
        site_forget_spread(&site);
    TRY_ALLOCATE(VECTOR_PUSH(&reader->builder.sites, site));
    return NULL;
}
