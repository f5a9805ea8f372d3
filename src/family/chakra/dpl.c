/* ChakraCore's -dynamicprofilecache file, as a 64-bit debug build writes it. */
#include "load/builder.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "base/hash.h"
#include "family/chakra/dpl_flags.h"
#include "family/chakra/family.h"
#include "load/format.h"
#include "model/validate.h"

enum { DPL_VERSION = 2, POLYMORPHIC_CALL = 0x8000, OBJECT = 16, LIKELY_AND_TAGGABLE = 1 | 8 };
enum { NO_SOURCE = -1, BUILT_IN = -2, SAME_SCRIPT = -3, SCRIPTED_BUILT_IN = -5, MIXED = -1 };

struct script {
    const char *name;
    struct cursor body;
};

struct reader {
    struct builder builder;
    VECTOR(struct script) scripts;
    const struct script *script;
    struct cursor cursor;
};

static void reader_deinit(struct reader *reader)
{
    builder_deinit(&reader->builder);
    vector_release(&reader->scripts);
}

/* A function's arrays, in the file's order. */
static const struct {
    const struct site_kind *kind;
    uint8_t count_bytes, element_bytes;
} arrays[] = {{SITE_PARAM, 2, 2},
              {SITE_LENGTH, 2, 4},
              {SITE_ELEM, 2, 6},
              {SITE_STORE, 2, 4},
              {SITE_ARRAY_CREATION, 2, 12},
              {SITE_FIELD, 4, 4},
              {SITE_CLOSURE, 2, 2},
              {SITE_CALL_SITE, 2, 16},
              {SITE_APPLY_TARGET, 2, 16},
              {SITE_DIVIDE, 2, 2},
              {SITE_SWITCH_OPERAND, 2, 2},
              {SITE_RETURN, 2, 2},
              {SITE_LOOP_IMPLICIT_CALLS, 4, 1}};

#define WITH_LOOP_BODY(name) name, name "_jitLoopBody"

/* By function bit. The two that are NULL are observations. */
static const char *const optimisations[] = {WITH_LOOP_BODY("AggressiveIntTypeSpec"),
                                            WITH_LOOP_BODY("AggressiveMulIntTypeSpec"),
                                            WITH_LOOP_BODY("DivIntTypeSpec"),
                                            "LossyIntTypeSpec",
                                            "MemOp",
                                            "TrackCompoundedIntOverflow",
                                            "FloatTypeSpec",
                                            "CheckThis",
                                            WITH_LOOP_BODY("ArrayCheckHoist"),
                                            WITH_LOOP_BODY("ArrayMissingValueCheckHoist"),
                                            WITH_LOOP_BODY("JsArraySegmentHoist"),
                                            WITH_LOOP_BODY("ArrayLengthHoist"),
                                            WITH_LOOP_BODY("TypedArrayTypeSpec"),
                                            "LdLenIntSpec",
                                            WITH_LOOP_BODY("BoundCheckHoist"),
                                            WITH_LOOP_BODY("LoopCountBasedBoundCheckHoist"),
                                            NULL,
                                            NULL,
                                            "FloorInlining",
                                            "NoProfileBailouts",
                                            "SwitchOpt",
                                            "EquivalentObjTypeSpec",
                                            "ObjTypeSpec_jitLoopBody",
                                            "PowIntIntTypeSpec",
                                            "LoopImplicitCallInfo",
                                            "StackArgOpt",
                                            "TagCheck",
                                            "OptimizeTryFinally",
                                            "FieldPRE"};

enum { FIRST_OBSERVATION_BIT = 26 };

static struct error *other_layout(const struct reader *reader, const struct cursor *cursor,
                                  const char *what)
{
    return error_new(
        "%s: byte %zu: %s; the .dpl file is damaged or cut off, or another build wrote "
        "it: only the layout of a recent 64-bit debug build is known",
        reader->builder.input->name, cursor_offset(cursor), what);
}

/* An object that is "definite" would make the join depend on order. */
static uint16_t read_type(struct cursor *cursor)
{
    uint16_t type = (uint16_t)cursor_little_endian(cursor, 2);
    return type & OBJECT ? type | LIKELY_AND_TAGGABLE : type;
}

