/* Which method a call reaches, by the JVM's rules (JVM specification, 5.4.3 to 5.4.6). */
#pragma once

#include "family/jvm/classes/class_store.h"

typedef VECTOR(struct loaded_class *) class_list;

/* Starts as {0}; then fill the log and the store. */
struct linker {
    struct class_log log;
    struct class_store store;
    class_list supertypes, subtypes; /* scratch */
    uint64_t last_mark;
    bool out_of_memory;
};

/* `method` is NULL if there is none, or if that cannot be known. */
struct target {
    const struct body_method *method;
    struct loaded_class *holder;
};

void linker_deinit(struct linker *linker);

/* The class and all its supertypes, each once. Valid until the next call of a linker_ function. */
const class_list *linker_supertypes(struct linker *linker, struct loaded_class *class);

/* The method that a call that names this class refers to. */
struct target linker_resolve(struct linker *linker, struct loaded_class *class,
                             struct slice signature);

/* The method that a virtual call of `resolved` runs on that receiver. */
struct target linker_select(struct linker *linker, struct target resolved,
                            struct loaded_class *receiver);

enum tristate linker_is_interface(struct linker *linker, struct loaded_class *class);

/* Appends the class unless it has this mark, and marks it. */
void linker_visit(struct linker *linker, class_list *list, struct loaded_class *class,
                  uint64_t mark);
