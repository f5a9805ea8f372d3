/* Profiles of Java virtual machines: HotSpot's dumps, JVMCI text, and Native Image's .iprof. */
#pragma once

#include "model/profile.h"

extern const struct family jvm_family;
#define FAMILY_JVM (&jvm_family)

/* A site's index is its bci, and its op the opcode as the class file has it, with the operand. */
enum { JVM_KIND_COUNT = 5 };
extern const struct site_kind jvm_kinds[JVM_KIND_COUNT];
#define SITE_BRANCH (&jvm_kinds[0]) /* also a goto, which is always taken */
#define SITE_SWITCH (&jvm_kinds[1]) /* the default arm is last */
#define SITE_TYPE (&jvm_kinds[2])   /* a virtual or interface call, or a type check */
#define SITE_CALL (&jvm_kinds[3])   /* a static, special or dynamic call: only a count */
#define SITE_TRAP (&jvm_kinds[4])   /* any other bytecode, once it has trapped or thrown */

/* Starts the labels of the first of the two switches that javac makes of one on strings. */
#define HASH_ARM_PREFIX "hash of "

bool site_is_goto(const struct site *site);
bool site_is_type_check(const struct site *site);

/* The names of the source formats. */
#define SOURCE_COMPILER_LOG "compiler-log"
#define SOURCE_HOTSPOT "hotspot"
#define SOURCE_IPROF "iprof"
#define SOURCE_JVMCI "jvmci"

/* Adds one of them, SOURCE_LIVE, or NULL for a file that people wrote, and what it records. */
MUST_CHECK struct error *jvm_state_source(struct arena *arena, struct producer *producer,
                                          const char *source, bool counts_check_types);

/* hotspot_input's loader, for a JVM whose classes are known. `profile` starts as {0}. */
struct hierarchy;
struct input;
MUST_CHECK struct error *hotspot_load(struct input *input, struct hierarchy *hierarchy,
                                      const struct warnings *warnings, struct profile *profile);

/* The parts of the family's row that other files of this folder hold. */
extern const struct baseline_syntax jvm_baseline_syntax;
extern const struct input_format compiler_log_input, hotspot_input, iprof_input, jvmci_input;
extern const struct line_finder class_line_finder;
extern const struct recorder jvm_recorder;
MUST_CHECK struct error *render_iprof(struct buffer *out, const struct profile *profile);
MUST_CHECK struct error *render_jvmci(struct buffer *out, const struct profile *profile);
MUST_CHECK struct error *jvm_assume_producer(struct profile *profile);
