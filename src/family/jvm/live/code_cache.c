#include "family/jvm/live/code_cache.h"

enum { MOST_HEAPS = 8, MOST_SEGMENT_BITS = 16, FREE_SEGMENT = 255 };

/* A heap's map has a byte for each segment: how far to step back towards its block's start. */
static uint64_t blob_in_heap(struct vm *vm, uint64_t heap, uint64_t address)
{
    uint64_t memory = heap + vm->facts[AT_HEAP_MEMORY], low = vm_get(vm, memory, AT_SPACE_LOW);
    uint64_t bits = vm_get(vm, heap, AT_HEAP_SEGMENT_BITS);
    if (address < low || address >= vm_get(vm, memory, AT_SPACE_HIGH) || bits > MOST_SEGMENT_BITS)
        return 0;
    uint64_t map = vm_get(vm, heap + vm->facts[AT_HEAP_MAP], AT_SPACE_LOW);
    uint64_t segment = (address - low) >> bits;
    for (uint64_t step; (step = remote_number(&vm->remote, map + segment, 1)); segment -= step) {
        if (step == FREE_SEGMENT || step > segment)
            return 0;
    }
    uint64_t block = low + (segment << bits);
    return vm_get(vm, block, AT_BLOCK_USED) ? block + vm->facts[AT_BLOCK_SIZE] : 0;
}

/* A blob is one piece of generated code: a method, the interpreter, or stubs. 0 if none. */
static uint64_t blob_at(struct vm *vm, uint64_t address)
{
    uint64_t heaps = vm_get(vm, 0, AT_HEAPS), items = vm_get(vm, heaps, AT_LIST_ITEMS);
    uint64_t count = vm_get(vm, heaps, AT_LIST_LENGTH), blob = 0;
    for (uint64_t i = 0; i < MIN_OF(count, MOST_HEAPS) && !blob; i++)
        blob = blob_in_heap(vm, remote_word(&vm->remote, items + i * REMOTE_WORD), address);
    return blob;
}

static bool blob_is(struct vm *vm, uint64_t blob, const char *kind)
{
    if (!blob)
        return false;
    struct remote_name name = remote_name(&vm->remote, vm_get(vm, blob, AT_BLOB_NAME));
    return !strcmp(name.text, kind);
}

/* The addresses of a compiled method's parts. A place maps an offset in the code to a scope. */
struct debug_tables {
    uint64_t code, places, places_end, scopes, methods;
};

static struct debug_tables debug_tables_of(struct vm *vm, uint64_t blob)
{
    if (!vm->has[AT_CODE_IMMUTABLE])
        return (struct debug_tables){
            vm_get(vm, blob, AT_BLOB_CODE), blob + vm_get(vm, blob, AT_CODE_PLACES),
            blob + vm_get(vm, blob, AT_CODE_DEPENDENCIES), vm_get(vm, blob, AT_CODE_SCOPES),
            blob + vm_get(vm, blob, AT_CODE_METADATA)};
    uint64_t data = vm_get(vm, blob, AT_CODE_IMMUTABLE);
    uint64_t scopes = data + vm_get(vm, blob, AT_CODE_SCOPES_OFFSET);
    return (struct debug_tables){blob + vm_get(vm, blob, AT_BLOB_CODE_OFFSET),
                                 data + vm_get(vm, blob, AT_CODE_PLACES), scopes, scopes,
                                 vm_get(vm, blob, AT_BLOB_MUTABLE) +
                                     vm_get(vm, blob, AT_BLOB_RELOCATION_SIZE)};
}

/* A place describes the code that ends at it, so this takes the first at or after the address. */
static uint64_t scope_at(struct vm *vm, const struct debug_tables *tables, uint64_t address)
{
    uint64_t size = MAX_OF(vm->facts[AT_PLACE_SIZE], 1);
    uint64_t count = (tables->places_end - tables->places) / size, low = 0;
    for (uint64_t high = count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        int32_t offset = (int32_t)vm_get(vm, tables->places + middle * size, AT_PLACE_OFFSET);
        if (offset < (int64_t)(address - tables->code))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? vm_get(vm, tables->places + low * size, AT_PLACE_SCOPE) : 0;
}

/* A scope is its caller's scope, its method's number from 1, and its bci plus 1. */
static size_t inlined_frames(struct vm *vm, uint64_t blob, uint64_t address,
                             struct code_frame *frames)
{
    const struct debug_tables tables = debug_tables_of(vm, blob);
    size_t count = 0;
    for (uint64_t scope = scope_at(vm, &tables, address);
         scope && remote_expect(&vm->remote, count < MOST_INLINED); count++) {
        uint64_t next = tables.scopes + scope;
        scope = vm_take_packed(vm, &next);
        uint64_t number = vm_take_packed(vm, &next);
        frames[count].method =
            remote_word(&vm->remote, tables.methods + (number - 1) * REMOTE_WORD);
        frames[count].bci = (int32_t)(vm_take_packed(vm, &next) - 1);
    }
    return vm->remote.failed ? 0 : count;
}

size_t code_cache_frames(struct vm *vm, struct code_sample sample,
                         struct code_frame frames[MOST_INLINED])
{
    uint64_t address = sample.address, blob = blob_at(vm, address);
    if (blob_is(vm, blob, "vtable chunks")) /* the dispatch of a call through a table */
        blob = blob_at(vm, address = sample.caller);
    if (!blob_is(vm, blob, "nmethod") && !blob_is(vm, blob, "native nmethod"))
        return 0;
    uint64_t method = vm_get(vm, blob, AT_CODE_METHOD);
    if (vm->remote.failed || !method)
        return 0;
    size_t count = inlined_frames(vm, blob, address, frames);
    if (count && frames[count - 1].method == method)
        return count;
    vm->remote.failed = false;
    frames[0] = (struct code_frame){method, UNKNOWN_BCI};
    return 1;
}
