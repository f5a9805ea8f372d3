/* The settings that steer C2, HotSpot's optimising compiler, on one JVM. */
#pragma once

#include "base/slice.h"
#include "model/producer.h"

struct c2_options {
    uint32_t jdk, update;                       /* 21 and 10 for 21.0.10 */
    uint32_t hot_inline_size, cold_inline_size; /* the largest callee, in bytes of bytecode */
    uint32_t type_rows;                         /* receiver types that production keeps at a call */
    uint32_t major_percent, inline_level;
    /* Each of these is 0 or 1. */
    uint32_t inlines, uses_types, uses_two_types, skips_huge_methods, is_tiered;
    uint32_t analyses_escapes, removes_objects, removes_locks;
    uint32_t hashes_supertypes; /* a check against an interface needs no search */
    uint32_t omits_traces;      /* a hot exception that the VM throws itself is a ready-made one */

    name_list flags; /* the user's, for their -XX:CompileCommand entries */
};

/* A method with more bytes than this is never compiled. Only a debug JVM can change it. */
enum { HUGE_METHOD_LIMIT = 8000 };

/* Whether the JVM's argument is one that c2_options_of() heeds. */
bool c2_heeds_flag(struct slice flag);

/* The name of such a flag: "Inline" of "-XX:-Inline". Two of one name override each other. */
struct slice c2_flag_name(struct slice flag);

/* The defaults of the producer's VM and architecture, changed by its flags. Borrows from it. */
struct c2_options c2_options_of(const struct producer *producer);

/* Whether a -XX:CompileCommand=`command` names the method. */
bool c2_is_told_to(const struct c2_options *options, const char *command, const char *method);
