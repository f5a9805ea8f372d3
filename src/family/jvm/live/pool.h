/* A class's constant pool in a running JVM. What is not there, or of another kind, fails the read.
 */
#pragma once

#include "base/name_table.h"
#include "family/jvm/code/bytecode.h"
#include "family/jvm/live/vm.h"

/* Copies of the JVM's names, each made once. Set `vm`, and zero the rest. */
struct live_symbols {
    struct vm *vm;
    struct arena arena;
    struct name_table by_address;
    uint64_t bytes;
    bool lacks_memory; /* which fails the read too */
};

void live_symbols_deinit(struct live_symbols *symbols);

/* A zeroed array in the arena, or NULL. */
void *live_symbols_allocate(struct live_symbols *symbols, size_t count, size_t size);

/* In modified UTF-8. */
struct slice symbol_text(struct live_symbols *symbols, uint64_t symbol);

struct pool {
    struct live_symbols *symbols;
    uint64_t address;
};

struct slice pool_text(struct pool pool, uint64_t index);
struct slice pool_class(struct pool pool, uint64_t index);

/* The name of the class's source file; empty if it has none. */
struct slice pool_source_file(struct pool pool);

/* Fills in the field or method that the instruction names, by an index into the pool's cache. */
void pool_fill_member(struct pool pool, uint64_t cache_index, struct bytecode *code);

/* Fills in what an ldc loads. */
void pool_fill_constant(struct pool pool, uint64_t index, struct bytecode *code);

/* An ldc of an object is rewritten to number it among the pool's objects. This undoes that. */
uint64_t pool_index_of_object(struct pool pool, uint64_t number);
