/* Globs over the paths of files, where a slash counts, unlike in those over methods. */
#pragma once

#include <stdbool.h>

/* The first step of the path that has a star, with all that follows. NULL if it has none. */
const char *path_glob_start(const char *path);

/*
 * Whether the glob matches the path, or a folder above it. A step of two stars stands for any
 * number of folders. No glob reaches into node_modules, whose tests are not the project's.
 */
bool path_glob_matches(const char *glob, const char *path);
