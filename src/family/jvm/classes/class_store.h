/* Finding the very class file that the JVM loaded, when it is first needed. */
#pragma once

#include "family/jvm/classes/class_body.h"
#include "family/jvm/classes/class_log.h"
#include "family/jvm/classes/runtime_image.h"

/* Starts as {0}. */
struct class_store {
    struct arena arena;
    struct slice mapping;
    struct runtime_image image;
    struct name_table class_paths; /* by folder or jar */
    struct name_table bodies;      /* by name and checksum, so that copies of a file share one */
    struct buffer scratch;
    bool out_of_memory;
};

/* If there is no image under `java_home`, which may be NULL, the JDK's classes are unreadable. */
MUST_CHECK struct error *class_store_init(struct class_store *store, const char *java_home);
void class_store_deinit(struct class_store *store);

/* NULL if the file is missing, damaged, or not the one that was loaded. */
const struct class_body *class_store_body(struct class_store *store, struct loaded_class *class);

/* Appends the folder or the outermost jar that a class's source names, if it names one. */
void put_source_path(struct buffer *path, const char *source);
