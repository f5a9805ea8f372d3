#include "family/jvm/compiler/symbols.h"

#include "base/escape.h"
#include "family/jvm/code/lambdas.h"
#include "family/jvm/hotspot/log.h"
#include "family/jvm/name.h"

#define LAMBDA "$$Lambda"

void symbols_deinit(struct symbols *symbols)
{
    struct name_table *tables[] = {&symbols->class_ids,      &symbols->method_ids,
                                   &symbols->class_names,    &symbols->method_names,
                                   &symbols->quoted_methods, &symbols->texts};
    for (size_t i = 0; i < LENGTH_OF(tables); i++)
        name_table_deinit(tables[i]);
    vector_release(&symbols->methods);
    vector_release(&symbols->classes);
    buffer_deinit(&symbols->plain);
    buffer_deinit(&symbols->spelled);
    arena_deinit(&symbols->arena);
}

static struct name_entry *entry_for(struct symbols *symbols, struct name_table *table,
                                    struct slice key)
{
    return name_table_add(table, &symbols->arena, key.start, slice_length(key));
}

/* Interns symbols->spelled, and empties it. */
static struct error *take_spelled(struct symbols *symbols, const char **result)
{
    struct slice text = buffer_slice(&symbols->spelled);
    TRY(buffer_status(&symbols->spelled));
    TRY_ALLOCATE(*result = name_table_intern(&symbols->texts, &symbols->arena, text.start,
                                             slice_length(text)));
    symbols->spelled.length = 0;
    return NULL;
}

struct error *symbols_text(struct symbols *symbols, struct slice text, const char **result)
{
    *result = NULL;
    if (slice_is_empty(text))
        return NULL;
    symbols->plain.length = 0;
    jvm_log_put_text(&symbols->plain, text);
    put_unescaped(&symbols->spelled, buffer_slice(&symbols->plain));
    TRY(buffer_status(&symbols->plain));
    return take_spelled(symbols, result);
}

static struct error *required_text(struct symbols *symbols, struct slice text, const char **result)
{
    const char *found;
    *result = "";
    TRY(symbols_text(symbols, text, &found));
    if (!found)
        return error_new("a name is missing");
    *result = found;
    return NULL;
}

/* Classes are told apart by the VM's own name, which has a lambda's number or address. */
static struct error *class_named(struct symbols *symbols, struct slice name,
                                 struct logged_class **result)
{
    struct name_entry *entry = entry_for(symbols, &symbols->class_names, name);
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        struct logged_class *class = arena_allocate(&symbols->arena, 1, sizeof *class);
        TRY_ALLOCATE(class);
        if (slice_peek(name) != '[')
            put_jvm_class(&symbols->spelled, name);
        else if (!put_jvm_type(&symbols->spelled, &name))
            return error_new("expected an array's descriptor");
        TRY(take_spelled(symbols, &class->name));
        TRY_ALLOCATE(VECTOR_PUSH(&symbols->classes, class));
        entry->pointer = class;
    }
    *result = entry->pointer;
    return NULL;
}

/* The parts of `model` are interned, so their addresses identify the method. */
static struct error *method_like(struct symbols *symbols, const struct logged_method *model,
                                 struct logged_method **result)
{
    const void *key[] = {model->holder, model->member, model->signature};
    struct name_entry *entry =
        name_table_add(&symbols->method_names, &symbols->arena, (const char *)key, sizeof key);
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        struct logged_method *method = arena_copy(&symbols->arena, model, 1, sizeof *model);
        TRY_ALLOCATE(method && VECTOR_PUSH(&symbols->methods, method));
        method->number = symbols->methods.length - 1;
        entry->pointer = method;
    }
    *result = entry->pointer;
    return NULL;
}

static struct error *define(struct symbols *symbols, struct name_table *ids,
                            const struct element *element, void *symbol)
{
    struct name_entry *entry = entry_for(symbols, ids, element_text(element, "id"));
    TRY_ALLOCATE(entry);
    entry->pointer = symbol;
    return NULL;
}

static void *defined(const struct name_table *ids, struct slice id)
{
    const struct name_entry *entry = name_table_find(ids, id.start, slice_length(id));
    return entry ? entry->pointer : NULL;
}

struct error *symbols_class(const struct symbols *symbols, struct slice id,
                            struct logged_class **result)
{
    *result = defined(&symbols->class_ids, id);
    return *result ? NULL : error_new("no class has the id '%.*s'", SLICE_ARGUMENTS(id));
}

