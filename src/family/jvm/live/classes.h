/* The classes that a running JVM has loaded. */
#pragma once

#include "base/memory.h"
#include "family/jvm/live/vm.h"

struct live_class {
    uint64_t address, loader, name; /* all three are addresses */
    bool is_array;
};

typedef VECTOR(struct live_class) live_class_list;

/* As they are now, by address. */
MUST_CHECK struct error *live_classes_read(struct vm *vm, live_class_list *classes);

/* NULL if the list has none at that address. */
const struct live_class *live_classes_find(const live_class_list *classes, uint64_t address);

/* Whether the list has this very class, and not another that took its place. */
bool live_classes_hold(const live_class_list *classes, const struct live_class *class);
