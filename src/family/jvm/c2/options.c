#include "family/jvm/c2/options.h"

#include "family/jvm/name.h"

#define COMMAND_FLAG "CompileCommand"

static const struct {
    const char *name;
    size_t offset;
} settings[] = {
    {"FreqInlineSize", offsetof(struct c2_options, hot_inline_size)},
    {"MaxInlineSize", offsetof(struct c2_options, cold_inline_size)},
    {"MaxInlineLevel", offsetof(struct c2_options, inline_level)},
    {"TypeProfileWidth", offsetof(struct c2_options, type_rows)},
    {"TypeProfileMajorReceiverPercent", offsetof(struct c2_options, major_percent)},
    {"Inline", offsetof(struct c2_options, inlines)},
    {"UseTypeProfile", offsetof(struct c2_options, uses_types)},
    {"UseBimorphicInlining", offsetof(struct c2_options, uses_two_types)},
    {"TieredCompilation", offsetof(struct c2_options, is_tiered)},
    {"UseSecondarySupersTable", offsetof(struct c2_options, hashes_supertypes)},
    {"DontCompileHugeMethods", offsetof(struct c2_options, skips_huge_methods)},
    {"OmitStackTraceInFastThrow", offsetof(struct c2_options, omits_traces)},
    {"DoEscapeAnalysis", offsetof(struct c2_options, analyses_escapes)},
    {"EliminateAllocations", offsetof(struct c2_options, removes_objects)},
    {"EliminateLocks", offsetof(struct c2_options, removes_locks)},
};

struct slice c2_flag_name(struct slice flag)
{
    struct slice name = {flag.start, flag.start};
    if (!take_prefix(&flag, "-XX:"))
        return name;
    if (take_prefix(&flag, "+") || take_prefix(&flag, "-") ||
        slice_starts_with(flag, COMMAND_FLAG "=")) /* commands add up, so each is its own flag */
        return flag;
    take_until(&flag, "=", &name);
    return name;
}

static size_t find_setting(struct slice flag)
{
    size_t row = 0;
    while (row < LENGTH_OF(settings) && !slice_equals(c2_flag_name(flag), settings[row].name))
        row++;
    return row;
}

static bool take_command(struct slice *flag, const char *command)
{
    struct slice rest = *flag;
    if (!take_prefix(&rest, "-XX:" COMMAND_FLAG "=") || !take_prefix(&rest, command) ||
        !take_prefix(&rest, ","))
        return false;
    *flag = rest;
    return true;
}

bool c2_heeds_flag(struct slice flag)
{
    return find_setting(flag) < LENGTH_OF(settings) || take_command(&flag, "inline") ||
           take_command(&flag, "dontinline") || take_command(&flag, "exclude");
}

static void apply_flag(struct c2_options *options, struct slice flag)
{
    size_t row = find_setting(flag);
    struct slice digits = slice_of("");
    uint64_t value = slice_starts_with(flag, "-XX:+");
    if (row == LENGTH_OF(settings) ||
        (take_after_last(&flag, '=', &digits) && !take_unsigned(&digits, &value)))
        return;
    value = MIN_OF(value, UINT32_MAX);
    if (slice_equals(digits, "k") || slice_equals(digits, "K"))
        value *= 1024;
    *(uint32_t *)((char *)options + settings[row].offset) = (uint32_t)MIN_OF(value, UINT32_MAX);
}

/* Without the VM's name, only the dump's layout tells: JDK 22 began to record failing types. */
static void find_release(const struct producer *producer, struct c2_options *options)
{
    struct slice name = slice_of(producer->vms.length ? producer->vms.items[0] : ""), release;
    int32_t jdk = 0, update = 0;
    if (take_after_last(&name, ' ', &release) && take_int32(&release, &jdk) &&
        take_prefix(&release, ".0."))
        take_int32(&release, &update);
    options->jdk = jdk > 0                                           ? (uint32_t)jdk
                   : producer_records(producer, RECORDS_CHECK_TYPES) ? 25
                                                                     : 17;
    options->update = (uint32_t)MAX_OF(update, 0);
}

struct c2_options c2_options_of(const struct producer *producer)
{
    bool is_arm32 = names_contain(producer->architectures, "arm");
    struct c2_options options = {.hot_inline_size = is_arm32 ? 175 : 325,
                                 .cold_inline_size = 35,
                                 .type_rows = 2,
                                 .major_percent = 90,
                                 .inlines = 1,
                                 .uses_types = 1,
                                 .uses_two_types = 1,
                                 .is_tiered = 1,
                                 .skips_huge_methods = 1,
                                 .omits_traces = 1,
                                 .analyses_escapes = 1,
                                 .removes_objects = 1,
                                 .removes_locks = 1,
                                 .flags = producer->flags};
    find_release(producer, &options);
    options.inline_level = options.jdk >= 14 ? 15 : 9;
    options.hashes_supertypes = options.jdk >= 23 || (options.jdk == 21 && options.update >= 10);
    FOR_EACH (flag, producer->flags)
        apply_flag(&options, slice_of(*flag));
    return options;
}

/* HotSpot allows a star at either end of a class or a method, and slashes for dots. */
static bool part_matches(struct slice pattern, struct slice name)
{
    bool open_start = take_prefix(&pattern, "*"), open_end = take_suffix(&pattern, "*");
    size_t length = slice_length(pattern);
    for (const char *at = name.start; length <= (size_t)(name.end - at); at++) {
        size_t same = 0;
        while (same < length &&
               (pattern.start[same] == '/' ? '.' : pattern.start[same]) == at[same])
            same++;
        if (same == length && (open_end || at + length == name.end))
            return true;
        if (!open_start)
            break;
    }
    return false;
}

/* A pattern's signature is ignored, so it stands for all overloads. */
static bool pattern_matches(struct slice pattern, const char *method)
{
    struct jvm_method_name name;
    struct slice holder, member;
    take_item(&pattern, "(", &member);
    if (!take_until(&member, "::", &holder) && !take_until(&member, ",", &holder)) {
        holder = member;
        if (!take_after_last(&holder, '.', &member))
            return false;
    }
    return jvm_name_split(method, &name) && part_matches(holder, name.holder) &&
           part_matches(member, name.name);
}

bool c2_is_told_to(const struct c2_options *options, const char *command, const char *method)
{
    FOR_EACH (flag, options->flags) {
        struct slice pattern = slice_of(*flag);
        if (take_command(&pattern, command) && pattern_matches(pattern, method))
            return true;
    }
    return false;
}
