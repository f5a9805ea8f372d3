/* The keys of a JVM profile's sections. profdump-formats(5) describes them for users. */
#pragma once

#include "model/cost.h"

/*
 * SECTION_COST, for the whole method. Loads and stores of locals, constants, jumps and inlined
 * calls leave no machine code. C2 hoists and shares reads of fields and of arrays' lengths, and the
 * rest overlap with other work. So all these count only where the method is interpreted.
 */
#define KEY_BYTECODES "bytecodes"     /* executed in compiled code */
#define KEY_INTERPRETED "interpreted" /* executed in a method that is never compiled */
#define KEY_NATIVE "native"           /* calls of native methods and intrinsics */

/* SECTION_COST, at the bci. */
#define KEY_VTABLE "vtable"       /* virtual calls through a table */
#define KEY_ITABLE "itable"       /* interface calls through a table */
#define KEY_GUARD "guard"         /* calls that have to choose between two inlined receivers */
#define KEY_SCAN "scan"           /* type checks that search a class's list of supertypes */
#define KEY_TOO_BIG "too_big"     /* hot calls that are not inlined; the entry names the callee */
#define KEY_OBJECT "object"       /* objects allocated, capturing lambdas included */
#define KEY_ARRAY "array"         /* arrays allocated */
#define KEY_CLEARED "cleared"     /* bytes of new arrays of constant length, past 64 elements */
#define KEY_COPIED "copied"       /* the same for System.arraycopy */
#define KEY_THROW "throw"         /* executions of athrow, unless C2 makes it a jump */
#define KEY_CATCH "catch"         /* entries into a handler, other than by such a jump */
#define KEY_TRACE "trace"         /* stack traces filled in */
#define KEY_IMPLICIT "implicit"   /* exceptions that the VM throws itself, such as on null */
#define KEY_TRAP "trap"           /* deoptimizations */
#define KEY_RECURSIVE "recursive" /* calls that are not inlined because they close a cycle */
#define KEY_TOO_DEEP "too_deep"   /* calls that are not inlined because too many others were */
#define KEY_MONITOR "monitor"     /* entries into a synchronized block, or method at WHOLE */
#define KEY_ATOMIC "atomic"       /* atomic updates, such as a compare-and-set */
#define KEY_VOLATILE "volatile"   /* volatile stores and full fences */

/* SECTION_COST, at the bci, and without a weight: objects that C2 is predicted to remove. */
#define KEY_LOCAL "local"

enum { JVM_FIRST_WEIGHTS = 17, JVM_WEIGHT_COUNT = 22 };
extern const struct cost_weight jvm_weights[JVM_WEIGHT_COUNT];

/*
 * SECTION_DISPATCH: the calls at a bci, by what C2 is predicted to do. A virtual call without an
 * entry had at most one receiver type in each JVM, and is bound or guarded.
 */
#define KEY_BOUND "bound" /* by the class hierarchy, whatever the receivers */
#define KEY_ONE "one"     /* one receiver, behind a test */
#define KEY_TWO "two"     /* two receivers, behind tests */
#define KEY_MAJOR "major" /* the major receiver behind a test, and a table for the rest */
#define KEY_TABLE "table"

/* SECTION_ARRIVAL: at a call with more types than C2 has rows, the types that took them. */
#define KEY_ROW "row"

/*
 * SECTION_DECISIONS: what C2's log says of a bci. The count is the executions that the decision
 * holds for, or the traps that were taken. The name is C2's reason, where it gives one. KEY_TABLE
 * and KEY_TRAP are used here too.
 */
#define KEY_INLINED "inlined"
#define KEY_INTRINSIC "intrinsic"
#define KEY_CALLED "called"   /* a direct call that was not inlined */
#define KEY_REMOVED "removed" /* an allocation that escape analysis removed */
#define KEY_KEPT "kept"       /* an allocation that stayed */
