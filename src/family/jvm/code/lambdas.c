/* Naming each lambda class after the method that it calls, which is the same in every run. */
#include "family/jvm/code/lambdas.h"

#include "family/jvm/code/stages.h"
#include "family/jvm/name.h"

#define LAMBDA "$$Lambda"

/* Of "Host$$Lambda$17+0x7f9b", the number; of "Host$$Lambda/0x7f9b", the address. */
static bool find_key(struct slice name, struct slice *key)
{
    struct slice host;
    uint64_t number;
    if (!take_until(&name, LAMBDA, &host))
        return false;
    bool numbered = take_prefix(&name, "$");
    if (!numbered && !take_until(&name, "0x", &host))
        return false;
    key->start = name.start;
    bool found = numbered ? take_unsigned(&name, &number) : take_hex(&name, &number);
    key->end = name.start;
    return found;
}

struct error *lambda_note_use(struct assembler *assembler, struct slice class_name,
                              struct lambda_use use, const char **key)
{
    struct slice text;
    *key = NULL;
    if (!find_key(class_name, &text))
        return NULL;
    TRY_ALLOCATE(use.key = name_table_intern(&assembler->lambda_targets,
                                             &assembler->builder.profile->arena, text.start,
                                             slice_length(text)));
    TRY_ALLOCATE(VECTOR_PUSH(&assembler->lambda_uses, use));
    *key = use.key;
    return NULL;
}

bool lambda_target_is_boxing(const char *target)
{
    static const char *const boxes[] = {"Integer", "Long",    "Short",     "Byte",  "Double",
                                        "Float",   "Boolean", "Character", "Number"};
    for (size_t i = 0; i < LENGTH_OF(boxes); i++) {
        struct slice rest = slice_of(target);
        if (take_prefix(&rest, boxes[i]) && take_prefix(&rest, "::"))
            return slice_equals(rest, "valueOf") || take_suffix(&rest, "Value");
    }
    return false;
}

bool lambda_member_calls_body(struct slice member)
{
    /* A lambda that captures values has a constructor, and on JDK 11 a factory that calls it. */
    return slice_peek(member) != '<' && !slice_equals(member, "get$Lambda");
}

struct error *lambda_note_call(struct assembler *assembler, const char *key, const char *host,
                               const struct bytecode *call)
{
    struct name_entry *entry = name_table_find(&assembler->lambda_targets, key, strlen(key));
    struct jvm_method_name caller;
    if ((entry->pointer && !lambda_target_is_boxing(entry->pointer)) ||
        !jvm_name_split(host, &caller) || !lambda_member_calls_body(caller.name))
        return NULL;
    struct buffer *name = &assembler->builder.name;
    struct slice holder = call->holder;
    put_jvm_class(name, holder);
    put_string(name, LAMBDA);
    const char *callee_host, *target;
    TRY(assembler_take_name(assembler, &callee_host));
    if (strncmp(host, callee_host, strlen(callee_host)) != 0) {
        struct slice simple = holder;
        take_after_last(&holder, '/', &simple);
        put_jvm_class(name, simple);
        put_string(name, "::");
    }
    put_slice(name, call->member);
    TRY(assembler_take_name(assembler, &target));
    if (!entry->pointer || !lambda_target_is_boxing(target))
        entry->pointer = (void *)target;
    return NULL;
}

struct error *lambda_rename_all(struct assembler *assembler)
{
    struct builder *builder = &assembler->builder;
    FOR_EACH (use, assembler->lambda_uses) {
        const char *target =
            name_table_find(&assembler->lambda_targets, use->key, strlen(use->key))->pointer;
        if (!target || (!use->row && use->method >= builder->profile->methods.length))
            continue;
        const char **name =
            use->row ? &use->row->name : &builder->profile->methods.items[use->method].name;
        struct slice rest = slice_of(*name), host;
        if (!take_until(&rest, LAMBDA, &host))
            continue;
        put_slice(&builder->name, host);
        put_format(&builder->name, LAMBDA "@%s%s", target, rest.start);
        TRY(builder_take_name(builder, assembler->place, name));
    }
    return NULL;
}