struct error *symbols_method(const struct symbols *symbols, struct slice id,
                             struct logged_method **result)
{
    *result = defined(&symbols->method_ids, id);
    return *result ? NULL : error_new("no method has the id '%.*s'", SLICE_ARGUMENTS(id));
}

struct error *symbols_define_class(struct symbols *symbols, const struct element *element)
{
    const char *name;
    struct logged_class *class = NULL;
    TRY(required_text(symbols, element_text(element, "name"), &name));
    TRY(class_named(symbols, slice_of(name), &class));
    return define(symbols, &symbols->class_ids, element, class);
}

struct error *symbols_define_method(struct symbols *symbols, const struct element *element)
{
    enum { MOST_PARAMETERS = 255 };
    struct logged_method model = {0}, *method = NULL;
    struct logged_class *type;
    TRY(symbols_class(symbols, element_text(element, "holder"), &model.holder));
    TRY(required_text(symbols, element_text(element, "name"), &model.member));
    put_char(&symbols->spelled, '(');
    size_t count = 0;
    for (struct slice rest = element_text(element, "arguments"), id; take_item(&rest, " ", &id);) {
        TRY(symbols_class(symbols, id, &type));
        if (++count > MOST_PARAMETERS)
            return error_new("a method has more than %d parameters", MOST_PARAMETERS);
        put_format(&symbols->spelled, "%s%s", count > 1 ? "," : "", type->name);
    }
    TRY(symbols_class(symbols, element_text(element, "return"), &type));
    put_format(&symbols->spelled, ")%s", type->name);
    TRY(take_spelled(symbols, &model.signature));
    TRY(method_like(symbols, &model, &method));
    TRY_ALLOCATE(method);
    method->code_size = MAX_OF(element_integer(element, "bytes", method->code_size), 0);
    return define(symbols, &symbols->method_ids, element, method);
}

struct error *symbols_quoted_method(struct symbols *symbols, struct slice text,
                                    struct logged_method **result)
{
    struct name_entry *entry = entry_for(symbols, &symbols->quoted_methods, text);
    TRY_ALLOCATE(entry);
    if ((*result = entry->pointer))
        return NULL;
    const char *plain;
    TRY(required_text(symbols, text, &plain));
    struct slice member = slice_of(plain), holder, descriptor;
    if (!take_until(&member, " ", &holder) || !take_jvm_descriptor(&member, &descriptor) ||
        !take_suffix(&member, " ") || slice_is_empty(holder) || slice_is_empty(member))
        return error_new("expected CLASS METHOD (DESCRIPTOR)");
    struct logged_method model = {0};
    TRY(class_named(symbols, holder, &model.holder));
    put_slice(&symbols->spelled, member);
    TRY(take_spelled(symbols, &model.member));
    put_jvm_signature(&symbols->spelled, descriptor);
    TRY(take_spelled(symbols, &model.signature));
    TRY(method_like(symbols, &model, result));
    entry->pointer = *result;
    return NULL;
}

struct error *symbols_note_call(struct symbols *symbols, const struct logged_method *caller,
                                const struct logged_method *callee)
{
    struct logged_class *lambda = caller->holder;
    struct slice host = slice_of(lambda->name), holder = slice_of(callee->holder->name);
    if (!take_suffix(&host, LAMBDA) || !lambda_member_calls_body(slice_of(caller->member)) ||
        callee->holder == lambda ||
        (lambda->lambda_target && !lambda_target_is_boxing(lambda->lambda_target)))
        return NULL;
    if (!slice_same(host, holder)) {
        struct slice simple = holder;
        take_after_last(&holder, '.', &simple);
        put_slice(&symbols->spelled, simple);
        put_string(&symbols->spelled, "::");
    }
    put_string(&symbols->spelled, callee->member);
    const char *target;
    TRY(take_spelled(symbols, &target));
    if (!lambda->lambda_target || !lambda_target_is_boxing(target))
        lambda->lambda_target = target;
    return NULL;
}

struct error *symbols_finish(struct symbols *symbols)
{
    FOR_EACH (item, symbols->classes) {
        struct logged_class *class = *item;
        if (class->lambda_target)
            TRY_ALLOCATE(class->name = arena_format(&symbols->arena, "%s@%s", class->name,
                                                    class->lambda_target));
    }
    FOR_EACH (item, symbols->methods) {
        struct logged_method *method = *item;
        TRY_ALLOCATE(method->name = arena_format(&symbols->arena, "%s.%s%s", method->holder->name,
                                                 method->member, method->signature));
    }
    return NULL;
}
