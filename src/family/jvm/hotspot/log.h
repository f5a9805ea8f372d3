/* The wrappings of a HotSpot dump: a -XX:LogFile, and the timestamps of a CI log. */
#pragma once

#include "base/input.h"

#define FIRST_COUNTER "interpreter_invocation_count:"
#define DUMP_SEPARATOR "------------------------------------------------------------------------"
#define DUMP_LAST_LINE "Total MDO size:"

/* What a log's header says about its JVM. The slices are empty if it is silent, or is no log. */
struct jvm_log {
    struct slice name, release, info, arguments, command, class_path, java_home;
};

/* The slices keep their XML escapes. */
struct jvm_log jvm_log_read_header(struct slice text);

/* Appends `text` without those escapes. */
void jvm_log_put_text(struct buffer *out, struct slice text);

/* The rest of the last of the JVM's arguments that starts with `prefix`. False if none does. */
bool jvm_log_argument(const struct jvm_log *log, const char *prefix, struct slice *value);

/*
 * Whether the last -XX:+NAME or -XX:-NAME is the first of these; `otherwise` if neither is there.
 */
bool jvm_log_flag(const struct jvm_log *log, const char *name, bool otherwise);

/* These two rewrite the input in place, and keep its line numbers. */
void strip_line_prefixes(struct input *input);
void strip_log_markup(struct input *input);
