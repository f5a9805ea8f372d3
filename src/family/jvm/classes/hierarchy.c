/* Queries by name. Several classes may have one name, and an answer holds only if all give it. */
#include "family/jvm/classes/hierarchy.h"

#include "base/input.h"
#include "family/jvm/classes/binding.h"

#define OBJECT "java.lang.Object"

/* A class has a display of this many superclasses, itself included; deeper ones go in a list. */
enum { PRIMARY_SUPERS = 8 };

enum question {
    RESOLVE,
    SELECT,
    UNIQUE_TARGET,
    IMPLEMENTOR_TARGET,
    IS_SUBTYPE,
    IS_INTERFACE,
    IS_SECONDARY,
    IS_VOLATILE,
    BODY
};

struct query {
    enum question question;
    struct loaded_class *class, *other; /* each the first of its namesakes */
    struct slice signature;
    size_t dimensions;
};

struct answer {
    const struct declared_method *method;
    enum tristate truth;
    const struct class_body *body;
};

struct hierarchy {
    struct linker linker;
    struct arena arena;
    struct name_table answers;
    struct buffer key;
};

static const struct answer unknown = {.truth = TRI_UNKNOWN};

static struct error *read_log(struct hierarchy *hierarchy, const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    struct error *error = input_open(&input, path);
    if (!error)
        return class_log_read(&hierarchy->linker.log, input.text);
    if (error_is_no_memory(error))
        return error;
    error_destroy(error); /* no class is known then */
    return NULL;
}

struct error *hierarchy_create(const char *class_log, const char *java_home,
                               struct hierarchy **result)
{
    CLEANUP(hierarchy_destroy) struct hierarchy *hierarchy = memory_allocate(1, sizeof *hierarchy);
    *result = NULL;
    TRY_ALLOCATE(hierarchy);
    TRY(read_log(hierarchy, class_log));
    TRY(class_store_init(&hierarchy->linker.store, java_home));
    *result = hierarchy;
    hierarchy = NULL;
    return NULL;
}

void hierarchy_destroy(struct hierarchy **hierarchy)
{
    if (!*hierarchy)
        return;
    linker_deinit(&(*hierarchy)->linker);
    name_table_deinit(&(*hierarchy)->answers);
    buffer_deinit(&(*hierarchy)->key);
    arena_deinit(&(*hierarchy)->arena);
    memory_free(*hierarchy);
    *hierarchy = NULL;
}

const struct class_log *hierarchy_log(const struct hierarchy *hierarchy)
{
    return hierarchy ? &hierarchy->linker.log : NULL;
}

struct error *hierarchy_status(const struct hierarchy *hierarchy)
{
    TRY_ALLOCATE(!hierarchy ||
                 !(hierarchy->linker.out_of_memory || hierarchy->linker.store.out_of_memory));
    return NULL;
}

static enum tristate truth_of(bool holds)
{
    return holds ? TRI_TRUE : TRI_FALSE;
}

static struct answer method_answer(struct target target)
{
    return (struct answer){.method = target.method ? &target.method->declared : NULL};
}

static struct loaded_class *supertype_named(struct linker *linker, struct loaded_class *class,
                                            const char *interned_name)
{
    const class_list *supertypes = linker_supertypes(linker, class);
    FOR_EACH (type, *supertypes) {
        if ((*type)->name == interned_name)
            return *type;
    }
    return NULL;
}

/* A field hides those of its name in the superclasses. An interface has only constants. */
static bool has_volatile(struct linker *linker, struct loaded_class *class, struct slice field)
{
    for (; class; class = class->super) {
        const struct class_body *body = class_store_body(&linker->store, class);
        for (size_t i = 0; body && i < body->fields.length; i++) {
            if (slice_equals(field, body->fields.items[i].name))
                return body->fields.items[i].is_volatile;
        }
    }
    return false;
}

