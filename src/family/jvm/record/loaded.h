/* The code that a JVM loaded, from the checksums in its class log. No class file is read. */
#pragma once

#include "family/jvm/classes/class_log.h"
#include "record/loaded.h"

/* Leaves out the JDK, and classes that are generated anew in each run. `log` may be NULL. */
MUST_CHECK struct error *jvm_add_loaded(const struct class_log *log, struct loaded_code *code);
