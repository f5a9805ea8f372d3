#include "family/jvm/live/vm.h"

#include "base/escape.h"
#include "family/jvm/live/exports.h"

#include <stdio.h>

enum { OLDEST_JDK = 11, NEWEST_JDK = 25, FIRST_WITH_NUMBERED_TYPES = 16 };
enum { MOST_TABLE_ENTRIES = 20000, MOST_FLAGS = 10000, FLAG_ORIGIN_MASK = 15 };

/* The JVM's tables while they are read. */
struct tables {
    struct vm *vm;
    struct name_table exports;
    const char *missing; /* an export that was asked for in vain */
};

static void tables_deinit(struct tables *tables)
{
    name_table_deinit(&tables->exports);
}

static uint64_t exported(struct tables *tables, const char *name)
{
    const struct name_entry *entry = name_table_find(&tables->exports, name, strlen(name));
    if (entry)
        return remote_word(&tables->vm->remote, *(const uint64_t *)entry->pointer);
    tables->missing = name;
    return 0;
}

static void note_fact(struct vm *vm, const char *name, uint64_t value)
{
    for (size_t fact = 0; fact < VM_FACT_COUNT; fact++) {
        const char *const *names = vm_fact_names[fact].names;
        if (!strcmp(name, names[0]) || (names[1] && !strcmp(name, names[1]))) {
            vm->facts[fact] = value;
            vm->has[fact] = true;
        }
    }
}

/*
 * A name such as Reason_LIMIT marks a bound, and is no reason for a trap. Of two names for one
 * number, the first holds.
 */
static struct error *note_reason(struct vm *vm, struct slice name, uint64_t number)
{
    if (take_prefix(&name, "Deoptimization::Reason_") && number < MOST_REASONS &&
        !vm->reasons[number] && slice_peek(name) >= 'a' && is_ascii_text(name))
        TRY_ALLOCATE(vm->reasons[number] = arena_text(&vm->arena, name.start, slice_length(name)));
    return NULL;
}

/* A build with JVMCI gives three reasons a second meaning, and its dump prints both. */
static void name_reasons_as_jvmci_does(struct vm *vm)
{
    static const char *const names[][2] = {{"null_assert", "null_assert_or_unreached0"},
                                           {"intrinsic", "intrinsic_or_type_checked_inlining"},
                                           {"bimorphic", "bimorphic_or_optimized_type_check"}};
    for (size_t reason = 0; reason < MOST_REASONS; reason++) {
        for (size_t i = 0; vm->reasons[reason] && i < LENGTH_OF(names); i++) {
            if (!strcmp(vm->reasons[reason], names[i][0]))
                vm->reasons[reason] = names[i][1];
        }
    }
}

/* Each table ends at an entry without a name. */
static bool entry_name(struct remote *remote, uint64_t index, uint64_t at, struct remote_name *name)
{
    uint64_t text = remote_word(remote, at);
    if (text)
        *name = remote_name(remote, text);
    return text && remote_expect(remote, index < MOST_TABLE_ENTRIES);
}

static void read_fields(struct tables *tables)
{
    struct remote *remote = &tables->vm->remote;
    uint64_t entry = exported(tables, "Structs");
    uint64_t stride = exported(tables, "StructEntryArrayStride");
    uint64_t type_at = exported(tables, "StructEntryTypeNameOffset");
    uint64_t field_at = exported(tables, "StructEntryFieldNameOffset");
    uint64_t is_static_at = exported(tables, "StructEntryIsStaticOffset");
    uint64_t offset_at = exported(tables, "StructEntryOffsetOffset");
    uint64_t address_at = exported(tables, "StructEntryAddressOffset");
    struct remote_name type;
    for (uint64_t i = 0; entry_name(remote, i, entry + type_at, &type); i++, entry += stride) {
        char name[2 * sizeof type + 2];
        struct remote_name field = remote_name(remote, remote_word(remote, entry + field_at));
        bool is_static = remote_number(remote, entry + is_static_at, 4);
        snprintf(name, sizeof name, "%s::%s", type.text, field.text);
        note_fact(tables->vm, name,
                  remote_word(remote, entry + (is_static ? address_at : offset_at)));
    }
}

static void read_sizes(struct tables *tables)
{
    struct remote *remote = &tables->vm->remote;
    uint64_t entry = exported(tables, "Types");
    uint64_t stride = exported(tables, "TypeEntryArrayStride");
    uint64_t name_at = exported(tables, "TypeEntryTypeNameOffset");
    uint64_t size_at = exported(tables, "TypeEntrySizeOffset");
    struct remote_name name;
    for (uint64_t i = 0; entry_name(remote, i, entry + name_at, &name); i++, entry += stride)
        note_fact(tables->vm, name.text, remote_word(remote, entry + size_at));
}

static struct error *read_constants(struct tables *tables)
{
    struct remote *remote = &tables->vm->remote;
    uint64_t entry = exported(tables, "IntConstants");
    uint64_t stride = exported(tables, "IntConstantEntryArrayStride");
    uint64_t name_at = exported(tables, "IntConstantEntryNameOffset");
    uint64_t value_at = exported(tables, "IntConstantEntryValueOffset");
    struct remote_name name;
    for (uint64_t i = 0; entry_name(remote, i, entry + name_at, &name); i++, entry += stride) {
        uint64_t value = remote_number(remote, entry + value_at, 4);
        note_fact(tables->vm, name.text, value);
        TRY(note_reason(tables->vm, slice_of(name.text), value));
    }
    return NULL;
}

