#include "family/jvm/classes/linker.h"

static const struct target no_target;

void linker_deinit(struct linker *linker)
{
    vector_release(&linker->supertypes);
    vector_release(&linker->subtypes);
    class_store_deinit(&linker->store);
    class_log_deinit(&linker->log);
}

void linker_visit(struct linker *linker, class_list *list, struct loaded_class *class,
                  uint64_t mark)
{
    if (!class || class->mark == mark)
        return;
    class->mark = mark;
    linker->out_of_memory |= !VECTOR_PUSH(list, class);
}

static void visit_direct_supertypes(struct linker *linker, const struct loaded_class *class,
                                    uint64_t mark)
{
    linker_visit(linker, &linker->supertypes, class->super, mark);
    FOR_EACH (interface, class->interfaces)
        linker_visit(linker, &linker->supertypes, *interface, mark);
}

/* Adds the supertypes of the classes in the list. */
static void close_supertypes(struct linker *linker, uint64_t mark)
{
    for (size_t i = 0; i < linker->supertypes.length; i++)
        visit_direct_supertypes(linker, linker->supertypes.items[i], mark);
}

const class_list *linker_supertypes(struct linker *linker, struct loaded_class *class)
{
    uint64_t mark = ++linker->last_mark;
    linker->supertypes.length = 0;
    linker_visit(linker, &linker->supertypes, class, mark);
    close_supertypes(linker, mark);
    return &linker->supertypes;
}

enum tristate linker_is_interface(struct linker *linker, struct loaded_class *class)
{
    if (class->is_implemented)
        return TRI_TRUE;
    if (class->first_subclass || class->depth > 1 || !class->source)
        return TRI_FALSE;
    const struct class_body *body = class_store_body(&linker->store, class);
    if (!body)
        return TRI_UNKNOWN;
    return body->access & ACCESS_INTERFACE ? TRI_TRUE : TRI_FALSE;
}

static bool is_virtual(const struct body_method *method)
{
    return method && !(method->access & (ACCESS_PRIVATE | ACCESS_STATIC));
}

/* Of the declarations that no subinterface overrides: the one default, or else an abstract one. */
static struct target find_in_interfaces(struct linker *linker, struct loaded_class *class,
                                        struct slice signature)
{
    CLEANUP(vector_release) VECTOR(struct target) candidates = {0};
    const class_list *supertypes = linker_supertypes(linker, class);
    FOR_EACH (type, *supertypes) {
        if ((*type)->lacks_supers)
            return no_target;
        if (!(*type)->is_implemented)
            continue;
        const struct class_body *body = class_store_body(&linker->store, *type);
        if (!body)
            return no_target;
        struct target candidate = {class_body_find(body, signature), *type};
        if (is_virtual(candidate.method))
            linker->out_of_memory |= !VECTOR_PUSH(&candidates, candidate);
    }
    uint64_t overridden = ++linker->last_mark;
    linker->supertypes.length = 0;
    FOR_EACH (candidate, candidates)
        visit_direct_supertypes(linker, candidate->holder, overridden);
    close_supertypes(linker, overridden);
    struct target best = no_target;
    FOR_EACH (candidate, candidates) {
        if (candidate->holder->mark == overridden)
            continue;
        if (!best.method || best.method->declared.is_abstract)
            best = *candidate;
        else if (!candidate->method->declared.is_abstract)
            return no_target;
    }
    return best;
}

struct target linker_resolve(struct linker *linker, struct loaded_class *class,
                             struct slice signature)
{
    for (struct loaded_class *holder = class; holder; holder = holder->super) {
        const struct class_body *body = class_store_body(&linker->store, holder);
        if (!body)
            return no_target;
        const struct body_method *method = class_body_find(body, signature);
        /* An interface has only the public methods of java.lang.Object. */
        if (method && (holder == class || method->access & ACCESS_PUBLIC ||
                       linker_is_interface(linker, class) != TRI_TRUE))
            return (struct target){method, holder};
    }
    return find_in_interfaces(linker, class, signature);
}

static struct slice package_of(const struct loaded_class *class)
{
    const char *dot = strrchr(class->name, '.');
    return (struct slice){class->name, dot ? dot : class->name};
}

static bool is_package_private(const struct body_method *method)
{
    return !(method->access & (ACCESS_PUBLIC | ACCESS_PROTECTED | ACCESS_PRIVATE));
}

struct target linker_select(struct linker *linker, struct target resolved,
                            struct loaded_class *receiver)
{
    if (!is_virtual(resolved.method))
        return resolved;
    struct target nearest = no_target, nearest_in_package = no_target;
    for (struct loaded_class *holder = receiver; holder; holder = holder->super) {
        const struct class_body *body = class_store_body(&linker->store, holder);
        if (!body)
            return no_target;
        struct target found = {class_body_find(body, resolved.method->signature), holder};
        if (!is_virtual(found.method))
            continue;
        if (!is_package_private(resolved.method))
            return found;
        if (!nearest.method)
            nearest = found;
        if (holder->loader != resolved.holder->loader ||
            !slice_same(package_of(holder), package_of(resolved.holder)))
            continue;
        /* An override that widens the access lets other packages override the method too. */
        if (!is_package_private(found.method))
            return nearest;
        if (!nearest_in_package.method)
            nearest_in_package = found;
        if (holder == resolved.holder)
            return nearest_in_package;
    }
    return find_in_interfaces(linker, receiver, resolved.method->signature);
}
