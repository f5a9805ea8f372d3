/* What a JVM's log says about it: whose JVM it was, and why it left no profile. */
#pragma once

#include "family/jvm/hotspot/log.h"

/* Of the JVMs that a command starts, those of the highest role are the ones that the user means. */
enum jvm_role {
    ROLE_NONE,       /* it ran no program, as with "java -version" */
    ROLE_BUILD_TOOL, /* Maven, Gradle, javac */
    ROLE_PROGRAM,
    ROLE_WORKER, /* forked by a test runner or by JMH, to run the user's code */
};

/* Among its arguments, it tells this kind of Gradle's workers from those that compile. */
#define GRADLE_TEST_WORKER "Gradle Test Executor"

enum jvm_role jvm_role(const struct jvm_log *log);

static inline bool jvm_role_is_kept(enum jvm_role role, enum jvm_role highest,
                                    bool keeps_build_tools)
{
    return role == highest || (keeps_build_tools && role != ROLE_NONE);
}

/* The main class or jar. */
struct slice jvm_program(const struct jvm_log *log);

/* Why the log can hold no whole dump, or NULL. */
const char *jvm_fault(struct slice text, const struct jvm_log *log, bool is_running);

/* Why the log can hold none of C2's decisions, or NULL. */
const char *jvm_compiler_fault(struct slice text, const struct jvm_log *log, bool is_running);
