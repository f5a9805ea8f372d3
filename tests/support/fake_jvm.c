#include "support/fake_jvm.h"

#include "family/jvm/code/opcodes.h"

#include <elf.h>

enum { OBJECT_BYTES = 1024, WORD = 8, CLASS_CHECK = 4 };

static uint64_t allocate(struct fake_jvm *jvm, uint64_t size)
{
    uint64_t address = FAKE_BASE + jvm->used;
    jvm->used += (size + WORD - 1) / WORD * WORD;
    return address;
}

void fake_jvm_put(struct fake_jvm *jvm, uint64_t address, unsigned size, uint64_t value)
{
    for (unsigned i = 0; i < size; i++) {
        jvm->bytes[address - FAKE_BASE + i] = (uint8_t)(value >> 8 * i);
        if (i < 4 && jvm->meaningful_count < FAKE_BYTES)
            jvm->meaningful[jvm->meaningful_count++] = (uint16_t)(address - FAKE_BASE + i);
    }
}

void fake_jvm_set(struct fake_jvm *jvm, uint64_t object, enum vm_fact field, uint64_t value)
{
    fake_jvm_put(jvm, object + jvm->facts[field], vm_fact_names[field].bytes, value);
}

static void put_all(struct fake_jvm *jvm, uint64_t address, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fake_jvm_put(jvm, address + i, 1, bytes[i]);
}

static uint64_t copy(struct fake_jvm *jvm, const void *bytes, size_t length)
{
    uint64_t address = allocate(jvm, length + 1);
    memcpy(&jvm->bytes[address - FAKE_BASE], bytes, length);
    return address;
}

static uint64_t string(struct fake_jvm *jvm, const char *text)
{
    return copy(jvm, text, strlen(text));
}

static uint64_t words(struct fake_jvm *jvm, const uint64_t *values, size_t count)
{
    uint64_t address = allocate(jvm, count * WORD);
    for (size_t i = 0; i < count; i++)
        fake_jvm_put(jvm, address + i * WORD, WORD, values[i]);
    return address;
}

#define WORDS(jvm, ...)                                                                            \
    words(jvm, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / WORD)

static uint64_t symbol(struct fake_jvm *jvm, const char *text)
{
    uint64_t address = allocate(jvm, 2 + strlen(text));
    fake_jvm_set(jvm, address, AT_SYMBOL_LENGTH, strlen(text));
    put_all(jvm, address + 2, (const uint8_t *)text, strlen(text));
    return address;
}

/* A field's offset is its number in words, unless the layout needs another. */
static void choose_facts(struct fake_jvm *jvm)
{
    static const uint64_t chosen[][2] = {{AT_SYMBOL_LENGTH, 0},
                                         {AT_SYMBOL_BODY, 2},
                                         {AT_RECORD_TAG, 0},
                                         {AT_RECORD_FLAGS, 1},
                                         {AT_RECORD_BCI, 2},
                                         {AT_RECORD_TRAPS, 4},
                                         {AT_RECORD_CELLS, 8},
                                         {AT_PLACE_OFFSET, 0},
                                         {AT_PLACE_SCOPE, 4},
                                         {AT_PLACE_SIZE, 8},
                                         {AT_ENTRY_INDEX, 0},
                                         {AT_ENTRY_SIZE, 8},
                                         {AT_HEAP_MEMORY, 0},
                                         {AT_HEAP_MAP, 16},
                                         {AT_BLOCK_USED, 0},
                                         {AT_BLOCK_SIZE, 8},
                                         {AT_BODY_HAS_LINES, 1},
                                         {AT_COUNTED_REASONS, 8},
                                         {AT_DATA_RECORDS, OBJECT_BYTES},
                                         {AT_DATA_TENURE_TRAPS, OBJECT_BYTES - WORD},
                                         {AT_FLAG_SIZE, OBJECT_BYTES},
                                         {AT_BODY_SIZE, OBJECT_BYTES},
                                         {AT_POOL_SIZE, OBJECT_BYTES},
                                         {AT_CACHE_SIZE, OBJECT_BYTES}};
    static const enum vm_fact statics[] = {AT_VM_MAJOR,   AT_VM_INFO,      AT_FLAG_TABLE,
                                           AT_FLAG_COUNT, AT_FIRST_LOADER, AT_HEAPS};
    for (uint64_t fact = 0; fact < VM_FACT_COUNT; fact++)
        jvm->facts[fact] = fact >= AT_TAG_BITS && fact <= AT_TAG_SPECULATION ? fact : fact * WORD;
    for (size_t i = 0; i < LENGTH_OF(chosen); i++)
        jvm->facts[chosen[i][0]] = chosen[i][1];
    for (size_t i = 0; i < LENGTH_OF(statics); i++)
        jvm->facts[statics[i]] = allocate(jvm, WORD);
}

