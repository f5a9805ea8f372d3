/* The classes and methods that a compiler log mentions, named as a dump's records are. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/name_table.h"
#include "family/jvm/compiler/element.h"

/* A class, or an array or primitive type. */
struct logged_class {
    const char *name;          /* as name.h spells it */
    const char *lambda_target; /* for a lambda's class, once the log shows what it calls */
};

struct logged_method {
    const char *name; /* set by symbols_finish() */
    struct logged_class *holder;
    const char *member, *signature; /* "cost" and "(int)int" */
    int32_t code_size;              /* 0 if unknown */
    size_t number;                  /* its place in symbols.methods */
};

/* Starts as {0}. What it gives out lives until symbols_deinit(). */
struct symbols {
    struct arena arena;
    VECTOR(struct logged_method *) methods;
    VECTOR(struct logged_class *) classes;
    struct name_table class_ids, method_ids, class_names, method_names, quoted_methods, texts;
    struct buffer plain, spelled;
};

void symbols_deinit(struct symbols *symbols);

/* Read a <klass> or <type>, and a <method>. An id holds until it is defined again. */
MUST_CHECK struct error *symbols_define_class(struct symbols *symbols,
                                              const struct element *element);
MUST_CHECK struct error *symbols_define_method(struct symbols *symbols,
                                               const struct element *element);

/* These fail if the id is not defined. */
MUST_CHECK struct error *symbols_class(const struct symbols *symbols, struct slice id,
                                       struct logged_class **result);
MUST_CHECK struct error *symbols_method(const struct symbols *symbols, struct slice id,
                                        struct logged_method **result);

/* For the form that is used outside compilations: "pkg.Shop cost (I)I". */
MUST_CHECK struct error *symbols_quoted_method(struct symbols *symbols, struct slice text,
                                               struct logged_method **result);

/* The one copy of an attribute's value, without its escapes. NULL if the value is empty. */
MUST_CHECK struct error *symbols_text(struct symbols *symbols, struct slice text,
                                      const char **result);

/* A lambda's class is named after the method that it calls. */
MUST_CHECK struct error *symbols_note_call(struct symbols *symbols,
                                           const struct logged_method *caller,
                                           const struct logged_method *callee);

/* Gives lambdas' classes and all methods their names. */
MUST_CHECK struct error *symbols_finish(struct symbols *symbols);
