/* What a class file says of its source: the file's name, and the lines of each method. */
#pragma once

#include "family/jvm/classes/class_reader.h"
#include "source/locate.h"

/* Lines past the end of the file, which stand for code that the compiler inlined at `line`. */
struct inlined_lines {
    uint64_t first, count;
    uint32_t line;
};

/* Starts as {0}. */
struct class_source {
    struct class_reader reader; /* at the first method */
    struct slice file_name;     /* empty if it was compiled without */
    struct cursor bootstrap_methods;
    VECTOR(struct inlined_lines) inlined;
    VECTOR(struct line_start) starts; /* of the method that was read last */
};

MUST_CHECK struct error *class_source_init(struct class_source *source, struct slice bytes);
void class_source_deinit(struct class_source *source);

/* Gives the method's code, which is empty if it has none, and fills source->starts. */
MUST_CHECK struct error *class_source_read_method(struct class_source *source,
                                                  const struct class_member *method,
                                                  struct slice *code);

/* The source file, in the folder of the class's package. Its path stays NULL if it is unknown. */
MUST_CHECK struct error *class_source_name(const struct class_source *source, struct arena *arena,
                                           struct source_name *name);
