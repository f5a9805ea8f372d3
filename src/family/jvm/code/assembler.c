#include "family/jvm/code/assembler.h"

#include "base/escape.h"
#include "base/hash.h"
#include "family/jvm/code/stages.h"
#include "family/jvm/name.h"

enum { STUCK_COUNTER = 1 << 30 };

struct assembler assembler_for(struct input *input, struct profile *profile)
{
    return (struct assembler){.builder = {.input = input, .profile = profile},
                              .place = input->text.start};
}

void assembler_deinit(struct assembler *assembler)
{
    builder_deinit(&assembler->builder);
    buffer_deinit(&assembler->unescaped);
    buffer_deinit(&assembler->identity);
    name_table_deinit(&assembler->lambda_targets);
    vector_release(&assembler->lambda_uses);
    vector_release(&assembler->raw);
    vector_release(&assembler->steps);
    vector_release(&assembler->step_counts);
}

struct error *assembler_take_name(struct assembler *assembler, const char **name)
{
    struct buffer *raw = &assembler->builder.name, plain = assembler->unescaped;
    const char *text = buffer_string(raw);
    TRY(buffer_status(raw));
    plain.length = 0;
    put_unescaped(&plain, (struct slice){text, text + raw->length});
    assembler->unescaped = *raw;
    *raw = plain;
    return builder_take_name(&assembler->builder, assembler->place, name);
}

static void set_counters(struct profiling_info *info, const struct method_head *head)
{
    info->known = INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES;
    info->invocations = head->invocations;
    info->backedges = head->backedges;
    if (head->has_decompiles) {
        info->known |= INFO_HAS_DECOMPILES;
        info->decompiles = head->decompiles;
    }
    uint64_t calls = info->invocations, loops = info->backedges;
    info->wrapped = calls >= STUCK_COUNTER || loops >= STUCK_COUNTER;
    /* A fifth of the default tier 4 thresholds, which is the VM's own test. */
    info->mature = (uint8_t)tristate_of(calls >= 1000 || loops >= 8000 ||
                                        (calls >= 120 && calls + loops >= 3000));
}

struct error *assembler_begin_method(struct assembler *assembler, const struct method_head *head)
{
    struct builder *builder = &assembler->builder;
    struct buffer *member = &assembler->unescaped;
    assembler->method = (struct profiling_info){0};
    assembler->first_step = assembler->steps.length;
    set_counters(&assembler->method, head);
    member->length = 0;
    put_slice(member, head->member);
    put_slice(member, head->descriptor);
    TRY(buffer_status(member));
    if (!put_vm_method(&builder->name, head->holder, buffer_slice(member)))
        return input_error(builder->input, assembler->place,
                           "a method lacks its class, its name or its descriptor");
    TRY(assembler_take_name(assembler, &assembler->method.name));
    assembler->ran_jvmci |=
        slice_starts_with(slice_of(assembler->method.name), "jdk.vm.ci.hotspot.");
    return lambda_note_use(assembler, head->holder,
                           (struct lambda_use){.method = builder->profile->methods.length},
                           &assembler->lambda_key);
}

struct error *assembler_add_bytecode(struct assembler *assembler, const struct bytecode *code)
{
    TRY_ALLOCATE(VECTOR_PUSH(&assembler->steps, (struct step){.code = *code}));
    return NULL;
}

void assembler_drop_from(struct assembler *assembler, int32_t bci)
{
    struct builder *builder = &assembler->builder;
    while (assembler->steps.length > assembler->first_step &&
           assembler_last_bytecode(assembler)->bci >= bci)
        assembler->steps.length--;
    while (builder->sites.length && builder->sites.items[builder->sites.length - 1].index >= bci) {
        builder->sites.length--;
        assembler->raw.length--;
    }
}

struct error *assembler_end_method(struct assembler *assembler, bool has_all_code)
{
    struct profiling_info *info = &assembler->method;
    struct buffer *identity = &assembler->identity;
    size_t count = assembler->steps.length - assembler->first_step;
    identity->length = 0;
    for (size_t i = assembler->first_step; i < assembler->steps.length; i++) {
        const struct bytecode *code = &assembler->steps.items[i].code;
        put_bytecode_identity(identity, code);
        if (assembler->lambda_key && traits_of(code)->group == GROUP_CALL)
            TRY(lambda_note_call(assembler, assembler->lambda_key, info->name, code));
    }
    TRY(buffer_status(identity));
    if (count && has_all_code) {
        const struct bytecode *last = assembler_last_bytecode(assembler);
        info->known |= INFO_HAS_CODE_SIZE | INFO_HAS_CODE_HASH;
        info->code_size = (uint32_t)last->bci + bytecode_length(last);
        info->code_hash = (uint32_t)hash_bytes(identity->data, identity->length, 0);
    }
    TRY(builder_take_sites(&assembler->builder, info));
    TRY_ALLOCATE(VECTOR_PUSH(&assembler->step_counts, count) &&
                 VECTOR_PUSH(&assembler->builder.profile->methods, *info));
    return NULL;
}
