/* The code that a node loaded, from the sources in V8's log. */
#pragma once

#include "family/v8/log/log.h"
#include "record/loaded.h"

/* Leaves out node's own scripts, the recorder's, and what eval() compiles. */
MUST_CHECK struct error *v8_add_loaded(const struct v8_log *log, struct loaded_code *code);

/* JSON modules and addons, from the preload script's list of paths. Each ends with a NUL. */
MUST_CHECK struct error *v8_add_listed_modules(const char *list, struct loaded_code *code);
