/* What each counted thing costs. docs/cost.md has the measurement behind each row. */
#include "family/jvm/cost/keys.h"

const struct cost_weight jvm_weights[JVM_WEIGHT_COUNT] = {
    {KEY_BYTECODES, COST_WORK, 0.15, "bytecode"},
    {KEY_INTERPRETED, COST_WORK, 1.5, "interpreted bytecode"},
    {KEY_NATIVE, COST_WORK, 3, "native or intrinsic call"},
    {KEY_COPIED, COST_WORK, 0.015, "copied byte"},
    {KEY_VTABLE, COST_DISPATCH, 6, "virtual table call"},
    {KEY_ITABLE, COST_DISPATCH, 9, "interface table call"},
    {KEY_GUARD, COST_DISPATCH, 1, "two-receiver choice"},
    {KEY_SCAN, COST_DISPATCH, 19, "slow type check"},
    {KEY_TOO_BIG, COST_INLINING, 3, "non-inlined call"},
    {KEY_OBJECT, COST_ALLOCATION, 2, "object"},
    {KEY_ARRAY, COST_ALLOCATION, 6, "array"},
    {KEY_CLEARED, COST_ALLOCATION, 0.06, "array byte"},
    {KEY_THROW, COST_EXCEPTIONS, 60, "throw"},
    {KEY_CATCH, COST_EXCEPTIONS, 30, "caught exception"},
    {KEY_TRACE, COST_EXCEPTIONS, 900, "stack trace"},
    {KEY_IMPLICIT, COST_EXCEPTIONS, 15, "implicit exception"},
    {KEY_TRAP, COST_DEOPTIMIZATION, 5700, "trap"},
};
