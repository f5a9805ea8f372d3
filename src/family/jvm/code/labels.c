/* Names the arms of switches on strings and enums as the source does, not by javac's numbers. */
#include "family/jvm/code/stages.h"

#include "base/escape.h"
#include "family/jvm/classes/hierarchy.h"
#include "family/jvm/cost/operands.h"
#include "family/jvm/family.h"
#include "model/row_names.h"

enum { MOST_CHARACTERS = 200, MOST_COLLIDING = 8, STEPS_OF_TEST = 4 };

struct labeller {
    struct assembler *assembler;
    struct hierarchy *hierarchy; /* may be NULL */
    struct bytecode none;
    const struct profiling_info *info;
    step_list steps;
    struct buffer label, escaped, text;
    struct name_table strings; /* of one switch: the labels, by the number that javac gave each */
};

static void labeller_deinit(struct labeller *labeller)
{
    buffer_deinit(&labeller->label);
    buffer_deinit(&labeller->escaped);
    buffer_deinit(&labeller->text);
    name_table_deinit(&labeller->strings);
}

/* An empty bytecode beyond the method's ends. */
static const struct bytecode *code_near(const struct labeller *labeller, const struct step *step,
                                        ptrdiff_t offset)
{
    ptrdiff_t at = step - labeller->steps.items + offset;
    return at >= 0 && (size_t)at < labeller->steps.length ? &labeller->steps.items[at].code
                                                          : &labeller->none;
}

static bool calls_string(const struct bytecode *code, const char *member)
{
    return traits_of(code)->group == GROUP_CALL && slice_equals(code->holder, "java/lang/String") &&
           slice_equals(code->member, member);
}

static bool calls_ordinal(const struct bytecode *code)
{
    return slice_equals(code->member, "ordinal") && slice_equals(code->descriptor, "()I");
}

static bool is_switch(const struct bytecode *code)
{
    return traits_of(code)->group == GROUP_SWITCH;
}

/* The step at the bci, if it comes after `from`. */
static const struct step *target_of(const struct labeller *labeller, const struct step *from,
                                    int32_t bci)
{
    return bci > from->code.bci ? step_at(labeller->steps, bci) : NULL;
}

/* Empty if there are no counts for the switch. */
static row_list arms_of(const struct labeller *labeller, const struct step *step)
{
    const struct site *site = profiling_info_site_at(labeller->info, step->code.bci);
    return site && site->kind == SITE_SWITCH ? site->rows : (row_list){0};
}

/* One UTF-16 unit, from modified UTF-8, or from the \uXXXX that a VM prints for the unprintable. */
static uint32_t take_unit(struct slice *text, bool has_escapes)
{
    struct slice digits = *text;
    uint64_t escaped;
    if (has_escapes && slice_length(digits) >= 6 && take_prefix(&digits, "\\u")) {
        digits.end = digits.start + 4;
        if (take_hex(&digits, &escaped) && slice_is_empty(digits) &&
            (escaped < ' ' || escaped > '~')) {
            text->start = digits.end;
            return (uint32_t)escaped;
        }
    }
    uint32_t unit = (uint8_t)*text->start++;
    int more = unit >= 0xe0 ? 2 : unit >= 0xc0;
    for (unit &= more ? 0x3fU >> more : 0xff; more && !slice_is_empty(*text); more--)
        unit = unit << 6 | ((uint8_t)*text->start++ & 0x3fU);
    return unit;
}

/* Appends the string in quotes, if it has that hashCode(), and so was read as it was meant. */
static bool put_if_hash_fits(struct labeller *labeller, struct slice text, bool has_escapes,
                             int32_t hash)
{
    uint32_t sum = 0;
    size_t length = 0;
    labeller->escaped.length = labeller->text.length = 0;
    while (!slice_is_empty(text)) {
        uint32_t unit = take_unit(&text, has_escapes);
        sum = sum * 31 + unit;
        if (length++ < MOST_CHARACTERS)
            put_format(&labeller->escaped, "\\u%04x", unit);
    }
    if (sum != (uint32_t)hash)
        return false;
    put_unescaped(&labeller->text, buffer_slice(&labeller->escaped));
    put_quoted(&labeller->label, buffer_string(&labeller->text));
    if (length > MOST_CHARACTERS)
        put_format(&labeller->label, "... with hash %d", hash);
    return true;
}

