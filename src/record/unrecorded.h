/* Noticing a VM that the command starts without the variable that records it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct run;
struct recorder;

/* Looks at our descendants once, and reports each such VM. */
void watch_for_unrecorded(struct run *run);

/* Whether its parent is a VM of any family, recorded or not. */
bool is_child_of_vm(pid_t id);

/* Gives the run its gap, and warns once for each family. `id` is 0 if the process is not known. */
void report_unrecorded(struct run *run, const struct recorder *recorder, pid_t id);
