#include "family/jvm/live/snapshot.h"

#include "base/escape.h"
#include "family/jvm/c2/options.h"
#include "family/jvm/family.h"
#include "family/jvm/live/method.h"
#include "model/live.h"

enum { TRIES = 3, MOST_METHODS_IN_CLASS = 1 << 17, MOST_STEPS = 1 << 24, LAST_OLD_LAYOUT = 21 };

struct snapshot {
    struct vm *vm;
    struct method_reader reader;
    live_class_list before, after;
    VECTOR(struct live_method) methods;
    live_class_list unread; /* the class of each method that could not be read */
    size_t steps;
};

static void snapshot_deinit(struct snapshot *snapshot)
{
    method_reader_deinit(&snapshot->reader);
    vector_release(&snapshot->before);
    vector_release(&snapshot->after);
    vector_release(&snapshot->methods);
    vector_release(&snapshot->unread);
}

/* A cached page may be older than a pointer into it, so a failure is tried again afresh. */
static struct error *copy_method(struct snapshot *snapshot, const struct live_class *class,
                                 uint64_t address)
{
    struct remote *remote = &snapshot->vm->remote;
    for (int try = 0; try < TRIES; try++) {
        struct live_method method = {.class = class};
        TRY(method_read(&snapshot->reader, address, &method));
        if (!remote->failed) {
            if ((snapshot->steps += method.steps.length) > MOST_STEPS)
                return error_new("its profiled methods have more than %d instructions", MOST_STEPS);
            TRY_ALLOCATE(VECTOR_PUSH(&snapshot->methods, method));
            return NULL;
        }
        remote_refresh(remote);
    }
    TRY_ALLOCATE(VECTOR_PUSH(&snapshot->unread, *class));
    return NULL;
}

static struct error *copy_class(struct snapshot *snapshot, const struct live_class *class)
{
    struct vm *vm = snapshot->vm;
    uint64_t methods = class->is_array ? 0 : vm_get(vm, class->address, AT_CLASS_METHODS);
    uint64_t count = methods ? remote_number(&vm->remote, methods, 4) : 0;
    for (uint64_t i = 0; i < count && remote_expect(&vm->remote, count < MOST_METHODS_IN_CLASS);
         i++) {
        uint64_t method = remote_word(&vm->remote, vm_array_item(vm, methods, i, REMOTE_WORD));
        if (vm_get(vm, method, AT_METHOD_DATA))
            TRY(copy_method(snapshot, class, method));
    }
    if (vm->remote.failed) /* it is half loaded, or gone */
        remote_refresh(&vm->remote);
    return NULL;
}

/* The JVM frees a class only after unlisting it, so one in both lists was whole all the time. */
static bool is_still_loaded(const struct snapshot *snapshot, const struct live_method *method)
{
    FOR_EACH (receiver, method->receivers) {
        if (!live_classes_hold(&snapshot->after, *receiver))
            return false;
    }
    return live_classes_hold(&snapshot->after, method->class);
}

/* "OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE ..." */
static struct error *describe_release(struct vm *vm, struct profile *profile)
{
    struct remote_name info = remote_name(&vm->remote, vm_get(vm, 0, AT_VM_INFO));
    struct slice rest = slice_of(info.text), name, release;
    const char *text =
        is_ascii_text(rest) && take_until(&rest, " (", &name) && take_until(&rest, ")", &release)
            ? arena_format(&vm->arena, "%.*s %.*s", SLICE_ARGUMENTS(name), SLICE_ARGUMENTS(release))
            : arena_format(&vm->arena, "HotSpot %u", vm->jdk);
    TRY_ALLOCATE(text);
    return producer_add(&profile->arena, &profile->header.producer.vms, text);
}

/* Of the flags, only the switches and numbers that steer C2 are kept. */
static struct error *describe_flags(struct vm *vm, struct profile *profile, struct jvm_facts *facts)
{
    struct vm_flag flag;
    for (uint64_t i = 0; vm_flag_at(vm, i, &flag); i++) {
        const char *name = flag.name.text;
        if (flag.is_default)
            continue;
        int32_t value = (int32_t)remote_number(&vm->remote, flag.address, flag.is_boolean ? 1 : 4);
        facts->records_exceptions |= value && !strcmp(name, "EnableJVMCI");
        const char *on = arena_format(&vm->arena, "-XX:%c%s", value ? '+' : '-', name);
        const char *text =
            flag.is_boolean ? on : arena_format(&vm->arena, "-XX:%s=%d", name, value);
        TRY_ALLOCATE(on && text);
        if (c2_heeds_flag(slice_of(on)) && is_ascii_text(slice_of(text)))
            TRY(producer_add(&profile->arena, &profile->header.producer.flags, text));
    }
    return NULL;
}

static struct error *add_sections(struct builder *builder, const struct live_method *method,
                                  struct profiling_info *info)
{
    struct slice path = method->source_file, file;
    TRY_ALLOCATE(VECTOR_PUSH(&builder->entries, tier_entry(method->tier)));
    put_utf8(&builder->name, take_after_last(&path, '/', &file) ? file : path);
    if (builder->name.length) {
        const char *name;
        TRY(builder_take_name(builder, builder->input->text.start, &name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->entries, source_file_entry(name)));
    }
    TRY(builder_take_sections(builder, &info->sections));
    sections_fold(&info->sections);
    return NULL;
}

