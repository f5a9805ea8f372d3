#include "family/jvm/live/pool.h"

#include <inttypes.h>
#include <math.h>

/* The tags of the JVM specification, and HotSpot's own for a class that is not resolved. */
enum {
    TAG_TEXT = 1,
    TAG_INTEGER = 3,
    TAG_FLOAT,
    TAG_LONG,
    TAG_DOUBLE,
    TAG_CLASS,
    TAG_STRING,
    TAG_FIELD,
    TAG_METHOD,
    TAG_INTERFACE_METHOD,
    TAG_NAME_AND_TYPE,
    TAG_DYNAMIC_CALL = 18,
    TAG_UNRESOLVED_CLASS = 100,
    TAG_FAILED_CLASS = 103,
};

void live_symbols_deinit(struct live_symbols *symbols)
{
    name_table_deinit(&symbols->by_address);
    arena_deinit(&symbols->arena);
}

static void *note_allocation(struct live_symbols *symbols, void *block)
{
    symbols->lacks_memory |= !block;
    remote_expect(&symbols->vm->remote, block);
    return block;
}

void *live_symbols_allocate(struct live_symbols *symbols, size_t count, size_t size)
{
    /* Far more than any JVM's names take. Symbols that overlap could ask for any amount. */
    const uint64_t most_bytes = UINT64_C(1) << 30;
    symbols->bytes = saturating_add(symbols->bytes, saturating_multiply(count, size));
    return note_allocation(symbols, symbols->bytes <= most_bytes
                                        ? arena_allocate(&symbols->arena, count, size)
                                        : NULL);
}

struct slice symbol_text(struct live_symbols *symbols, uint64_t symbol)
{
    struct vm *vm = symbols->vm;
    struct name_entry *entry =
        note_allocation(symbols, name_table_add(&symbols->by_address, &symbols->arena,
                                                (const char *)&symbol, sizeof symbol));
    if (entry && entry->pointer)
        return *(const struct slice *)entry->pointer;
    size_t length = (size_t)vm_get(vm, symbol, AT_SYMBOL_LENGTH);
    struct slice *text = live_symbols_allocate(symbols, 1, sizeof *text + length + 1);
    if (!entry || !text)
        return slice_of("");
    char *bytes = (char *)(text + 1);
    remote_copy(&vm->remote, symbol + vm->facts[AT_SYMBOL_BODY], bytes, length);
    *text = (struct slice){bytes, bytes + length};
    if (remote_expect(&vm->remote, !memchr(bytes, '\0', length)))
        entry->pointer = text;
    return *text;
}

static uint64_t tag_at(struct pool pool, uint64_t index)
{
    struct vm *vm = pool.symbols->vm;
    uint64_t tags = vm_get(vm, pool.address, AT_POOL_TAGS);
    return remote_number(&vm->remote, vm_array_item(vm, tags, index, 1), 1);
}

/* Two indexes that a slot holds are its low and its high 16 bits. */
static uint64_t slot_at(struct pool pool, uint64_t index, bool has_right_tag)
{
    struct vm *vm = pool.symbols->vm;
    remote_expect(&vm->remote, has_right_tag);
    return remote_word(&vm->remote, pool.address + vm->facts[AT_POOL_SIZE] + index * REMOTE_WORD);
}

static uint64_t low_index(uint64_t slot)
{
    return slot & UINT16_MAX;
}

static uint64_t high_index(uint64_t slot)
{
    return low_index(slot >> 16);
}

struct slice pool_text(struct pool pool, uint64_t index)
{
    return symbol_text(pool.symbols, slot_at(pool, index, tag_at(pool, index) == TAG_TEXT));
}

struct slice pool_class(struct pool pool, uint64_t index)
{
    uint64_t tag = tag_at(pool, index);
    bool is_class = tag == TAG_CLASS || tag == TAG_UNRESOLVED_CLASS || tag == TAG_FAILED_CLASS;
    return pool_text(pool, high_index(slot_at(pool, index, is_class)));
}

struct slice pool_source_file(struct pool pool)
{
    struct vm *vm = pool.symbols->vm;
    uint64_t index = vm->has[AT_POOL_SOURCE]
                         ? vm_get(vm, pool.address, AT_POOL_SOURCE)
                         : vm_get(vm, vm_get(vm, pool.address, AT_POOL_CLASS), AT_CLASS_SOURCE);
    return index ? pool_text(pool, index) : slice_of("");
}

