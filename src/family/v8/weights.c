/* What each counted thing costs. docs/node.md has the measurement behind each row. */
#include "family/v8/family.h"

static const struct cost_advice megamorphic = {
    "morphism", "megamorphic access",
    "Make these objects with one constructor, which sets every property in one order; or give each "
    "kind its own copy of this code. For keys that vary, use a Map."};
static const struct cost_advice polymorphic = {
    "morphism", "polymorphic access",
    "Give these objects the same properties, in the same order, when they are made."};
static const struct cost_advice dictionary = {
    "morphism", "access to a dictionary",
    "Set a property to undefined instead of deleting it, and use a Map for keys that vary."};
static const struct cost_advice deoptimization = {
    "deoptimization", "deoptimization",
    "Keep the types here the same from the start: one shape, one kind of number, no reads past "
    "the end of an array."};

/* Pruning takes the first weight of dispatch as what is at stake at an access. */
const struct cost_weight v8_weights[V8_WEIGHT_COUNT] = {
    {KEY_OPERATIONS, COST_WORK, 1, "operation", NULL},
    {KEY_MEGAMORPHIC_LOAD, COST_DISPATCH, 4, "megamorphic load", &megamorphic},
    {KEY_MEGAMORPHIC_STORE, COST_DISPATCH, 4.1, "megamorphic store", &megamorphic},
    {KEY_DICTIONARY, COST_DISPATCH, 6.1, "dictionary lookup", &dictionary},
    {KEY_SHAPE_TEST, COST_DISPATCH, 0.3, "extra shape test", &polymorphic},
    {KEY_DEOPTIMIZATION, COST_DEOPTIMIZATION, 180000, "deoptimization", &deoptimization},
};

bool reason_is_warm_up(const char *reason)
{
    return slice_starts_with(slice_of(reason), "Insufficient type feedback");
}
