/* Giving each name that a file's records use its number in the file's sorted strings. */
#pragma once

#include "base/name_table.h"
#include "packed/record_writer.h"

struct numbering {
    /*
     * From string_list_read(); may be empty. A merge's names point into it, and so need neither
     * hashing nor sorting.
     */
    name_list table;
    uint32_t *numbers; /* by place in `table` */
    struct name_table others;
};

void numbering_deinit(struct numbering *numbering);

/* Takes note of the names in a run of records. `numbering` starts as {0}, but for its table. */
MUST_CHECK struct error *numbering_note(struct numbering *numbering,
                                        const struct record_writer *records);

/* Numbers all names noted, and appends the section that lists them. */
MUST_CHECK struct error *numbering_finish(struct numbering *numbering, struct buffer *strings);

/* Appends the number of each name in the records. */
void numbering_put_names(const struct numbering *numbering, const struct record_writer *records,
                         struct buffer *out);
