/* Starting a command so that its tests really run, and run the code as it was compiled. */
#pragma once

#include "record/run.h"

#define JACOCO_IS_OFF "JaCoCo is off in this run, which neither measures nor checks coverage"

/* As `adapt_command` in struct recorder. */
MUST_CHECK struct error *jvm_adapt_command(struct run *run);

/* Adds to a recording's flags, so that a Gradle command's own JVMs run at their usual speed. */
MUST_CHECK struct error *jvm_spare_gradle(struct run *run, const char *folder,
                                          struct buffer *flags);

/* Whether one of a JVM's arguments loads JaCoCo, which adds probes to each class that it loads. */
bool jvm_argument_is_jacoco(struct slice argument);

/* As `explain_refusal` in struct recorder. */
const char *jvm_explain_refusal(struct run *run);
