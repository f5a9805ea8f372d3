/*
 * The memory of a made-up JDK 17, with offsets that no real JVM has. Shop.price(Item) is
 *
 *   line 10   0: aload_0   1: invokevirtual Item.cost   Book 70 times and Toy 20; a class_check
 *   line 300  4: ifeq 8                                 taken 30 of 100
 *             7: nop       8: return
 *
 * Its tier 4 code has Book.cost inlined, at that method's line 10.
 */
#pragma once

#include "family/jvm/live/vm.h"

enum { FAKE_BASE = 0x10000, FAKE_BYTES = 0x10000 };

struct fake_jvm {
    uint8_t bytes[FAKE_BYTES];
    uint64_t used, facts[VM_FACT_COUNT];
    uint16_t meaningful[FAKE_BYTES]; /* the offsets of the bytes that were set, for fuzzing */
    size_t meaningful_count;

    /* Addresses. */
    uint64_t loader, shop, book, toy, data, call_record, bytecodes;
    uint64_t inlined_code, own_code, stub_code;

    /* Called for each page that is read. May be NULL. */
    void (*on_read)(struct fake_jvm *jvm, uint64_t address);
};

/* `jvm` is zeroed. Its tables lack the fact `without`, unless that is VM_FACT_COUNT. */
void fake_jvm_build(struct fake_jvm *jvm, enum vm_fact without);

void fake_jvm_put(struct fake_jvm *jvm, uint64_t address, unsigned size, uint64_t value);
void fake_jvm_set(struct fake_jvm *jvm, uint64_t object, enum vm_fact field, uint64_t value);

/* For vm_open(), with FAKE_BASE. */
struct vm fake_jvm_vm(struct fake_jvm *jvm);