static bool is_in_jdk_17(enum vm_fact fact)
{
    return fact != AT_CLASS_SOURCE && fact != AT_CODE_IMMUTABLE &&
           (fact < AT_CACHE_FIELDS || fact > AT_DYNAMIC_ENTRY_SIZE);
}

/* Its entries are a type, a field, a value and a zero. Without `has_fields`, of bare types. */
static uint64_t make_table(struct fake_jvm *jvm, bool has_fields, enum vm_fact without)
{
    uint64_t entries[VM_FACT_COUNT + 1][4] = {0};
    size_t count = 0;
    for (enum vm_fact fact = 0; fact < VM_FACT_COUNT; fact++) {
        struct slice field = slice_of(vm_fact_names[fact].names[0]), type = field;
        if (take_until(&field, "::", &type) != has_fields || fact == without || !is_in_jdk_17(fact))
            continue;
        entries[count][0] = copy(jvm, type.start, slice_length(type));
        entries[count][1] = string(jvm, field.start);
        entries[count++][2] = jvm->facts[fact];
    }
    return words(jvm, &entries[0][0], 4 * (count + 1));
}

static void make_library(struct fake_jvm *jvm, uint64_t header_at, enum vm_fact without)
{
    uint64_t fields = make_table(jvm, true, without), types = make_table(jvm, false, without);
    uint64_t reason = string(jvm, "Deoptimization::Reason_class_check");
    const struct {
        const char *name;
        uint64_t value;
    } exports[] = {{"gHotSpotVMStructs", fields},
                   {"gHotSpotVMStructEntryArrayStride", 32},
                   {"gHotSpotVMStructEntryTypeNameOffset", 0},
                   {"gHotSpotVMStructEntryFieldNameOffset", 8},
                   {"gHotSpotVMStructEntryOffsetOffset", 16},
                   {"gHotSpotVMStructEntryAddressOffset", 16},
                   {"gHotSpotVMStructEntryIsStaticOffset", 24},
                   {"gHotSpotVMTypes", types},
                   {"gHotSpotVMTypeEntryArrayStride", 32},
                   {"gHotSpotVMTypeEntryTypeNameOffset", 0},
                   {"gHotSpotVMTypeEntrySizeOffset", 16},
                   {"gHotSpotVMIntConstants", WORDS(jvm, reason, CLASS_CHECK, 0)},
                   {"gHotSpotVMIntConstantEntryArrayStride", 16},
                   {"gHotSpotVMIntConstantEntryNameOffset", 0},
                   {"gHotSpotVMIntConstantEntryValueOffset", 8}};
    Elf64_Sym symbols[LENGTH_OF(exports) + 1] = {[LENGTH_OF(exports)].st_name = UINT32_MAX};
    for (size_t i = 0; i < LENGTH_OF(exports); i++) {
        symbols[i].st_name = (uint32_t)(string(jvm, exports[i].name) - FAKE_BASE);
        symbols[i].st_value = WORDS(jvm, exports[i].value) - FAKE_BASE;
    }
    uint64_t table = copy(jvm, symbols, sizeof symbols);
    uint64_t dynamic = WORDS(jvm, DT_SYMTAB, table, DT_STRTAB, 0, DT_STRSZ, FAKE_BYTES, DT_NULL, 0);
    const Elf64_Phdr segment = {.p_type = PT_DYNAMIC, .p_vaddr = dynamic - FAKE_BASE};
    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
                               .e_phoff = copy(jvm, &segment, sizeof segment) - FAKE_BASE,
                               .e_phnum = 1};
    put_all(jvm, header_at, (const uint8_t *)&header, sizeof header);
}

static void make_flags(struct fake_jvm *jvm)
{
    uint64_t flag = allocate(jvm, OBJECT_BYTES);
    fake_jvm_set(jvm, 0, AT_VM_MAJOR, 17);
    fake_jvm_set(jvm, 0, AT_VM_INFO, string(jvm, "Fake VM (17.0.1+2) for linux-amd64"));
    fake_jvm_set(jvm, 0, AT_FLAG_TABLE, flag);
    fake_jvm_set(jvm, 0, AT_FLAG_COUNT, 2);
    fake_jvm_set(jvm, flag, AT_FLAG_NAME, string(jvm, "TypeProfileWidth"));
    fake_jvm_set(jvm, flag, AT_FLAG_ADDRESS, WORDS(jvm, 2));
    fake_jvm_set(jvm, flag, AT_FLAG_TYPE, 3);
    fake_jvm_set(jvm, flag, AT_FLAG_ORIGIN, 1);
}