/* From JDK 21 on, one kind of entry after another moved into an array of its own. */
static uint64_t index_in_pool(struct pool pool, uint64_t cache_index, const struct bytecode *code)
{
    static const struct cache_array {
        enum vm_fact array, size, index;
    } fields = {AT_CACHE_FIELDS, AT_FIELD_ENTRY_SIZE, AT_FIELD_ENTRY_INDEX},
      calls = {AT_CACHE_CALLS, AT_CALL_ENTRY_SIZE, AT_CALL_ENTRY_INDEX},
      dynamic_calls = {AT_CACHE_DYNAMIC_CALLS, AT_DYNAMIC_ENTRY_SIZE, AT_DYNAMIC_ENTRY_INDEX};
    const struct cache_array *own = code->opcode == OPCODE_INVOKEDYNAMIC          ? &dynamic_calls
                                    : traits_of(code)->operands == OPERANDS_FIELD ? &fields
                                                                                  : &calls;
    struct vm *vm = pool.symbols->vm;
    uint64_t cache = vm_get(vm, pool.address, AT_POOL_CACHE);
    if (vm->has[own->array]) {
        uint64_t array = vm_get(vm, cache, own->array);
        return vm_get(vm, vm_array_item(vm, array, cache_index, vm->facts[own->size]), own->index);
    }
    remote_expect(&vm->remote, cache_index < vm_get(vm, cache, AT_CACHE_LENGTH));
    return vm_get(vm, cache + vm->facts[AT_CACHE_SIZE] + cache_index * vm->facts[AT_ENTRY_SIZE],
                  AT_ENTRY_INDEX);
}

void pool_fill_member(struct pool pool, uint64_t cache_index, struct bytecode *code)
{
    uint64_t index = index_in_pool(pool, cache_index, code), tag = tag_at(pool, index);
    bool is_dynamic = code->opcode == OPCODE_INVOKEDYNAMIC;
    uint64_t reference = slot_at(pool, index,
                                 is_dynamic ? tag == TAG_DYNAMIC_CALL
                                            : tag >= TAG_FIELD && tag <= TAG_INTERFACE_METHOD);
    index = high_index(reference);
    uint64_t names = slot_at(pool, index, tag_at(pool, index) == TAG_NAME_AND_TYPE);
    if (!is_dynamic)
        code->holder = pool_class(pool, low_index(reference));
    code->member = pool_text(pool, low_index(names));
    code->descriptor = pool_text(pool, high_index(names));
}

static void fill_number(struct pool pool, const char *text, struct bytecode *code)
{
    code->constant = LOADS_NUMBER;
    code->text = slice_of(text ? text : "");
    pool.symbols->lacks_memory |= !text;
}

void pool_fill_constant(struct pool pool, uint64_t index, struct bytecode *code)
{
    struct arena *arena = &pool.symbols->arena;
    uint64_t tag = tag_at(pool, index), slot = slot_at(pool, index, tag);
    uint32_t low = (uint32_t)slot;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &slot, sizeof wide);
    wide = tag == TAG_FLOAT ? narrow : wide;
    code->constant = LOADS_OBJECT;
    if (tag == TAG_INTEGER) {
        code->constant = LOADS_INTEGER;
        code->number = (int32_t)low;
    } else if (tag == TAG_LONG) {
        fill_number(pool, arena_format(arena, "%" PRId64, (int64_t)slot), code);
    } else if ((tag == TAG_FLOAT || tag == TAG_DOUBLE) && isfinite(wide)) {
        fill_number(pool, arena_format(arena, "%f", wide), code);
    } else if (tag == TAG_STRING && !(slot & 1)) { /* the bit marks one patched with an object */
        code->text = symbol_text(pool.symbols, slot);
    }
}

uint64_t pool_index_of_object(struct pool pool, uint64_t number)
{
    struct vm *vm = pool.symbols->vm;
    uint64_t map = vm_get(vm, vm_get(vm, pool.address, AT_POOL_CACHE), AT_CACHE_OBJECTS);
    return remote_number(&vm->remote, vm_array_item(vm, map, number, 2), 2);
}
