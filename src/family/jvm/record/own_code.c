#include "family/jvm/record/own_code.h"

#include "family/jvm/classes/lines.h"
#include "family/jvm/name.h"

/* The nearer a class is, the likelier it is the program's. */
enum distance { IN_FOLDER, IN_NAMED_JAR, FAR };

struct class
{
    struct slice name;
    enum distance distance;
};

typedef VECTOR(struct class) class_list;

static struct error *find_distance(struct class_path *class_path, struct class *class)
{
    CLEANUP(input_deinit) struct input file = {0};
    struct class_search search = {0};
    struct error *error = class_path_next(class_path, class->name, &search, &file);
    if (error_is_no_memory(error))
        return error;
    error_destroy(error);
    const struct class_path_entry *entry =
        file.name ? class_path->entries.items[search.entry] : NULL;
    class->distance = !entry               ? FAR
                      : entry->is_folder   ? IN_FOLDER
                      : entry->is_indirect ? FAR
                                           : IN_NAMED_JAR;
    return NULL;
}

/* The records are sorted, so those of one class stand together. */
static struct error *list_classes(const struct profile *profile, class_list *classes)
{
    CLEANUP(class_path_deinit) struct class_path class_path = {0};
    TRY(class_path_of_profile(profile, &(struct search_paths){.insists = true}, &class_path));
    FOR_EACH (info, profile->methods) {
        struct class class = {.distance = FAR};
        if (!jvm_class_of(info->name, &class.name) ||
            (classes->length && slice_same(classes->items[classes->length - 1].name, class.name)))
            continue;
        TRY(jvm_name_is_platform(info->name) ? NULL : find_distance(&class_path, &class));
        TRY_ALLOCATE(VECTOR_PUSH(classes, class));
    }
    return NULL;
}

static bool has_only(const class_list *classes, struct slice prefix, enum distance own)
{
    FOR_EACH (class, *classes) {
        if (class->distance != own && slice_length(class->name) >= slice_length(prefix) &&
            !memcmp(class->name.start, prefix.start, slice_length(prefix)))
            return false;
    }
    return true;
}

/*
 * The widest package that has nothing else in it, so that packages which are cold today are
 * included too. "com." alone says too little.
 */
static const char *glob_for(struct arena *arena, const class_list *classes,
                            const struct class *class)
{
    struct slice rest = class->name, part, prefix = {rest.start, rest.start};
    for (int depth = 1; take_until(&rest, ".", &part); depth++) {
        prefix.end = rest.start;
        if (depth >= 2 && has_only(classes, prefix, class->distance))
            break;
    }
    if (slice_is_empty(prefix) && *rest.start >= 'A' && *rest.start <= 'Z')
        return "[A-Z]*"; /* classes without a package; a package starts with a small letter */
    if (slice_is_empty(prefix))
        prefix = class->name;
    return arena_format(arena, "%.*s*", (int)slice_length(prefix), prefix.start);
}

struct error *jvm_find_own_code(const struct profile *profile, struct arena *arena,
                                name_list *globs)
{
    CLEANUP(vector_release) class_list classes = {0};
    CLEANUP(vector_release) path_list found = {0};
    enum distance nearest = FAR;
    TRY(list_classes(profile, &classes));
    FOR_EACH (class, classes)
        nearest = MIN_OF(nearest, class->distance);
    FOR_EACH (class, classes) {
        if (class->distance != nearest || nearest == FAR)
            continue;
        const char *glob = glob_for(arena, &classes, class);
        TRY_ALLOCATE(glob && (names_contain((name_list){found.items, found.length}, glob) ||
                              VECTOR_PUSH(&found, glob)));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, globs, found));
    return NULL;
}
