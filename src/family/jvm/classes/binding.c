#include "family/jvm/classes/binding.h"

enum {
    FIRST_JDK_TO_BIND_INTERFACES = 13,
    FIRST_JDK_TO_COMPARE_SELECTIONS = 17,
    CLASS_VERSION_LESS_JDK = 44
};

static const struct target no_target;

/* The JDK's classes are compiled for that very JDK. One that cannot be read counts as new. */
static bool jdk_is_before(struct linker *linker, uint32_t jdk)
{
    struct loaded_class *object = class_log_find(&linker->log, slice_of("java.lang.Object"));
    const struct class_body *body = object ? class_store_body(&linker->store, object) : NULL;
    return body && body->major_version < jdk + CLASS_VERSION_LESS_JDK;
}

/* Visits `top` and its subclasses, parents first, without a stack. */
static struct loaded_class *next_below(const struct loaded_class *top, struct loaded_class *class)
{
    if (class->first_subclass)
        return class->first_subclass;
    while (class != top && !class->next_sibling)
        class = class->super;
    return class == top ? NULL : class->next_sibling;
}

static bool is_abstract(struct linker *linker, struct loaded_class *class)
{
    const struct class_body *body = class_store_body(&linker->store, class);
    return body && body->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE);
}

/*
 * The verifier loads classes that the program never uses, and C2 ignores those until they are
 * linked. A class from an archive has no checksum, and may have been initialised in advance.
 */
static bool is_unused(const struct class_log *log, const struct loaded_class *class)
{
    return log->lists_initialisations && class->has_checksum && !class->is_initialised;
}

/* The method that all classes that can have instances select, or `root` if there are none. */
static struct target common_selection(struct linker *linker, struct loaded_class *top,
                                      struct target resolved, struct target root)
{
    struct target common = no_target;
    for (struct loaded_class *class = top; class; class = next_below(top, class)) {
        if (is_unused(&linker->log, class) || is_abstract(linker, class))
            continue;
        struct target selected = linker_select(linker, resolved, class);
        if (!selected.method || (common.method && common.holder != selected.holder))
            return no_target;
        common = selected;
    }
    return common.method ? common : root;
}

/* The older rule: any concrete namesake below `top` stops it, even one that no call can reach. */
static struct target sole_declaration(struct linker *linker, struct loaded_class *top,
                                      struct target root)
{
    if (root.holder->is_implemented) /* a default method */
        return no_target;
    for (struct loaded_class *class = top; (class = next_below(top, class));) {
        const struct class_body *body = class_store_body(&linker->store, class);
        if (!body)
            return no_target;
        const struct body_method *method = class_body_find(body, root.method->signature);
        if (method && !(method->access & (ACCESS_ABSTRACT | ACCESS_STATIC | ACCESS_PRIVATE)))
            return no_target;
    }
    return root;
}

static struct target bind_below(struct linker *linker, struct loaded_class *top,
                                struct target resolved)
{
    struct target root = linker_select(linker, resolved, top);
    if (!root.method || root.method->declared.is_final)
        return root;
    struct target target = jdk_is_before(linker, FIRST_JDK_TO_COMPARE_SELECTIONS)
                               ? sole_declaration(linker, top, root)
                               : common_selection(linker, top, resolved, root);
    if (!target.method || target.method->declared.is_abstract)
        return no_target;
    /* C2 does not reason about what overrides a package-private method. */
    bool is_open = root.method->access & (ACCESS_PUBLIC | ACCESS_PROTECTED);
    return is_open || target.holder == root.holder ? target : no_target;
}

/*
 * C2 types a value of an abstract class as the concrete class that a line of only children ends in.
 */
static struct loaded_class *narrowed(struct linker *linker, struct loaded_class *top)
{
    struct loaded_class *class = top;
    for (; is_abstract(linker, class); class = class->first_subclass) {
        if (!class->first_subclass || class->first_subclass->next_sibling)
            return top;
    }
    return class;
}

struct target bind_by_subclasses(struct linker *linker, struct loaded_class *class,
                                 struct slice signature)
{
    struct target resolved = linker_resolve(linker, class, signature);
    if (!resolved.method || resolved.method->declared.is_final ||
        resolved.method->declared.is_static)
        return resolved;
    if (linker->log.has_gaps || linker_is_interface(linker, class) != TRI_FALSE)
        return no_target;
    return bind_below(linker, narrowed(linker, class), resolved);
}

static bool descends_from(const struct loaded_class *class, const struct loaded_class *ancestor)
{
    while (class->depth > ancestor->depth)
        class = class->super;
    return class == ancestor;
}

/* An abstract class counts. One that inherits the interface from its superclass does not. */
static struct loaded_class *sole_implementor(struct linker *linker, struct loaded_class *interface)
{
    class_list *subtypes = &linker->subtypes;
    struct loaded_class *highest = NULL;
    uint64_t mark = ++linker->last_mark;
    subtypes->length = 0;
    linker_visit(linker, subtypes, interface, mark);
    for (size_t i = 0; i < subtypes->length; i++) {
        for (struct subtype_link *link = subtypes->items[i]->first_implementor; link;
             link = link->next)
            linker_visit(linker, subtypes, link->class, mark);
    }
    FOR_EACH (type, *subtypes) {
        if (linker_is_interface(linker, *type) != TRI_TRUE &&
            (!highest || (*type)->depth < highest->depth))
            highest = *type;
    }
    FOR_EACH (type, *subtypes) {
        if (highest && linker_is_interface(linker, *type) != TRI_TRUE &&
            !descends_from(*type, highest))
            return NULL;
    }
    return highest;
}

struct target bind_by_implementor(struct linker *linker, struct loaded_class *interface,
                                  struct slice signature)
{
    if (linker->log.has_gaps || !interface->is_implemented ||
        jdk_is_before(linker, FIRST_JDK_TO_BIND_INTERFACES))
        return no_target;
    struct loaded_class *implementor = sole_implementor(linker, interface);
    if (!implementor)
        return no_target;
    struct target target =
        bind_below(linker, implementor, linker_resolve(linker, interface, signature));
    /* C2 guards the call with a check for the holder, which proves nothing if that is Object. */
    return target.method && target.holder->super ? target : no_target;
}