static struct answer answer_for(struct linker *linker, const struct query *query,
                                struct loaded_class *class)
{
    struct loaded_class *super =
        query->other ? supertype_named(linker, class, query->other->name) : NULL;
    switch (query->question) {
    case RESOLVE:
        return method_answer(linker_resolve(linker, class, query->signature));
    case SELECT:
        if (!super)
            return unknown;
        return method_answer(
            linker_select(linker, linker_resolve(linker, super, query->signature), class));
    case UNIQUE_TARGET:
        return method_answer(bind_by_subclasses(linker, class, query->signature));
    case IMPLEMENTOR_TARGET:
        return method_answer(bind_by_implementor(linker, class, query->signature));
    case IS_SUBTYPE:
        return !super && class->lacks_supers ? unknown : (struct answer){.truth = truth_of(super)};
    case IS_INTERFACE:
        return (struct answer){.truth = linker_is_interface(linker, class)};
    case IS_VOLATILE:
        return (struct answer){.truth = truth_of(has_volatile(linker, class, query->signature))};
    case BODY:
        return (struct answer){.body = class_store_body(&linker->store, class)};
    case IS_SECONDARY:
        if (class->depth + query->dimensions >= PRIMARY_SUPERS)
            return (struct answer){.truth = TRI_TRUE};
        return class->lacks_supers ? unknown
                                   : (struct answer){.truth = linker_is_interface(linker, class)};
    }
    return unknown;
}

static struct answer common_answer(struct linker *linker, const struct query *query)
{
    struct answer common = answer_for(linker, query, query->class);
    for (struct loaded_class *class = query->class->namesake;
         class && (common.method || common.body || common.truth != TRI_UNKNOWN);
         class = class->namesake) {
        struct answer answer = answer_for(linker, query, class);
        if (answer.method != common.method || answer.truth != common.truth ||
            answer.body != common.body)
            return unknown;
    }
    return common;
}

static struct answer ask(struct hierarchy *hierarchy, struct query query)
{
    if (!hierarchy || !query.class)
        return unknown;
    const uintptr_t head[] = {query.question, (uintptr_t)query.class, (uintptr_t)query.other,
                              query.dimensions};
    struct buffer *key = &hierarchy->key;
    key->length = 0;
    put_bytes(key, head, sizeof head);
    put_slice(key, query.signature);
    struct name_entry *entry = key->failed ? NULL
                                           : name_table_add(&hierarchy->answers, &hierarchy->arena,
                                                            key->data, key->length);
    if (entry && !entry->pointer) {
        struct answer answer = common_answer(&hierarchy->linker, &query);
        entry->pointer = arena_copy(&hierarchy->arena, &answer, 1, sizeof answer);
    }
    if (entry && entry->pointer)
        return *(const struct answer *)entry->pointer;
    hierarchy->linker.out_of_memory = true;
    return unknown;
}

static struct loaded_class *class_named(const struct hierarchy *hierarchy, struct slice name)
{
    return hierarchy ? class_log_find(&hierarchy->linker.log, name) : NULL;
}

static size_t take_dimensions(struct slice *type)
{
    size_t dimensions = 0;
    while (take_suffix(type, "[]"))
        dimensions++;
    return dimensions;
}

static bool is_array(struct slice type)
{
    return take_suffix(&type, "[]");
}

static bool is_primitive(struct slice type)
{
    static const char *const names[] = {"boolean", "byte",  "char",   "short", "int",
                                        "long",    "float", "double", NULL};
    return slice_find_word(type, names) >= 0;
}

/* An array has the methods of Object, and overrides none. */
static struct loaded_class *class_with_methods(const struct hierarchy *hierarchy, struct slice type)
{
    return class_named(hierarchy, is_array(type) ? slice_of(OBJECT) : type);
}

const struct declared_method *hierarchy_resolve(struct hierarchy *hierarchy,
                                                struct slice class_name, struct slice signature)
{
    struct query query = {.question = RESOLVE,
                          .class = class_with_methods(hierarchy, class_name),
                          .signature = signature};
    return ask(hierarchy, query).method;
}

