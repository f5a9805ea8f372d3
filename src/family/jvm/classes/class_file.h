/* What a class file says of source lines (JVM specification, chapter 4). */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "model/profiling_info.h"

struct class_lines {
    bool matches;             /* the class has the method, with the code that was profiled */
    struct slice source_file; /* in `bytes`; empty if it was compiled without */
    uint32_t line;            /* 0 if it was compiled without */
};

/* The line of `bci` in the method, or of its first bytecode. An error if the file is damaged.
 * `is_optimised` if the sites are an optimiser's, as in an .iprof, so that only their place can be
 * checked. */
MUST_CHECK struct error *class_file_find_line(struct slice bytes, const struct profiling_info *info,
                                              int32_t bci, bool is_optimised,
                                              struct class_lines *result);