/* A newer VM prints a string in quotes. An older one prints it raw, and other output may follow. */
static void put_constant(struct labeller *labeller, const struct step *ldc, int32_t hash)
{
    struct slice raw = ldc->code.text, rest = raw, line = raw;
    take_line(&rest, &line);
    struct slice quoted = line;
    if (take_prefix(&quoted, "\"") && take_suffix(&quoted, "\"") &&
        put_if_hash_fits(labeller, quoted, true, hash))
        return;
    if (put_if_hash_fits(labeller, line, false, hash) ||
        put_if_hash_fits(labeller, raw, false, hash) ||
        (take_suffix(&raw, "\r") && put_if_hash_fits(labeller, raw, false, hash)))
        return;
    put_format(&labeller->label, "a string with hash %d", hash);
}

/* Whether the steps from here read `if (s.equals("..."))`. */
static bool tests_string(const struct labeller *labeller, const struct step *step)
{
    return step && traits_of(&step->code)->group == GROUP_LOAD &&
           code_near(labeller, step, 1)->constant == LOADS_OBJECT &&
           calls_string(code_near(labeller, step, 2), "equals") &&
           traits_of(code_near(labeller, step, 3))->group == GROUP_IF;
}

/* The number that javac stores when the test holds, for its second switch; or -1. */
static int32_t number_stored(const struct labeller *labeller, const struct step *test)
{
    const struct bytecode *push = code_near(labeller, test, STEPS_OF_TEST);
    return pushes_integer(push) ? push->number : -1;
}

static struct error *note_string(struct labeller *labeller, int32_t number, size_t start)
{
    struct arena *arena = &labeller->assembler->builder.profile->arena;
    struct slice all = buffer_slice(&labeller->label);
    const char *key = arena_format(arena, "%d", number);
    TRY(buffer_status(&labeller->label));
    TRY_ALLOCATE(key);
    struct name_entry *entry = name_table_add(&labeller->strings, NULL, key, strlen(key));
    TRY_ALLOCATE(entry && (entry->pointer = arena_copy(arena, all.start + start,
                                                       slice_length(all) - start + 1, 1)));
    return NULL;
}

/* Strings with one hash are tested one after another. */
static struct error *put_strings_of_arm(struct labeller *labeller, const struct step *test,
                                        const struct step *fallback, int32_t hash)
{
    for (size_t count = 0;
         count < MOST_COLLIDING && test != fallback && tests_string(labeller, test); count++) {
        put_string(&labeller->label, count ? " or " : "");
        size_t start = labeller->label.length;
        put_constant(labeller, test + 1, hash);
        TRY(note_string(labeller, number_stored(labeller, test), start));
        test = test[3].code.opcode == OPCODE_IFEQ
                   ? target_of(labeller, &test[3], test[3].code.target)
                   : NULL;
    }
    return NULL;
}

/*
 * javac switches on the hash, tests the strings that have it, and stores a number for a second
 * switch, which follows the first one's default. Other compilers jump straight to the arms.
 */
static struct error *label_strings(struct labeller *labeller, const struct step *step)
{
    struct builder *builder = &labeller->assembler->builder;
    const struct step *fallback = target_of(labeller, step, step->code.target);
    bool has_second = fallback && traits_of(&fallback->code)->group == GROUP_LOAD &&
                      is_switch(code_near(labeller, fallback, 1)) &&
                      local_named_by(code_near(labeller, step, -3), OPCODE_ISTORE) ==
                          local_named_by(&fallback->code, OPCODE_ILOAD);
    row_list arms = arms_of(labeller, step);
    name_table_deinit(&labeller->strings);
    for (size_t arm = 0; arm + 1 < arms.length; arm++) {
        const struct step *test = target_of(labeller, step, step->code.cases.items[arm].target);
        if (test == fallback || !tests_string(labeller, test))
            continue;
        put_string(&labeller->label, has_second ? HASH_ARM_PREFIX : "");
        TRY(put_strings_of_arm(labeller, test, fallback, step->code.cases.items[arm].key));
        TRY(buffer_take(&labeller->label, &builder->profile->arena, &arms.items[arm].name));
    }
    row_list cases = has_second ? arms_of(labeller, fallback + 1) : (row_list){0};
    FOR_EACH (arm, cases) {
        const struct name_entry *entry =
            name_table_find(&labeller->strings, arm->name, strlen(arm->name));
        arm->name = entry ? entry->pointer : arm->name;
    }
    TRY_ALLOCATE(rows_number_repeats(&builder->profile->arena, cases));
    return NULL;
}