static uint64_t make_class(struct fake_jvm *jvm, const char *name, uint64_t next)
{
    uint64_t class = allocate(jvm, OBJECT_BYTES);
    fake_jvm_set(jvm, class, AT_CLASS_NAME, symbol(jvm, name));
    fake_jvm_set(jvm, class, AT_CLASS_NEXT, next);
    fake_jvm_set(jvm, class, AT_CLASS_LAYOUT, 16);
    return class;
}

static uint64_t make_pool(struct fake_jvm *jvm, uint64_t class, const char *name,
                          const char *descriptor)
{
    static const uint8_t tags[] = {10, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 100, 12, 10};
    const char *const texts[] = {name, descriptor, "Item", "cost", "()I", "Shop.java"};
    uint64_t pool = allocate(jvm, OBJECT_BYTES);
    uint64_t slots = WORDS(jvm, 0, 0, 0, 0, 0, 0, 0, 3 << 16, 5 << 16 | 4, 8 << 16 | 7);
    for (uint64_t i = 0; i < LENGTH_OF(texts); i++)
        fake_jvm_put(jvm, slots + (i + 1) * WORD, WORD, symbol(jvm, texts[i]));
    uint64_t cache = allocate(jvm, OBJECT_BYTES + WORD), array = allocate(jvm, sizeof tags);
    put_all(jvm, array, tags, sizeof tags);
    fake_jvm_set(jvm, cache, AT_CACHE_LENGTH, 1);
    fake_jvm_set(jvm, cache + OBJECT_BYTES, AT_ENTRY_INDEX, 9);
    fake_jvm_set(jvm, pool, AT_POOL_TAGS, array);
    fake_jvm_set(jvm, pool, AT_POOL_CACHE, cache);
    fake_jvm_set(jvm, pool, AT_POOL_CLASS, class);
    fake_jvm_set(jvm, pool, AT_POOL_SOURCE, 6);
    return pool;
}

static uint64_t make_method(struct fake_jvm *jvm, uint64_t class, const char *name,
                            const char *descriptor)
{
    enum { FAST_ALOAD_0 = 220, CODE_BYTES = 9 };
    static const uint8_t code_and_lines[] = {FAST_ALOAD_0,
                                             OPCODE_INVOKEVIRTUAL,
                                             0,
                                             0,
                                             OPCODE_IFEQ,
                                             0,
                                             4,
                                             OPCODE_NOP,
                                             OPCODE_RETURN,
                                             255,
                                             0,
                                             20,
                                             255,
                                             8,
                                             196,
                                             6,
                                             0};
    uint64_t method = allocate(jvm, OBJECT_BYTES), body = allocate(jvm, OBJECT_BYTES + 64);
    jvm->bytecodes = body + OBJECT_BYTES;
    put_all(jvm, jvm->bytecodes, code_and_lines, sizeof code_and_lines);
    fake_jvm_set(jvm, body, AT_BODY_POOL, make_pool(jvm, class, name, descriptor));
    fake_jvm_set(jvm, body, AT_BODY_FLAGS, 1);
    fake_jvm_set(jvm, body, AT_BODY_CODE_SIZE, CODE_BYTES);
    fake_jvm_set(jvm, body, AT_BODY_NAME, 1);
    fake_jvm_set(jvm, body, AT_BODY_DESCRIPTOR, 2);
    fake_jvm_set(jvm, method, AT_METHOD_BODY, body);
    fake_jvm_set(jvm, class, AT_CLASS_METHODS, WORDS(jvm, 1, method));
    return method;
}

static void make_data(struct fake_jvm *jvm, uint64_t method)
{
    uint64_t data = jvm->data = allocate(jvm, OBJECT_BYTES);
    jvm->call_record = WORDS(jvm, AT_TAG_VIRTUAL_CALL | 1 << 16 | (uint64_t)CLASS_CHECK << 32, 10,
                             jvm->toy, 20, jvm->book, 70, AT_TAG_BRANCH | 4 << 16, 30, 0, 70, 0);
    fake_jvm_set(jvm, method, AT_METHOD_DATA, data);
    fake_jvm_set(jvm, data, AT_DATA_METHOD, method);
    fake_jvm_set(jvm, data, AT_DATA_RECORDS_SIZE, 80);
    fake_jvm_set(jvm, data, AT_DATA_SIZE, OBJECT_BYTES + 88);
    fake_jvm_put(jvm, data + jvm->facts[AT_DATA_TRAPS] + CLASS_CHECK, 1, 3);
    fake_jvm_put(jvm, data + jvm->facts[AT_DATA_TENURE_TRAPS] - 16, 4, 100 << 1);
}

