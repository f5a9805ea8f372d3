/*
 * The classes that one JVM loaded, with their methods. Classes are named as name.h spells them, and
 * a signature is a method's name without its class: "cost(int)int". A query about a class that is
 * not known gives NULL or TRI_UNKNOWN, as does any query of a NULL hierarchy.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "model/site.h"

struct hierarchy;

/* An invokedynamic, which a dump of JDK 21 misprints. */
struct dynamic_call {
    int32_t bci;
    const char *signature;
};

/* What a class file says of a method. It lives as long as the hierarchy. */
struct declared_method {
    const char *name;      /* as its record is named: "pkg.Shop.cost(int)int" */
    const char *set_field; /* if it only stores its argument there, or else NULL */
    uint32_t code_size;
    bool is_abstract, is_native, is_static, is_synchronized;
    bool is_final;                  /* final or private, or in a final class */
    bool is_getter;                 /* it only returns a field of its receiver */
    bool is_intrinsic;              /* marked as a candidate, so that C2 may replace its body */
    bool force_inline, dont_inline; /* the JDK's own annotations, which count only in the JDK */
    SPAN(struct dynamic_call) dynamic_calls;
};

/* The JVM's option that writes the list of its classes is this, the file's name, and this. */
#define CLASS_LOG_OPTION "-Xlog:class+load=debug,class+init=info:file="
#define CLASS_LOG_SUFFIX ":none:filecount=0"

/*
 * Reads that list. Class files are read when they are first needed, from where the list says, or
 * from the runtime image under `java_home`.
 */
MUST_CHECK struct error *hierarchy_create(const char *class_log, const char *java_home,
                                          struct hierarchy **result);

/* For CLEANUP; the pointer may be NULL. */
void hierarchy_destroy(struct hierarchy **hierarchy);

/* NULL for a NULL hierarchy. */
const struct class_log *hierarchy_log(const struct hierarchy *hierarchy);

/* Queries cannot fail. This gives the error, if memory ran out during one. */
MUST_CHECK struct error *hierarchy_status(const struct hierarchy *hierarchy);

/*
 * The method that a call reaches on a receiver of exactly that class, or that a static call does.
 */
const struct declared_method *hierarchy_resolve(struct hierarchy *hierarchy,
                                                struct slice class_name, struct slice signature);

/*
 * The same for a virtual call that names `named_class`. The two differ if the method there is
 * private or package-private, since a namesake in the receiver's class may then not override it.
 */
const struct declared_method *hierarchy_select(struct hierarchy *hierarchy,
                                               struct slice named_class, struct slice receiver,
                                               struct slice signature);

/*
 * The one method that the call can reach on any loaded class that is, or descends from,
 * `class_name`. NULL if there are several, or if a class that may override it cannot be read.
 */
const struct declared_method *hierarchy_unique_target(struct hierarchy *hierarchy,
                                                      struct slice class_name,
                                                      struct slice signature);

/* The same for an interface, by the stricter rule that C2 has for those: one implementor. */
const struct declared_method *hierarchy_implementor_target(struct hierarchy *hierarchy,
                                                           struct slice interface_name,
                                                           struct slice signature);

enum tristate hierarchy_is_interface(struct hierarchy *hierarchy, struct slice class_name);

/* Whether the field that the class declares or inherits under that name is volatile. */
enum tristate hierarchy_is_volatile(struct hierarchy *hierarchy, struct slice class_name,
                                    struct slice field);

/* Either may be an array type. */
enum tristate hierarchy_is_subtype(struct hierarchy *hierarchy, struct slice class_name,
                                   struct slice super_name);

/* Whether a check against the type searches a list: an interface, or a class that is too deep. */
enum tristate hierarchy_is_secondary_super(struct hierarchy *hierarchy, struct slice class_name);

/*
 * The enum constant that a switch knows by `number`. The class is the enum and `map` is "", or it
 * is the one that a compiler made to hold the array `map`, from ordinals to such numbers.
 */
const char *hierarchy_enum_constant(struct hierarchy *hierarchy, struct slice class_name,
                                    const char *map, int32_t number);