/* The load of the array that the ordinal indexes: the nearest one that is not used up already. */
static const struct bytecode *find_map(const struct labeller *labeller, const struct step *step)
{
    enum { MOST_STEPS = 256 };
    for (ptrdiff_t back = 3, inner = 0; back < MOST_STEPS; back++) {
        const struct bytecode *code = code_near(labeller, step, -back);
        inner += code->opcode == OPCODE_IALOAD &&
                 calls_ordinal(code_near(labeller, step, -back - 1)) &&
                 is_switch(code_near(labeller, step, 1 - back));
        bool is_map = code->opcode == OPCODE_GETSTATIC &&
                      (slice_starts_with(code->member, "$SwitchMap$") ||
                       slice_starts_with(code->member, "$EnumSwitchMapping$"));
        if (is_map && !inner--)
            return code;
    }
    return NULL;
}

/* `source` loads a map, or calls ordinal(). Either way it names the class that has the numbers. */
static struct error *label_constants(struct labeller *labeller, const struct step *step,
                                     const struct bytecode *source)
{
    struct assembler *assembler = labeller->assembler;
    const char *class_name, *map = "";
    put_bytecode_class(&assembler->builder.name, source->holder);
    TRY(assembler_take_name(assembler, &class_name));
    if (source->opcode == OPCODE_GETSTATIC) {
        put_slice(&assembler->builder.name, source->member);
        TRY(assembler_take_name(assembler, &map));
    }
    row_list arms = arms_of(labeller, step);
    FOR_EACH (arm, arms) {
        struct slice key = slice_of(arm->name);
        int32_t number;
        const char *constant =
            take_int32(&key, &number)
                ? hierarchy_enum_constant(labeller->hierarchy, slice_of(class_name), map, number)
                : NULL;
        /* Java allows neither name, but Kotlin does, and writes them so. */
        if (constant && (arm_is_number(constant) || !strcmp(constant, "default")))
            put_format(&labeller->label, "`%s`", constant);
        else
            put_string(&labeller->label, constant ? constant : arm->name);
        TRY(buffer_take(&labeller->label, &assembler->builder.profile->arena, &arm->name));
    }
    return NULL;
}

static struct error *label_switch(struct labeller *labeller, const struct step *step)
{
    const struct bytecode *before = code_near(labeller, step, -1);
    if (calls_string(before, "hashCode"))
        return label_strings(labeller, step);
    if (!labeller->hierarchy)
        return NULL;
    if (calls_ordinal(before))
        return label_constants(labeller, step, before);
    bool is_mapped =
        before->opcode == OPCODE_IALOAD && calls_ordinal(code_near(labeller, step, -2));
    const struct bytecode *map = is_mapped ? find_map(labeller, step) : NULL;
    return map ? label_constants(labeller, step, map) : NULL;
}

struct error *label_switches(struct assembler *assembler, struct hierarchy *hierarchy)
{
    CLEANUP(labeller_deinit)
    struct labeller labeller = {
        .assembler = assembler, .hierarchy = hierarchy, .none = bytecode_of(-1, OPCODE_NOP)};
    size_t method = 0, first_step = 0;
    FOR_EACH (info, assembler->builder.profile->methods) {
        size_t count = assembler->step_counts.items[method++];
        if (!count)
            continue;
        labeller.info = info;
        labeller.steps = (step_list){assembler->steps.items + first_step, count};
        first_step += count;
        FOR_EACH (site, info->sites) {
            const struct step *step =
                site->kind == SITE_SWITCH ? step_at(labeller.steps, site->index) : NULL;
            if (step)
                TRY(label_switch(&labeller, step));
        }
    }
    TRY(buffer_status(&labeller.escaped));
    return buffer_status(&labeller.text);
}
