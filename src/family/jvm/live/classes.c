#include "family/jvm/live/classes.h"

#include <stdlib.h>

enum { MOST_CLASSES = 2000000, TRIES = 5 };

static bool is_object_class(struct vm *vm, const struct live_class *class)
{
    static const char name[] = "java/lang/Object";
    char found[sizeof name] = {0};
    if (class->name && vm_get(vm, class->name, AT_SYMBOL_LENGTH) == strlen(name))
        remote_copy(&vm->remote, class->name + vm->facts[AT_SYMBOL_BODY], found, strlen(name));
    return !strcmp(found, name);
}

static struct error *walk_loaders(struct vm *vm, live_class_list *classes)
{
    uint64_t steps = 0;
    for (uint64_t loader = vm_get(vm, 0, AT_FIRST_LOADER);
         loader && remote_expect(&vm->remote, ++steps < MOST_CLASSES);
         loader = vm_get(vm, loader, AT_LOADER_NEXT)) {
        for (uint64_t class = vm_get(vm, loader, AT_LOADER_CLASSES);
             class && remote_expect(&vm->remote, ++steps < MOST_CLASSES);
             class = vm_get(vm, class, AT_CLASS_NEXT)) {
            struct live_class found = {class, loader, vm_get(vm, class, AT_CLASS_NAME),
                                       vm_get(vm, class, AT_CLASS_LAYOUT) > INT32_MAX};
            TRY_ALLOCATE(VECTOR_PUSH(classes, found));
        }
    }
    return NULL;
}

/*
 * A loader that is unloaded under the walk leads into a list of dead ones. The true list ends with
 * the boot loader, whose oldest classes, Object among them, come last.
 */
static bool reached_the_end(struct vm *vm, const live_class_list *classes)
{
    for (size_t i = classes->length; i-- && !vm->remote.failed;) {
        if (is_object_class(vm, &classes->items[i]))
            return true;
    }
    return false;
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(((const struct live_class *)a)->address,
                   ((const struct live_class *)b)->address);
}

struct error *live_classes_read(struct vm *vm, live_class_list *classes)
{
    for (int try = 0; try < TRIES; try++) {
        remote_refresh(&vm->remote);
        classes->length = 0;
        TRY(walk_loaders(vm, classes));
        if (reached_the_end(vm, classes)) {
            SORT(*classes, compare_addresses);
            return NULL;
        }
    }
    return error_new("its list of classes cannot be read; if it is starting, try again");
}

const struct live_class *live_classes_find(const live_class_list *classes, uint64_t address)
{
    const struct live_class key = {.address = address};
    return classes->length
               ? bsearch(&key, classes->items, classes->length, sizeof key, compare_addresses)
               : NULL;
}

bool live_classes_hold(const live_class_list *classes, const struct live_class *class)
{
    const struct live_class *found = live_classes_find(classes, class->address);
    return found && found->loader == class->loader && found->name == class->name;
}
