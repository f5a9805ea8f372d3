/* Naming each lambda class after the method that it calls, which is the same in every run. */
#include "family/jvm/hotspot/dump.h"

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

struct error *lambda_note_use(struct dump *dump, struct slice class_name, struct lambda_use use,
                              const char **key)
{
    struct slice text;
    *key = NULL;
    if (!find_key(class_name, &text))
        return NULL;
    TRY_ALLOCATE(use.key = name_table_intern(&dump->lambda_targets, &dump->builder.profile->arena,
                                             text.start, slice_length(text)));
    TRY_ALLOCATE(VECTOR_PUSH(&dump->lambda_uses, use));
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

struct error *lambda_note_call(struct dump *dump, const char *key, const char *host,
                               const struct bytecode *call)
{
    struct name_entry *entry = name_table_find(&dump->lambda_targets, key, strlen(key));
    struct jvm_method_name caller;
    if ((entry->pointer && !lambda_target_is_boxing(entry->pointer)) ||
        !jvm_name_split(host, &caller) || !lambda_member_calls_body(caller.name))
        return NULL;
    struct buffer *name = &dump->builder.name;
    struct slice holder, member;
    bytecode_target(call, &holder, &member);
    put_jvm_class(name, holder);
    put_string(name, LAMBDA);
    const char *callee_host, *target;
    TRY(dump_take_name(dump, call->operands.start, &callee_host));
    if (strncmp(host, callee_host, strlen(callee_host)) != 0) {
        struct slice simple = holder;
        take_after_last(&holder, '/', &simple);
        put_jvm_class(name, simple);
        put_string(name, "::");
    }
    put_slice(name, member);
    TRY(dump_take_name(dump, call->operands.start, &target));
    if (!entry->pointer || !lambda_target_is_boxing(target))
        entry->pointer = (void *)target;
    return NULL;
}

struct error *lambda_rename_all(struct dump *dump)
{
    struct builder *builder = &dump->builder;
    FOR_EACH (use, dump->lambda_uses) {
        const char *target =
            name_table_find(&dump->lambda_targets, use->key, strlen(use->key))->pointer;
        if (!target || (!use->row && use->method >= builder->profile->methods.length))
            continue;
        const char **name =
            use->row ? &use->row->name : &builder->profile->methods.items[use->method].name;
        struct slice rest = slice_of(*name), host;
        if (!take_until(&rest, LAMBDA, &host))
            continue;
        put_slice(&builder->name, host);
        put_format(&builder->name, LAMBDA "@%s%s", target, rest.start);
        TRY(builder_take_name(builder, dump->rest.start, name));
    }
    return NULL;
}
