/* An .iprof as it is read, with ids: they can be resolved only after the closing brace. */
#pragma once

#include "base/document.h"
#include "family/jvm/family.h"
#include "load/builder.h"

/* A run of iprof.numbers. */
struct number_range {
    size_t start, length;
};

struct table_entry {
    int64_t id;
    const char *name; /* the file's spelling, and then the model's */
    struct number_range signature;
    struct document_place place;
};

typedef VECTOR(struct table_entry) id_table;

enum { SECTION_MONITORS = CONTEXT_KIND_COUNT };

struct listed_context {
    int section; /* enum context_kind, or SECTION_MONITORS */
    const char *context;
    struct number_range records;
    struct document_place place;
};

struct iprof {
    struct builder builder;
    struct document *document;
    struct arena scratch;
    VECTOR(int64_t) numbers;
    id_table types, methods;
    VECTOR(struct listed_context) entries;
};

/* Fills the profile. */
MUST_CHECK struct error *iprof_resolve(struct iprof *iprof);

/* Derives a record's invocations and sites from its contexts, which are in order. */
MUST_CHECK struct error *iprof_fold(struct builder *builder, struct profiling_info *info);