/* What a dump does not have: lines, the tier, and how often each trap was taken. */
static struct error *annotate(struct builder *builder, const struct live_method *method,
                              struct profiling_info *info)
{
    struct site *site = info->sites.items;
    FOR_EACH (step, method->steps) {
        bool is_site =
            site && site < info->sites.items + info->sites.length && site->index == step->code.bci;
        if (!step->code.bci && step->line != WHOLE) {
            info->line = (uint32_t)step->line;
            info->known |= INFO_HAS_LINE;
        }
        if (is_site && step->line != WHOLE) {
            site->line = (uint32_t)step->line;
            site->known |= SITE_HAS_LINE;
        }
        if (is_site)
            site++;
    }
    FOR_EACH (trap, method->traps) {
        struct row row = *trap;
        TRY(builder_unescape(builder, slice_of(trap->name), &row.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
    }
    info->known |= INFO_HAS_DEOPTIMIZATIONS;
    TRY(builder_take_rows(builder, &info->deoptimizations));
    return add_sections(builder, method, info);
}

static struct error *add_method(struct assembler *assembler, const struct live_method *method)
{
    struct profile *profile = assembler->builder.profile;
    TRY(assembler_begin_method(assembler, &method->head));
    FOR_EACH (step, method->steps) {
        TRY(assembler_add_bytecode(assembler, &step->code));
        TRY(step->record ? assembler_add_record(assembler, step->record) : NULL);
    }
    TRY(assembler_end_method(assembler, true));
    return annotate(&assembler->builder, method,
                    &profile->methods.items[profile->methods.length - 1]);
}

/* One class in two loaders makes one record, which is of one read, and at the higher tier. */
static void count_as_one_read(section_list *sections)
{
    size_t kept = 0;
    FOR_EACH (entry, *sections) {
        bool is_tier = !strcmp(entry->tag, SECTION_TIER);
        if (is_tier || !strcmp(entry->tag, SECTION_SOURCE))
            entry->count = 1;
        if (is_tier && kept && !strcmp(sections->items[kept - 1].tag, SECTION_TIER))
            kept--;
        sections->items[kept++] = *entry;
    }
    sections->length = kept;
}

static struct error *assemble(const struct snapshot *snapshot, struct profile *profile)
{
    struct vm *vm = snapshot->vm;
    struct producer *producer = &profile->header.producer;
    struct jvm_facts facts = {.old_layout = vm->jdk <= LAST_OLD_LAYOUT, .skips_estimate = true};
    struct input input = {.name = "its memory", .text = slice_of("")};
    profile->header.family = FAMILY_JVM;
    profile->header.runs = 1;
    producer->mode = MODE_TIERED;
    producer->type_width = vm->type_rows;
    TRY(describe_release(vm, profile));
    TRY(describe_flags(vm, profile, &facts));
    CLEANUP(assembler_deinit) struct assembler assembler = assembler_for(&input, profile);
    FOR_EACH (method, snapshot->methods) {
        facts.has_recompiled |= method->has_recompiled;
        TRY(is_still_loaded(snapshot, method) ? add_method(&assembler, method) : NULL);
    }
    if (!profile->methods.length)
        return error_new("it has profiled no method: it has only just started, or runs with -Xint "
                         "or a -XX:TieredStopAtLevel below 3");
    TRY(assembler_finish(&assembler, &facts));
    FOR_EACH (info, profile->methods)
        count_as_one_read(&info->sections);
    TRY(producer_add(&profile->arena, &producer->records, RECORDS_DEOPTIMIZATIONS));
    return producer_add(&profile->arena, &producer->sources, SOURCE_LIVE);
}

static struct error *report_unread(const struct snapshot *snapshot, const struct warnings *warnings)
{
    size_t unread = 0, read = snapshot->methods.length;
    FOR_EACH (class, snapshot->unread)
        unread += live_classes_hold(&snapshot->after, class);
    if (unread > read)
        return error_new("its profiles do not fit this release of proftools: %zu of %zu methods "
                         "cannot be read",
                         unread, unread + read);
    if (unread)
        warn_user(warnings,
                  "left out %zu of %zu methods, which changed while they were read or hold a "
                  "debugger's breakpoint",
                  unread, unread + read);
    return NULL;
}

struct error *snapshot_take(struct vm *vm, const struct warnings *warnings, struct profile *profile)
{
    CLEANUP(snapshot_deinit) struct snapshot snapshot = {.vm = vm, .reader.symbols.vm = vm};
    snapshot.reader.classes = &snapshot.before;
    TRY(live_classes_read(vm, &snapshot.before));
    FOR_EACH (class, snapshot.before)
        TRY(copy_class(&snapshot, class));
    TRY(live_classes_read(vm, &snapshot.after));
    TRY(report_unread(&snapshot, warnings));
    return assemble(&snapshot, profile);
}
