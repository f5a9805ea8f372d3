/* Reading the schema of .prof files and their JSON form. Shared by the schema*.c files. */
#pragma once

#include "base/document.h"
#include "load/builder.h"
#include "model/fields.h"

/* A site's label, which can be read only when the family is known. */
struct pending_label {
    size_t method, site;
    const char *label;
    struct document_place place;
};

/* The keys of a mapping: its own, then those of a field table, then NULL. */
enum { MOST_KEYS = 64 };
typedef const char *key_list[MOST_KEYS];

void schema_list_keys(key_list keys, const char *const *own, const struct field *fields);

struct schema_reader {
    key_list site_keys, method_keys;
    bool states_producer;
    struct builder builder;
    struct document *document;
    VECTOR(struct pending_label) labels;
    VECTOR(struct document_place) method_places;
};

MUST_CHECK struct error *schema_read_name(struct schema_reader *reader, const char **name);

/* {NAME: COUNT, ...} */
MUST_CHECK struct error *schema_read_reasons(struct schema_reader *reader, row_list *reasons);

/* [{name, count, spread}, ...] */
MUST_CHECK struct error *schema_read_rows(struct schema_reader *reader, row_list *rows);

MUST_CHECK struct error *schema_read_state(struct schema_reader *reader, uint8_t *state);

MUST_CHECK struct error *schema_read_field(struct schema_reader *reader, const struct field *field,
                                           void *owner);

/* Adds one site to builder.sites. */
MUST_CHECK struct error *schema_read_site(struct schema_reader *reader);

MUST_CHECK struct error *schema_read_contexts(struct schema_reader *reader, context_list *contexts);

MUST_CHECK struct error *schema_read_sections(struct schema_reader *reader, section_list *sections);

/* Sets reader->site_keys. */
void schema_list_site_keys(struct schema_reader *reader);
