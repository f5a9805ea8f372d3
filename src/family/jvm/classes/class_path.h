/* Finding class files in folders and jars, and in the jars that those name or hold. */
#pragma once

#include "base/memory.h"
#include "base/name_table.h"
#include "family/jvm/classes/jar.h"

struct class_path_entry {
    const char *path;
    bool is_folder, is_opened;
    bool is_indirect;  /* a jar led to it */
    struct jar jar;    /* has no files if it could not be opened */
    const char *root;  /* where its packages start: "" or "BOOT-INF/classes/" */
    uint64_t releases; /* a bit for each folder under META-INF/versions */

    const struct class_path_entry *outer; /* the jar that holds this one, as `inner_file` */
    const char *inner_file;
};

/* Set `warnings`, and zero the rest. */
struct class_path {
    const struct warnings *warnings;
    unsigned release; /* the JVM's, which ignores classes for later ones; 0 if unknown */
    struct arena arena;
    VECTOR(struct class_path_entry *) entries;
    struct name_table paths;
};

void class_path_deinit(struct class_path *class_path);

/*
 * A folder or a jar; or a folder with a star for all its jars, or with a star and a slash for all
 * its folders. One that is missing is skipped.
 */
MUST_CHECK struct error *class_path_add(struct class_path *class_path, const char *path,
                                        bool warn_if_missing);

/* Starts as {0}. After a find, it says where that was. */
struct class_search {
    size_t entry;
    unsigned release; /* of a multi-release jar, or 0 */
    bool has_begun;
};

/*
 * Reads the next copy of the class ("pkg.A"). The order of the JVM's class path is not stored, so
 * the caller tells which copy ran. If there is no further one, input->name stays NULL.
 */
MUST_CHECK struct error *class_path_next(struct class_path *class_path, struct slice class_name,
                                         struct class_search *search, struct input *input);

typedef struct error *class_visitor(void *context, struct slice bytes);

/* Visits the class files of one entry. Those that cannot be read are passed over. */
MUST_CHECK struct error *class_path_visit(struct class_path *class_path, size_t entry,
                                          class_visitor *visit, void *context);
