/*
 * Where classes are instantiated. That is often in cold code, such as an initialiser, which no
 * profile has. So it is read from the class files.
 */
#pragma once

#include "source/locate.h"

/* Set `arena`, and zero the rest. */
struct creation_index {
    struct arena *arena;
    struct name_table by_type;
};

void creation_index_deinit(struct creation_index *index);

/* Notes each `new`, constructor reference, lambda and use of a singleton. An error if the file is
 * damaged. */
MUST_CHECK struct error *creation_index_add(struct creation_index *index, struct slice class_file);

/* Adds the places that make the type, in the order in which they were noted. */
MUST_CHECK struct error *creation_index_find(const struct creation_index *index, struct slice type,
                                             creation_list *creations);