static struct error *read_call(struct reader *reader, struct cursor *element, struct site *site)
{
    struct buffer *name = &reader->builder.name;
    uint64_t bits = cursor_little_endian(element, 2);
    cursor_bytes(element, 4);
    int32_t source = (int32_t)cursor_little_endian(element, 4),
            function = (int32_t)cursor_little_endian(element, 4);
    site->flags = bits & ~(uint64_t)POLYMORPHIC_CALL;
    /* With that bit, the target's bytes are a stale pointer. */
    if (bits & POLYMORPHIC_CALL || (source != NO_SOURCE && function == MIXED))
        put_string(name, TARGET_MANY);
    else if (source == NO_SOURCE)
        return NULL;
    else if (source == SAME_SCRIPT || (size_t)source < reader->scripts.length)
        put_format(name, "%s#%d",
                   (source < 0 ? reader->script : &reader->scripts.items[source])->name, function);
    else if (source == BUILT_IN || source == SCRIPTED_BUILT_IN)
        put_format(name, "%sbuilt-in %d", source == BUILT_IN ? "" : "scripted ", function);
    else
        put_format(name, "source %d function %d", source, function);
    return builder_take_name(&reader->builder, reader->builder.input->text.start, &site->target);
}

static struct error *read_element(struct reader *reader, struct cursor element, struct site *site)
{
    site->known = site->kind->fields;
    if (site->known & SITE_HAS_ARRAY)
        site->array = read_type(&element);
    if (site->known & SITE_HAS_VALUE)
        site->value = value_kind_of(site->kind) == VALUE_TYPE
                          ? read_type(&element)
                          : (uint16_t)cursor_little_endian(&element, 1);
    if (site->kind == SITE_CALL_SITE || site->kind == SITE_APPLY_TARGET)
        return read_call(reader, &element, site);
    if (site->kind == SITE_ELEM || site->kind == SITE_STORE)
        site->flags = cursor_little_endian(&element, 2);
    else if (site->kind == SITE_LENGTH)
        site->flags = cursor_little_endian(&element, 1) << DPL_ACCESS_SHIFT;
    else if (site->kind == SITE_FIELD)
        site->flags = cursor_little_endian(&element, 1);
    else if (site->kind == SITE_ARRAY_CREATION)
        site->flags =
            cursor_little_endian(&element, 1) & (DPL_ARRAY_NOT_INTS | DPL_ARRAY_NOT_FLOATS);
    return NULL;
}

/* `shape` gets the length of each array, for the hash. */
static struct error *read_arrays(struct reader *reader, struct buffer *shape, int32_t *parameters)
{
    struct cursor *cursor = &reader->cursor;
    for (size_t i = 0; i < LENGTH_OF(arrays); i++) {
        uint64_t count = cursor_little_endian(cursor, arrays[i].count_bytes);
        if (!cursor_expect(cursor, count, arrays[i].element_bytes))
            return other_layout(reader, cursor, "an array runs past its script's end");
        put_format(shape, " %llu", (unsigned long long)count);
        if (arrays[i].kind == SITE_PARAM)
            *parameters = (int32_t)count;
        for (struct site site = {.kind = arrays[i].kind}; (uint64_t)site.index < count;
             site = (struct site){.kind = site.kind, .index = site.index + 1}) {
            TRY(read_element(reader, cursor_section(cursor, arrays[i].element_bytes), &site));
            TRY_ALLOCATE(VECTOR_PUSH(&reader->builder.sites, site));
        }
    }
    return buffer_status(shape);
}

static void read_masks(struct reader *reader)
{
    enum { LOOPS_IN_A_WORD = 32 };
    uint64_t recursive = cursor_little_endian(&reader->cursor, 4), loop_bits = 0;
    FOR_EACH (site, reader->builder.sites) {
        if (site->kind == SITE_CALL_SITE && site->index < 32 && recursive >> site->index & 1)
            site->flags |= DPL_CALL_RECURSIVE;
        if (site->kind != SITE_LOOP_IMPLICIT_CALLS)
            continue;
        loop_bits = site->index % LOOPS_IN_A_WORD ? loop_bits >> 2
                                                  : cursor_little_endian(&reader->cursor, 8);
        site->flags = loop_bits & (DPL_LOOP_FINISHED | DPL_LOOP_LONG);
    }
}

static struct error *read_tail(struct reader *reader, int32_t parameters,
                               struct profiling_info *info)
{
    struct builder *builder = &reader->builder;
    struct cursor *cursor = &reader->cursor;
    struct site implicit = {.kind = SITE_IMPLICIT_CALLS,
                            .index = parameters,
                            .known = SITE_HAS_VALUE},
                receiver = {.kind = SITE_THIS, .known = SITE_HAS_VALUE | SITE_HAS_FLAGS},
                function = {.kind = SITE_FUNCTION, .known = SITE_HAS_FLAGS};
    implicit.value = (uint16_t)cursor_little_endian(cursor, 1);
    receiver.value = read_type(cursor);
    receiver.flags = cursor_little_endian(cursor, 2) & UINT8_MAX;
    if (receiver.flags & DPL_THIS_CONVERTED) /* so that OR gives the engine's maximum */
        receiver.flags |= DPL_THIS_AS_PASSED;
    uint64_t bits = cursor_little_endian(cursor, 5);
    function.flags =
        bits >> FIRST_OBSERVATION_BIT & (DPL_FUNCTION_POLYMORPHIC_FIELD | DPL_FUNCTION_FIELD_CALL);
    read_masks(reader);
    TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, implicit) && VECTOR_PUSH(&builder->sites, receiver) &&
                 VECTOR_PUSH(&builder->sites, function));
    for (size_t bit = 0; bit < LENGTH_OF(optimisations); bit++) {
        struct row disabled = {.count = 1};
        if (!optimisations[bit] || !(bits >> bit & 1))
            continue;
        put_format(&builder->name, "disable%s", optimisations[bit]);
        TRY(builder_take_name(builder, builder->input->text.start, &disabled.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, disabled));
    }
    TRY(builder_take_rows(builder, &info->deoptimizations));
    return builder_take_sites(builder, info);
}