const struct declared_method *hierarchy_select(struct hierarchy *hierarchy,
                                               struct slice named_class, struct slice receiver,
                                               struct slice signature)
{
    struct query query = {.question = SELECT,
                          .class = class_with_methods(hierarchy, receiver),
                          .other = class_with_methods(hierarchy, named_class),
                          .signature = signature};
    return ask(hierarchy, query).method;
}

const struct declared_method *hierarchy_unique_target(struct hierarchy *hierarchy,
                                                      struct slice class_name,
                                                      struct slice signature)
{
    struct query query = {.question = is_array(class_name) ? RESOLVE : UNIQUE_TARGET,
                          .class = class_with_methods(hierarchy, class_name),
                          .signature = signature};
    return ask(hierarchy, query).method;
}

const struct declared_method *hierarchy_implementor_target(struct hierarchy *hierarchy,
                                                           struct slice interface_name,
                                                           struct slice signature)
{
    struct query query = {.question = IMPLEMENTOR_TARGET,
                          .class = class_named(hierarchy, interface_name),
                          .signature = signature};
    return ask(hierarchy, query).method;
}

enum tristate hierarchy_is_interface(struct hierarchy *hierarchy, struct slice class_name)
{
    if (hierarchy && is_array(class_name))
        return TRI_FALSE;
    struct query query = {.question = IS_INTERFACE, .class = class_named(hierarchy, class_name)};
    return ask(hierarchy, query).truth;
}

enum tristate hierarchy_is_volatile(struct hierarchy *hierarchy, struct slice class_name,
                                    struct slice field)
{
    struct query query = {
        .question = IS_VOLATILE, .class = class_named(hierarchy, class_name), .signature = field};
    return ask(hierarchy, query).truth;
}

enum tristate hierarchy_is_subtype(struct hierarchy *hierarchy, struct slice class_name,
                                   struct slice super_name)
{
    static const char *const array_supertypes[] = {OBJECT, "java.lang.Cloneable",
                                                   "java.io.Serializable", NULL};
    if (!hierarchy)
        return TRI_UNKNOWN;
    size_t dimensions = take_dimensions(&class_name);
    size_t super_dimensions = take_dimensions(&super_name);
    if (dimensions != super_dimensions)
        return truth_of(dimensions > super_dimensions &&
                        slice_find_word(super_name, array_supertypes) >= 0);
    if (dimensions && (is_primitive(class_name) || is_primitive(super_name)))
        return truth_of(slice_same(class_name, super_name));
    struct query query = {.question = IS_SUBTYPE,
                          .class = class_named(hierarchy, class_name),
                          .other = class_named(hierarchy, super_name)};
    if (!query.other)
        return TRI_UNKNOWN;
    /* The log does not tell the lambdas of one host apart, but their names in a profile do. */
    if (query.class == query.other)
        return truth_of(slice_same(class_name, super_name));
    return ask(hierarchy, query).truth;
}

enum tristate hierarchy_is_secondary_super(struct hierarchy *hierarchy, struct slice class_name)
{
    /* Each dimension adds a superclass: String[] extends Object[], which extends Object. */
    size_t dimensions = take_dimensions(&class_name);
    if (hierarchy && dimensions && is_primitive(class_name))
        return truth_of(dimensions >= PRIMARY_SUPERS);
    struct query query = {.question = IS_SECONDARY,
                          .class = class_named(hierarchy, class_name),
                          .dimensions = dimensions};
    return ask(hierarchy, query).truth;
}

const char *hierarchy_enum_constant(struct hierarchy *hierarchy, struct slice class_name,
                                    const char *map, int32_t number)
{
    struct query query = {.question = BODY, .class = class_named(hierarchy, class_name)};
    const struct class_body *body = ask(hierarchy, query).body;
    return body ? enum_keys_find(body->enum_keys, map, number) : NULL;
}
