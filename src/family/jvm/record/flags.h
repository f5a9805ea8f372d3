/* The flags that make a JVM write what a recording needs. */
#pragma once

#include "base/buffer.h"

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"

enum run_kind {
    RUN_REPEATABLE, /* dumps the profile of level 3 code */
    RUN_TIERED,     /* dumps the profile of the real JIT */
    RUN_COMPILER,   /* logs what the real JIT decides */
};

/* Not in the folder's name: a JVM expands "%p" in a path, and -Xlog cannot quote a '"'. */
#define AWKWARD_IN_FLAGS "%\""

/* Flags that the user's own may override, and so come before them. Each ends with a blank. */
void put_default_flags(struct buffer *out, enum run_kind kind);

/* As JAVA_TOOL_OPTIONS takes them. A JVM then writes FOLDER/pidID.log and FOLDER/classes-ID. */
void put_run_flags(struct buffer *out, enum run_kind kind, const char *folder);