static struct error *read_function(struct reader *reader, uint64_t functions)
{
    struct builder *builder = &reader->builder;
    CLEANUP(buffer_deinit) struct buffer shape = {0};
    struct profiling_info info = {.known = INFO_HAS_CODE_HASH | INFO_HAS_DEOPTIMIZATIONS};
    struct cursor start = reader->cursor;
    int32_t parameters = 0;
    uint64_t id = cursor_little_endian(&reader->cursor, 4);
    if (id >= functions)
        return other_layout(reader, &start, "a function's id is out of range");
    put_format(&builder->name, "%s#%llu", reader->script->name, (unsigned long long)id);
    TRY(builder_take_name(builder, builder->input->text.start, &info.name));
    put_unsigned(&shape, functions);
    TRY(read_arrays(reader, &shape, &parameters));
    TRY(read_tail(reader, parameters, &info));
    if (reader->cursor.failed)
        return other_layout(reader, &reader->cursor, "a function runs past its script's end");
    info.code_hash = (uint32_t)hash_bytes(shape.data, shape.length, 0);
    struct error *fault = validate_info(&builder->profile->header, &info);
    if (fault) {
        struct error *error = other_layout(reader, &start, error_message(fault));
        error_destroy(fault);
        return error;
    }
    TRY_ALLOCATE(VECTOR_PUSH(&builder->profile->methods, info));
    return NULL;
}

static struct error *read_script(struct reader *reader, const struct warnings *warnings)
{
    struct cursor *cursor = &reader->cursor;
    *cursor = reader->script->body;
    if (!cursor_left(cursor))
        return NULL;
    uint64_t functions = cursor_little_endian(cursor, 4);
    cursor_bytes(cursor, 4 + (functions + 63) / 64 * 8); /* padding, and a bit for each that ran */
    uint64_t missing = cursor_little_endian(cursor, 4);
    if (cursor->failed || missing > functions)
        return other_layout(reader, cursor, "a script's counts do not fit");
    for (; missing && cursor_left(cursor); missing--)
        TRY(read_function(reader, functions));
    if (missing)
        warn_user(warnings, "%s: byte %zu: %s has fewer profiles than it announces",
                  reader->builder.input->name, cursor_offset(cursor), reader->script->name);
    return cursor_left(cursor) ? other_layout(reader, cursor, "bytes are left over in a script")
                               : NULL;
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    CLEANUP(reader_deinit) struct reader reader = {.builder = {.input = input, .profile = profile}};
    struct cursor file = cursor_over(input->text);
    profile->header.family = FAMILY_CHAKRA_DPL;
    TRY(chakra_state_producer(profile));
    cursor_bytes(&file, 4);
    if (cursor_little_endian(&file, 4) != DPL_VERSION)
        return other_layout(&reader, &file, "the version is not 2");
    /* All names are read first, since a call may name a later script. */
    for (uint64_t left = cursor_little_endian(&file, 4); left && !file.failed; left--) {
        struct script script;
        put_utf8(&reader.builder.name, cursor_bytes(&file, cursor_little_endian(&file, 4)));
        TRY(builder_take_name(&reader.builder, input->text.start, &script.name));
        script.body = cursor_section(&file, cursor_little_endian(&file, 4));
        TRY_ALLOCATE(VECTOR_PUSH(&reader.scripts, script));
    }
    if (file.failed || cursor_left(&file))
        return other_layout(&reader, &file, "the scripts do not end where the file does");
    FOR_EACH (script, reader.scripts) {
        reader.script = script;
        TRY(read_script(&reader, warnings));
    }
    size_t repeat;
    TRY(number_or_find_repeats(profile, &repeat));
    return repeat == SIZE_MAX ? NULL : other_layout(&reader, &file, "a function is stored twice");
}

static bool recognises(struct slice bytes)
{
    return slice_starts_with(bytes, "\xae\xb5\x32\x01");
}

const struct input_format dpl_input = {MARK_MAGIC, recognises, load};
