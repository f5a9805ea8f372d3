/* How a project is usually set up, built and tested, by the files in the working folder. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct project_steps {
    name_list install, build, workload; /* each may be empty */
};

/* `command` is what will be recorded. */
MUST_CHECK struct error *project_find_steps(name_list command, struct arena *arena,
                                            struct project_steps *steps);
