/* What a JVM itself prints, as for -XX:+PrintFlagsFinal. A recording sends that to the log. */
#pragma once

#include "base/input.h"

/* Prints the log's text without the dump, where the JVM would have. */
MUST_CHECK struct error *jvm_print_messages(const struct input *log);
