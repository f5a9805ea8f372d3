/* What a loader provides. A new format is one of these, and a row in its family's `inputs`. */
#pragma once

#include "base/input.h"
#include "model/profile.h"

/*
 * Formats are tried in this order, since a file of an earlier kind may quote one of a later kind.
 */
enum format_mark {
    MARK_MAGIC,       /* a magic number */
    MARK_AMID_OUTPUT, /* lines that a VM prints among the program's own output */
    MARK_KEYS,        /* a baseline's titles, or quoted keys */
    MARK_LINES,       /* plain lines of text */
    MARK_NONE,        /* any text that is left */
};

struct input_format {
    enum format_mark mark;
    /* Called on text that is not empty, until one says yes. */
    bool (*recognises)(struct slice text);

    /*
     * Fills `profile`, whose header starts as one run of the format's family, and passes each
     * record through validate_info(). Nothing in the profile may point into `input`.
     */
    struct error *(*load)(struct input *input, const struct warnings *warnings,
                          struct profile *profile);
};

/* The stored formats, which hold any family. */
extern const struct input_format profb_input, baseline_input, json_input, yaml_input;

/* Other tools' profiles. Loading one fails with what it is and what to use instead. */
extern const struct input_format foreign_binary_input, foreign_text_input;
