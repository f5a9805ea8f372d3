/* Reading the file that the agent wrote for one JVM; see format.h. */
#pragma once

#include "family/jvm/hotspot/log.h"
#include "model/selection.h"
#include "model/time_spent.h"

/* Only the command and the class path, which are empty if the file is damaged. */
struct jvm_log jvm_samples_header(struct slice bytes);

/* Adds nothing from a file that is damaged or has no end. */
MUST_CHECK struct error *jvm_samples_read(struct slice bytes, const struct selection *selection,
                                          struct time_tally *tally);
