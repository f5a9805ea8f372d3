/* What each counted thing costs. docs/cost.md has the measurement behind each row. */
#include "family/jvm/cost/keys.h"

static const struct cost_advice table_call = {
    "morphism", "call through a table",
    "Give the hot type a call site of its own, test for it first, or fold the implementations into "
    "one class. If the types arrive in phases, C2 may inline the first: profrecord --compiler "
    "tells.",
    NULL};
static const struct cost_advice slow_check = {
    "morphism", "type check that searches the supertypes",
    "Test against a class, or against only one interface.", NULL};
static const struct cost_advice too_large_to_inline = {
    "inlining", "method too large to inline",
    "Move its rare paths into a method of their own, until it has at most 325 bytes of bytecode.",
    NULL};
static const struct cost_advice too_large_to_compile = {
    "inlining", "method too large to compile",
    "Split it: a method of more than 8,000 bytes of bytecode is always interpreted.", NULL};
static const struct cost_advice allocation = {
    "allocation", "allocation",
    "Reuse the object, keep it inside one method, or avoid boxing and varargs.", NULL};
static const struct cost_advice exception = {
    "exception", "exception",
    "Test the condition instead of catching the exception, or throw one without a stack trace.",
    NULL};
static const struct cost_advice trap = {
    "deoptimization", "repeated deoptimization",
    "Let the rare paths run during warm-up, or move them into a method of their own.", NULL};
static const struct cost_advice recursion = {
    "inlining", "recursive call", "Use a loop: C2 inlines a method into itself only once.", NULL};
static const struct cost_advice depth = {
    "inlining", "call too deep to inline",
    "Remove some of the layers above it: C2 inlines only 16 levels of calls, and JDK 11 only 10.",
    NULL};
static const struct cost_advice lock = {"locking", "lock",
                                        "Take the lock once, outside the loop, or use a class "
                                        "without one where a single thread has the "
                                        "object.",
                                        NULL};
static const struct cost_advice fence = {"locking", "atomic or volatile update",
                                         "Work in a local variable, and publish the result once.",
                                         NULL};

const struct cost_weight jvm_weights[JVM_WEIGHT_COUNT] = {
    {KEY_BYTECODES, COST_WORK, 0.15, "bytecode", NULL},
    {KEY_INTERPRETED, COST_WORK, 1.5, "interpreted bytecode", &too_large_to_compile},
    {KEY_NATIVE, COST_WORK, 3, "native or intrinsic call", NULL},
    {KEY_COPIED, COST_WORK, 0.015, "copied byte", NULL},
    {KEY_VTABLE, COST_DISPATCH, 6, "virtual table call", &table_call},
    {KEY_ITABLE, COST_DISPATCH, 9, "interface table call", &table_call},
    {KEY_GUARD, COST_DISPATCH, 1, "two-receiver choice", NULL},
    {KEY_SCAN, COST_DISPATCH, 19, "slow type check", &slow_check},
    {KEY_TOO_BIG, COST_INLINING, 3, "non-inlined call", &too_large_to_inline},
    {KEY_OBJECT, COST_ALLOCATION, 2, "object", &allocation},
    {KEY_ARRAY, COST_ALLOCATION, 6, "array", &allocation},
    {KEY_CLEARED, COST_ALLOCATION, 0.06, "array byte", NULL},
    {KEY_THROW, COST_EXCEPTIONS, 60, "throw", &exception},
    {KEY_CATCH, COST_EXCEPTIONS, 30, "caught exception", &exception},
    {KEY_TRACE, COST_EXCEPTIONS, 900, "stack trace", &exception},
    {KEY_IMPLICIT, COST_EXCEPTIONS, 15, "implicit exception", &exception},
    {KEY_TRAP, COST_DEOPTIMIZATION, 5700, "trap", &trap},
    {KEY_RECURSIVE, COST_INLINING, 3, "recursive call", &recursion},
    {KEY_MONITOR, COST_LOCKING, 5, "lock", &lock},
    {KEY_ATOMIC, COST_LOCKING, 2, "atomic update", &fence},
    {KEY_VOLATILE, COST_LOCKING, 1, "volatile store", &fence},
    {KEY_TOO_DEEP, COST_INLINING, 3, "deeply nested call", &depth},
};
