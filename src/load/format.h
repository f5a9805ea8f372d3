/* What a loader provides. A new format is one of these, and a row in the table in load.c. */
#pragma once

#include "base/input.h"
#include "model/profile.h"

struct input_format {
    /* Called in the table's order on text that is not empty, until one says yes. */
    bool (*recognises)(struct slice text);

    /*
     * Fills `profile`, whose header starts as one JVM run, and passes each record through
     * validate_info(). Nothing in the profile may point into `input`.
     */
    struct error *(*load)(struct input *input, const struct warnings *warnings,
                          struct profile *profile);
};

extern const struct input_format profb_input, dpl_input, hotspot_input, baseline_input, jvmci_input,
    json_input, iprof_input, yaml_input;

/* Other tools' profiles. Loading one fails with what it is and what to use instead. */
extern const struct input_format foreign_binary_input, foreign_text_input;