/* Two segments for the compiled method, and one for the stubs. */
static void make_code(struct fake_jvm *jvm, uint64_t method, uint64_t inlined)
{
    enum { SEGMENT_BITS = 10, SEGMENT = 1 << SEGMENT_BITS };
    static const uint8_t scopes[] = {0, 0, 1, 2, 1, 2, 1, 0, 1, 5};
    uint64_t heap = allocate(jvm, OBJECT_BYTES), list = allocate(jvm, OBJECT_BYTES);
    uint64_t low = allocate(jvm, (uint64_t)3 * SEGMENT), blob = low + WORD, code = low + SEGMENT;
    uint64_t stubs = code + SEGMENT, scopes_at = allocate(jvm, sizeof scopes);
    uint64_t places = WORDS(jvm, 16 | UINT64_C(4) << 32, 32 | UINT64_C(7) << 32);
    put_all(jvm, scopes_at, scopes, sizeof scopes);
    fake_jvm_set(jvm, 0, AT_HEAPS, list);
    fake_jvm_set(jvm, list, AT_LIST_LENGTH, 1);
    fake_jvm_set(jvm, list, AT_LIST_ITEMS, WORDS(jvm, heap));
    fake_jvm_set(jvm, heap, AT_SPACE_LOW, low);
    fake_jvm_set(jvm, heap, AT_SPACE_HIGH, stubs + SEGMENT);
    fake_jvm_set(jvm, heap, AT_HEAP_SEGMENT_BITS, SEGMENT_BITS);
    fake_jvm_set(jvm, heap + jvm->facts[AT_HEAP_MAP], AT_SPACE_LOW, WORDS(jvm, 1 << 8));
    fake_jvm_set(jvm, low, AT_BLOCK_USED, 1);
    fake_jvm_set(jvm, stubs, AT_BLOCK_USED, 1);
    fake_jvm_set(jvm, stubs + WORD, AT_BLOB_NAME, string(jvm, "vtable chunks"));
    fake_jvm_set(jvm, blob, AT_BLOB_NAME, string(jvm, "nmethod"));
    fake_jvm_set(jvm, blob, AT_BLOB_CODE, code);
    fake_jvm_set(jvm, blob, AT_CODE_METHOD, method);
    fake_jvm_set(jvm, blob, AT_CODE_TIER, 4);
    fake_jvm_set(jvm, blob, AT_CODE_PLACES, places - blob);
    fake_jvm_set(jvm, blob, AT_CODE_DEPENDENCIES, places + 16 - blob);
    fake_jvm_set(jvm, blob, AT_CODE_SCOPES, scopes_at);
    fake_jvm_set(jvm, blob, AT_CODE_METADATA, WORDS(jvm, method, inlined) - blob);
    fake_jvm_set(jvm, method, AT_METHOD_CODE, blob);
    jvm->inlined_code = code + 10;
    jvm->own_code = code + 32;
    jvm->stub_code = stubs + 1000;
}

void fake_jvm_build(struct fake_jvm *jvm, enum vm_fact without)
{
    uint64_t header = allocate(jvm, sizeof(Elf64_Ehdr));
    choose_facts(jvm);
    make_library(jvm, header, without);
    make_flags(jvm);
    jvm->loader = allocate(jvm, OBJECT_BYTES);
    jvm->book = make_class(jvm, "Book", make_class(jvm, "java/lang/Object", 0));
    jvm->toy = make_class(jvm, "Toy", jvm->book);
    jvm->shop = make_class(jvm, "Shop", jvm->toy);
    fake_jvm_set(jvm, 0, AT_FIRST_LOADER, jvm->loader);
    fake_jvm_set(jvm, jvm->loader, AT_LOADER_CLASSES, jvm->shop);
    uint64_t cost = make_method(jvm, jvm->book, "cost", "()I");
    uint64_t price = make_method(jvm, jvm->shop, "price", "(LItem;)V");
    make_data(jvm, price);
    make_code(jvm, price, cost);
}

static bool read_page(void *context, uint64_t address, uint8_t page[REMOTE_PAGE])
{
    struct fake_jvm *jvm = context;
    if (address - FAKE_BASE >= FAKE_BYTES)
        return false;
    if (jvm->on_read)
        jvm->on_read(jvm, address);
    memcpy(page, &jvm->bytes[address - FAKE_BASE], REMOTE_PAGE);
    return true;
}

struct vm fake_jvm_vm(struct fake_jvm *jvm)
{
    return (struct vm){.remote = {read_page, jvm, .allowance = 200000}};
}
