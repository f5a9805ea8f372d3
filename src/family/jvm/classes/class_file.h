/* Finding a profiled method in a class file. */
#pragma once

#include "source/locate.h"

/*
 * An error if the file is damaged, has no lines, or has other code than was profiled.
 * `is_optimised` if the sites are an optimiser's, as in an .iprof, so that only their place can be
 * checked.
 */
MUST_CHECK struct error *class_file_map(struct slice bytes, const struct profiling_info *info,
                                        bool is_optimised, struct arena *arena,
                                        struct method_lines *lines);
