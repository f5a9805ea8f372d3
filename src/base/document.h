/*
 * Reads YAML or JSON value by value, as the caller's schema expects it, without building a tree.
 * It follows aliases and "<<" merges, skips keys that start with "x-" (a place for anchors), and
 * refuses duplicate keys, unknown keys and anything past the limits. Errors carry the place.
 *
 *     static const char *const keys[] = {"name", "runs", NULL};
 *     struct mapping mapping;
 *     TRY(document_mapping(document, keys, &mapping));
 *     for (int key; document_next_key(document, &mapping, &key);)
 *         TRY(key ? document_count(document, &runs) : document_string(document, arena, &name));
 *     TRY(document_require(document, &mapping, 1 << 0));
 *
 * The two document_next_ functions return false on an error too. Every later call that returns an
 * error then gives it, so follow each loop with one: document_require() or document_status().
 */
#pragma once

#include "base/arena.h"
#include "base/input.h"

struct document;

enum document_syntax { DOCUMENT_YAML, DOCUMENT_JSON };
enum node_kind { NODE_SCALAR, NODE_MAPPING, NODE_SEQUENCE, NODE_NONE };

/* Where a value starts. Keep one to report a fault that is found later. */
struct document_place {
    size_t line, column; /* from 0; in JSON, line is 0 and column is a byte offset */
};

struct mapping {
    const char *const *keys;
    uint64_t seen; /* bit i: keys[i] has been read */
    struct document_place place;
    size_t merge_base;
    bool merging;       /* its own keys are read, and those from "<<" follow */
    bool skips_unknown; /* the caller may set it, for a format that others extend */
    int next_likely;
};

/* Reads `input` from `start`, which begins a line of its text. `input` must outlive it. */
MUST_CHECK struct error *document_create(const struct input *input, const char *start,
                                         enum document_syntax syntax, struct document **result);

/* Takes the variable's address, for CLEANUP(document_destroy). */
void document_destroy(struct document **document);

/* After the top value: an error if anything follows it. */
MUST_CHECK struct error *document_finish(struct document *document);

/* What the next value is, without consuming it. NODE_NONE after an error or in an empty file. */
enum node_kind document_peek(struct document *document);

/* `keys` ends with NULL and has at most 64 entries. With NULL keys, use document_next_name(). */
MUST_CHECK struct error *document_mapping(struct document *document, const char *const *keys,
                                          struct mapping *mapping);
bool document_next_key(struct document *document, struct mapping *mapping, int *key);

/* For a mapping whose keys are data. The caller checks for duplicates. */
bool document_next_name(struct document *document, struct arena *arena, const char **name);

/* An error unless every key in the bit mask `required` was read. */
MUST_CHECK struct error *document_require(struct document *document, const struct mapping *mapping,
                                          uint64_t required);

/* A YAML key with nothing after it reads as an empty sequence. */
MUST_CHECK struct error *document_sequence(struct document *document);
bool document_next_item(struct document *document);
MUST_CHECK struct error *document_status(struct document *document);

/* Any scalar, as valid UTF-8 within the limit on names. The slice lasts until the next call. */
MUST_CHECK struct error *document_text(struct document *document, struct slice *text);
MUST_CHECK struct error *document_string(struct document *document, struct arena *arena,
                                         const char **string);
/* Appends a scalar that is data and no name, as it is. */
MUST_CHECK struct error *document_long_text(struct document *document, struct buffer *out);

MUST_CHECK struct error *document_count(struct document *document, uint64_t *count);
MUST_CHECK struct error *document_int32(struct document *document, int32_t *number);
MUST_CHECK struct error *document_int64(struct document *document, int64_t *number);
MUST_CHECK struct error *document_real(struct document *document, double *number);
MUST_CHECK struct error *document_bool(struct document *document, bool *value);

/* One of `words`, which ends with NULL. */
MUST_CHECK struct error *document_choice(struct document *document, const char *const *words,
                                         int *choice);
MUST_CHECK struct error *document_skip(struct document *document);

/* The place of the key or value read last. */
struct document_place document_place(const struct document *document);
NEW_ERROR PRINTF_LIKE(3) struct error *document_error(const struct document *document,
                                                      struct document_place place,
                                                      const char *format, ...);

/* Consumes `cause`, which may be NULL, and puts the file and place before its message. */
MUST_CHECK struct error *document_locate(const struct document *document,
                                         struct document_place place, struct error *cause);

/* A sequence of texts. One text alone counts as a sequence of one. */
MUST_CHECK struct error *document_strings(struct document *document, struct arena *arena,
                                          name_list *strings);

/* The first line that opens a JSON object with a key, or NULL. */
const char *json_find_start(struct slice text);

/* Whether there is such a line, and after it `quoted_key` is followed by a colon. */
bool json_has_key(struct slice text, const char *quoted_key);
