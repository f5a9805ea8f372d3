/* Where a project keeps its tests and benchmarks, by the usual names. */
#pragma once

#include "model/profile.h"

#define MANIFEST "package.json"

enum layout { LAYOUT_NODE, LAYOUT_JVM };

/* Paths from the working folder, in order. */
struct project_files {
    name_list tests;     /* folders, files and globs, as `workload` takes them */
    name_list manifests; /* of node's packages */
};

MUST_CHECK struct error *project_list_files(enum layout layout, struct arena *arena,
                                            struct project_files *files);

/* Globs for the functions that the profile has from those paths. Only node's names have a path. */
MUST_CHECK struct error *globs_for_scripts_in(name_list paths, const struct profile *profile,
                                              struct arena *arena, name_list *globs);
