/* Finding class files in folders and jars. */
#pragma once

#include "base/arena.h"
#include "base/input.h"
#include "base/memory.h"

struct class_path_entry {
    const char *path;
    bool is_folder, is_opened;
    struct zip *jar; /* NULL if it could not be opened */
};

/* Set `warnings`, and zero the rest. */
struct class_path {
    const struct warnings *warnings;
    struct arena arena;
    VECTOR(struct class_path_entry) entries;
};

void class_path_deinit(struct class_path *class_path);

/* A folder, a jar, or a folder and a star for all its jars. One that is missing is skipped. */
MUST_CHECK struct error *class_path_add(struct class_path *class_path, const char *path,
                                        bool warn_if_missing);

/* Reads the first `file` ("pkg/A.class") there is. If there is none, input->name stays NULL. */
MUST_CHECK struct error *class_path_read(struct class_path *class_path, const char *file,
                                         struct input *input);
