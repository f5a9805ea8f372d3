/* Loading the agent into each JVM of a command, and collecting what it wrote. */
#pragma once

#include "record/run.h"

MUST_CHECK struct error *jvm_prepare_sampling(struct run *run);
MUST_CHECK struct error *jvm_collect_samples(struct run *run, struct time_tally *tally);
