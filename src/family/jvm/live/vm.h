/*
 * A running HotSpot JVM, and where it keeps things. It describes itself in tables that it exports
 * for debuggers: the offsets of fields, the sizes of types, and constants. All go by name.
 */
#pragma once

#include "family/jvm/live/memory.h"

enum vm_fact {
    AT_VM_MAJOR,
    AT_VM_INFO,
    AT_FLAG_TABLE,
    AT_FLAG_COUNT,
    AT_FLAG_NAME,
    AT_FLAG_ADDRESS,
    AT_FLAG_ORIGIN,
    AT_FLAG_TYPE,
    AT_FLAG_SIZE,
    AT_FIRST_LOADER,
    AT_LOADER_NEXT,
    AT_LOADER_CLASSES,
    AT_CLASS_NEXT,
    AT_CLASS_NAME,
    AT_CLASS_LAYOUT,
    AT_CLASS_METHODS,
    AT_CLASS_LOOP_CODE,
    AT_SYMBOL_LENGTH,
    AT_SYMBOL_BODY,
    AT_METHOD_BODY,
    AT_METHOD_DATA,
    AT_METHOD_COUNTERS,
    AT_METHOD_CODE,
    AT_COUNTERS_CALLS,
    AT_COUNTERS_LOOPS,
    AT_BODY_POOL,
    AT_BODY_FLAGS,
    AT_BODY_CODE_SIZE,
    AT_BODY_NAME,
    AT_BODY_DESCRIPTOR,
    AT_BODY_SIZE,
    AT_BODY_HAS_LINES,
    AT_POOL_TAGS,
    AT_POOL_CACHE,
    AT_POOL_CLASS,
    AT_POOL_SIZE,
    AT_CACHE_OBJECTS,
    AT_DATA_METHOD,
    AT_DATA_SIZE,
    AT_DATA_RECORDS,
    AT_DATA_RECORDS_SIZE,
    AT_DATA_DECOMPILES,
    AT_DATA_TRAPS,
    AT_DATA_TENURE_TRAPS,
    AT_RECORD_TAG,
    AT_RECORD_FLAGS,
    AT_RECORD_BCI,
    AT_RECORD_TRAPS,
    AT_RECORD_CELLS,
    AT_TAG_BITS,
    AT_TAG_COUNTER,
    AT_TAG_JUMP,
    AT_TAG_TYPE_CHECK,
    AT_TAG_VIRTUAL_CALL,
    AT_TAG_RET,
    AT_TAG_BRANCH,
    AT_TAG_SWITCH,
    AT_TAG_TYPED_CALL,
    AT_TAG_TYPED_VIRTUAL_CALL,
    AT_TAG_SPECULATION,
    AT_COUNTED_REASONS,
    AT_CODE_METHOD,
    AT_CODE_TIER,
    AT_CODE_NEXT_LOOP,
    AT_HEAPS,
    AT_LIST_LENGTH,
    AT_LIST_ITEMS,
    AT_HEAP_MEMORY,
    AT_HEAP_MAP,
    AT_HEAP_SEGMENT_BITS,
    AT_SPACE_LOW,
    AT_SPACE_HIGH,
    AT_BLOCK_USED,
    AT_BLOCK_SIZE,
    AT_BLOB_NAME,
    AT_CODE_PLACES,
    AT_PLACE_OFFSET,
    AT_PLACE_SCOPE,
    AT_PLACE_SIZE,

    /* Only some releases have these. */
    AT_CLASS_SOURCE,
    AT_POOL_SOURCE,
    AT_CACHE_LENGTH,
    AT_CACHE_SIZE,
    AT_ENTRY_INDEX,
    AT_ENTRY_SIZE,
    AT_CACHE_FIELDS,
    AT_FIELD_ENTRY_INDEX,
    AT_FIELD_ENTRY_SIZE,
    AT_CACHE_CALLS,
    AT_CALL_ENTRY_INDEX,
    AT_CALL_ENTRY_SIZE,
    AT_CACHE_DYNAMIC_CALLS,
    AT_DYNAMIC_ENTRY_INDEX,
    AT_DYNAMIC_ENTRY_SIZE,
    AT_BLOB_CODE,
    AT_BLOB_CODE_OFFSET,
    AT_BLOB_MUTABLE,
    AT_BLOB_RELOCATION_SIZE,
    AT_CODE_SCOPES,
    AT_CODE_SCOPES_OFFSET,
    AT_CODE_METADATA,
    AT_CODE_DEPENDENCIES,
    AT_CODE_IMMUTABLE,

    VM_FACT_COUNT,
    FIRST_OPTIONAL_FACT = AT_CLASS_SOURCE
};

struct vm_fact_name {
    unsigned bytes;       /* to read, of a field */
    const char *names[2]; /* the second is another release's, or NULL */
};

extern const struct vm_fact_name vm_fact_names[VM_FACT_COUNT];

enum { MOST_REASONS = 64, MOST_TYPE_ROWS = 8 };

/* Set `remote` as its header says, and zero the rest. */
struct vm {
    struct remote remote;
    struct arena arena;
    uint64_t facts[VM_FACT_COUNT]; /* an offset, a static field's address, a size or a constant */
    bool has[VM_FACT_COUNT];
    const char *reasons[MOST_REASONS]; /* for traps, as a dump spells them; NULL in gaps */

    uint32_t jdk;
    uint32_t type_rows, method_rows, ret_rows; /* the rows of a profile's records */
    bool has_nonprofiled_count;
};

/* `library` is the address of libjvm.so. An error if its tables do not fit this reader. */
MUST_CHECK struct error *vm_open(struct vm *vm, uint64_t library);
void vm_deinit(struct vm *vm);

/* A field of the object at that address; a static field with 0. */
static inline uint64_t vm_get(struct vm *vm, uint64_t object, enum vm_fact field)
{
    remote_expect(&vm->remote, vm->has[field]);
    return remote_number(&vm->remote, object + vm->facts[field], vm_fact_names[field].bytes);
}

struct vm_flag {
    struct remote_name name;
    uint64_t address; /* of its value */
    bool is_default, is_boolean;
};

/* False past the last flag. */
bool vm_flag_at(struct vm *vm, uint64_t index, struct vm_flag *flag);

/* The address of an item of HotSpot's Array<T>, which is a length and then the items. */
uint64_t vm_array_item(struct vm *vm, uint64_t array, uint64_t index, uint64_t item_size);

/* Consumes a number in the coding of HotSpot's line tables and scopes. */
uint32_t vm_take_packed(struct vm *vm, uint64_t *address);
