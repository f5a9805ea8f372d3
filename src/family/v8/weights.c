/* What each counted thing costs. docs/node.md has the measurement behind each row. */
#include "family/v8/family.h"

#include "family/v8/shape.h"

#include <fnmatch.h>

static bool all_shapes_match(const struct site *site, const char *pattern)
{
    FOR_EACH (shape, site->rows) {
        if (!shape->name || fnmatch(pattern, shape->name, 0))
            return false;
    }
    return site->rows.length;
}

static bool is_keyed(const struct site *site)
{
    return slice_find(slice_of(site->op), "[]");
}

/* The same properties help only where the shapes are objects of one class. */
static const char *fix_by_shapes(const struct site *site)
{
    if (all_shapes_match(site, "[a-z]*string*"))
        return "V8 stores joined, sliced and two-byte strings in different ways. In a hot loop, "
               "read one string by index instead of passing its pieces around.";
    if (site->rows.length == 1 && is_keyed(site))
        return "It is the key that varies. Name each property in the code, or use a Map.";
    if (all_shapes_match(site, "Array\\[*"))
        return "Keep one kind of element in these arrays, and fill them from 0 without holes.";
    return shapes_are_of_one_kind(site->rows)
               ? NULL
               : "Values of different types or classes meet here. Convert them to one beforehand, "
                 "or give each its own copy of this code.";
}

static const char *fix_dictionary(const struct site *site)
{
    return is_keyed(site) ? "This object serves as a table. Use a Map." : NULL;
}

static const struct cost_advice megamorphic = {
    "morphism", "megamorphic access",
    "Make these objects with one constructor, which sets every property in one order; or give each "
    "kind its own copy of this code. For keys that vary, use a Map.",
    fix_by_shapes};
static const struct cost_advice polymorphic = {
    "morphism", "polymorphic access",
    "Give these objects the same properties, in the same order, when they are made.",
    fix_by_shapes};
static const struct cost_advice dictionary = {
    "morphism", "access to a dictionary",
    "Make this object with a literal or a class that has all of its properties, and keep that set "
    "fixed. Put keys that come and go in a Map.",
    fix_dictionary};
static const struct cost_advice sparse = {
    "morphism", "access to sparse elements",
    "Number the elements from 0 without large gaps, or use a Map.", NULL};
static const struct cost_advice deoptimization = {
    "deoptimization", "deoptimization",
    "Keep the types here the same from the start: one shape, one kind of number, no reads past "
    "the end of an array.",
    NULL};

/* Pruning takes the first weight of dispatch as what is at stake at an access. */
#define WEIGHTS_OF_EVERY_VERSION                                                                   \
    {KEY_OPERATIONS, COST_WORK, 1, "operation", NULL},                                             \
        {KEY_MEGAMORPHIC_LOAD, COST_DISPATCH, 4, "megamorphic load", &megamorphic},                \
        {KEY_MEGAMORPHIC_STORE, COST_DISPATCH, 4.1, "megamorphic store", &megamorphic},            \
        {KEY_DICTIONARY, COST_DISPATCH, 6.1, "dictionary lookup", &dictionary},                    \
    {                                                                                              \
        KEY_SHAPE_TEST, COST_DISPATCH, 0.3, "extra shape test", &polymorphic                       \
    }

/* Version 1 counted the spared operations among the others. */
const struct cost_weight v8_first_weights[V8_FIRST_WEIGHTS] = {
    WEIGHTS_OF_EVERY_VERSION,
    {KEY_SPARED, COST_WORK, 1, "spared operation", NULL},
};

const struct cost_weight v8_weights[V8_WEIGHT_COUNT] = {
    WEIGHTS_OF_EVERY_VERSION,
    {KEY_IMPLIED, COST_WORK, 1, "implied operation", NULL},
    {KEY_SPARED, COST_WORK, 0, "spared operation", NULL},
    {KEY_PATTERN_LOOKUP, COST_DISPATCH, 4, "pattern lookup", &megamorphic},
    {KEY_PATTERN_TEST, COST_DISPATCH, 0.3, "pattern shape test", &polymorphic},
    {KEY_SPARSE, COST_DISPATCH, 33, "sparse lookup", &sparse},
    {KEY_DEOPTIMIZATION, COST_DEOPTIMIZATION, 180000, "repeated deoptimization", &deoptimization},
};

bool reason_is_warm_up(const char *reason)
{
    return slice_starts_with(slice_of(reason), "Insufficient type feedback");
}
