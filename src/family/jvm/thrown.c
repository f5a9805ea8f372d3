#include "family/jvm/thrown.h"

#include "base/slice.h"
#include "family/jvm/family.h"

/* By name. HotSpot reports a division by zero as a null check. */
static const struct {
    const char *name, *reason;
} exceptions[] = {{"ArithmeticException", "div0_check"},
                  {"ArrayIndexOutOfBoundsException", "range_check"},
                  {"ArrayStoreException", "array_check"},
                  {"ClassCastException", "class_check"},
                  {"NullPointerException", "null_check"}};

/* The row of the exception that the method constructs, or the table's length. */
static size_t find_constructed(const char *method)
{
    struct slice rest = slice_of(method), name;
    size_t row = 0;
    if (!take_prefix(&rest, "java.lang.") || !take_until(&rest, ".<init>(", &name))
        return LENGTH_OF(exceptions);
    while (row < LENGTH_OF(exceptions) && !slice_equals(name, exceptions[row].name))
        row++;
    return row;
}

bool constructs_vm_exception(const char *method)
{
    return find_constructed(method) < LENGTH_OF(exceptions);
}

struct error *count_thrown(struct profile *profile)
{
    uint64_t counts[LENGTH_OF(exceptions) + 1] = {0};
    FOR_EACH (info, profile->methods)
        counts[find_constructed(info->name)] += info->invocations;
    row_list *thrown = &profile->header.thrown;
    *thrown = (row_list){
        arena_allocate(&profile->arena, LENGTH_OF(exceptions), sizeof *thrown->items), 0};
    TRY_ALLOCATE(thrown->items);
    for (size_t i = 0; i < LENGTH_OF(exceptions); i++) {
        if (counts[i])
            thrown->items[thrown->length++] =
                (struct row){.name = exceptions[i].name, .count = counts[i]};
    }
    return NULL;
}

const char *exception_of_trap(const struct site *site, const char *reason)
{
    static const char *const divisions[] = {"idiv", "irem", "ldiv", "lrem", NULL};
    if (site->op && slice_find_word(slice_of(site->op), divisions) >= 0)
        reason = "div0_check";
    for (size_t i = 0; i < LENGTH_OF(exceptions); i++) {
        if (!strcmp(reason, exceptions[i].reason))
            return exceptions[i].name;
    }
    return NULL;
}