bool vm_flag_at(struct vm *vm, uint64_t index, struct vm_flag *flag)
{
    if (index + 1 >= MIN_OF(vm_get(vm, 0, AT_FLAG_COUNT), MOST_FLAGS)) /* the last one is empty */
        return false;
    uint64_t entry = vm_get(vm, 0, AT_FLAG_TABLE) + index * vm->facts[AT_FLAG_SIZE];
    flag->name = remote_name(&vm->remote, vm_get(vm, entry, AT_FLAG_NAME));
    flag->address = vm_get(vm, entry, AT_FLAG_ADDRESS);
    flag->is_default = !(vm_get(vm, entry, AT_FLAG_ORIGIN) & FLAG_ORIGIN_MASK);
    if (vm->jdk >= FIRST_WITH_NUMBERED_TYPES) {
        flag->is_boolean = !vm_get(vm, entry, AT_FLAG_TYPE);
    } else {
        uint64_t type = remote_word(&vm->remote, entry + vm->facts[AT_FLAG_TYPE]);
        flag->is_boolean = !strcmp(remote_name(&vm->remote, type).text, "bool");
    }
    return !vm->remote.failed;
}

/* The tables do not give the sizes of a profile's records, which follow from flags. */
static struct error *read_widths(struct vm *vm)
{
    enum { LAST_WITH_NONPROFILED_COUNT = 21, DEFAULT_RET_ROWS = 2, MOST_RET_ROWS = 5000 };
    struct vm_flag flag;
    vm->ret_rows = DEFAULT_RET_ROWS;
    vm->type_rows = UINT32_MAX;
    for (uint64_t i = 0; vm_flag_at(vm, i, &flag); i++) {
        uint32_t *rows = !strcmp(flag.name.text, "TypeProfileWidth")     ? &vm->type_rows
                         : !strcmp(flag.name.text, "MethodProfileWidth") ? &vm->method_rows
                         : !strcmp(flag.name.text, "BciProfileWidth")    ? &vm->ret_rows
                                                                         : NULL;
        if (rows)
            *rows = (uint32_t)remote_number(&vm->remote, flag.address, 4);
        if (!strcmp(flag.name.text, "EnableJVMCI")) { /* only a build with JVMCI has the flag */
            vm->has_nonprofiled_count = vm->jdk <= LAST_WITH_NONPROFILED_COUNT;
            name_reasons_as_jvmci_does(vm);
        }
    }
    if (vm->remote.failed || vm->type_rows > MOST_TYPE_ROWS || vm->method_rows > MOST_TYPE_ROWS ||
        vm->ret_rows > MOST_RET_ROWS)
        return error_new("its flags do not give the size of a profile's records");
    return NULL;
}

struct error *vm_open(struct vm *vm, uint64_t library)
{
    CLEANUP(tables_deinit) struct tables tables = {.vm = vm};
    TRY(remote_init(&vm->remote));
    TRY(exports_read(&vm->remote, library, "gHotSpotVM", &vm->arena, &tables.exports));
    read_fields(&tables);
    read_sizes(&tables);
    TRY(read_constants(&tables));
    if (tables.missing)
        return error_new("it is no HotSpot JVM: its libjvm.so lacks gHotSpotVM%s", tables.missing);
    if (vm->remote.failed)
        return error_new("its tables cannot be read; if it is starting, try again");
    vm->jdk = (uint32_t)vm_get(vm, 0, AT_VM_MAJOR);
    if (!vm->remote.failed && !vm->jdk)
        return error_new("it is still starting; try again");
    /* Bytecodes and records have forms that no table gives, so a later JDK might be misread. */
    if (!vm->remote.failed && (vm->jdk < OLDEST_JDK || vm->jdk > NEWEST_JDK))
        return error_new("it is of JDK %u, and only JDK %d to %d can be read while they run",
                         vm->jdk, OLDEST_JDK, NEWEST_JDK);
    for (size_t fact = 0; fact < FIRST_OPTIONAL_FACT; fact++) {
        if (!vm->has[fact])
            return error_new("its tables do not fit this release of proftools: they lack %s",
                             vm_fact_names[fact].names[0]);
    }
    return read_widths(vm);
}

void vm_deinit(struct vm *vm)
{
    remote_deinit(&vm->remote);
    arena_deinit(&vm->arena);
}

uint64_t vm_array_item(struct vm *vm, uint64_t array, uint64_t index, uint64_t item_size)
{
    enum { LENGTH_BYTES = 4 };
    remote_expect(&vm->remote, index < remote_number(&vm->remote, array, LENGTH_BYTES));
    return array + (item_size < REMOTE_WORD ? LENGTH_BYTES : REMOTE_WORD) + index * item_size;
}

/* Each byte is worth 64 times the last. From JDK 20 on, bytes are stored one higher. */
uint32_t vm_take_packed(struct vm *vm, uint64_t *address)
{
    enum { MOST_BYTES = 5, CONTINUES = 192, FIRST_WITHOUT_ZEROS = 20 };
    uint32_t sum = 0, byte = CONTINUES;
    for (unsigned i = 0; i < MOST_BYTES && byte >= CONTINUES; i++) {
        byte = (uint32_t)remote_number(&vm->remote, (*address)++, 1);
        sum += (byte - (vm->jdk >= FIRST_WITHOUT_ZEROS)) << 6 * i;
    }
    return sum;
}
