/* The classes in a JVM's class+load log, linked to their supertypes. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/name_table.h"
#include "base/slice.h"

struct loaded_class {
    const char *name;   /* interned, so that equal names are equal pointers */
    const char *source; /* as the log has it; NULL for a hidden class, which has no file */
    uint64_t loader;
    uint32_t checksum, depth; /* the CRC-32 of its class file; the number of its superclasses */
    bool has_checksum;
    bool is_trusted;     /* of the boot or the platform loader */
    bool is_implemented; /* some class lists it as an interface */
    bool is_initialised;
    bool lacks_supers; /* the log does not give all of its supertypes */

    /* A supertype comes earlier in the log, so these links have no cycles. */
    struct loaded_class *super, *first_subclass, *next_sibling;
    SPAN(struct loaded_class *) interfaces;
    struct subtype_link *first_implementor; /* the classes and interfaces that list it */
    struct loaded_class *namesake;          /* from another loader, or a lambda of the same host */

    /* For the log's users. */
    const struct class_body *body;
    bool was_sought;
    uint64_t mark;
};

struct subtype_link {
    struct loaded_class *class;
    struct subtype_link *next;
};

/* Starts as {0}. */
struct class_log {
    struct arena arena;
    struct name_table by_name, by_address, sources;
    bool lists_initialisations; /* it holds the class+init log too */
    bool lacks_entries;         /* some class has only its first line, and is not listed */
    bool has_gaps; /* an entry is damaged, so any class may have a subtype that is not listed */
};

/* Fails only if memory runs out. Keeps nothing of `text`. */
MUST_CHECK struct error *class_log_read(struct class_log *log, struct slice text);
void class_log_deinit(struct class_log *log);

/* The first of the namesakes, or NULL. "Host$$Lambda@target" gives all lambdas of the host. */
struct loaded_class *class_log_find(const struct class_log *log, struct slice name);
