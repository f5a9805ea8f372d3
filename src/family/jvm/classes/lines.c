/* Source lines from class files, or from a live profile itself. */
#include "family/jvm/classes/lines.h"

#include "family/jvm/classes/class_file.h"
#include "family/jvm/classes/creations.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"
#include "model/live.h"

struct finder {
    struct class_path class_path;
    struct name_table refused; /* classes that have had their warning */
    struct name_table indexed; /* the entries of the class path that `creations` covers */
    struct creation_index creations;
    bool expects_classes, has_found;
    struct slice missing; /* the first of the program's classes that was not found */
};

static void close_finder(struct locator *locator)
{
    struct finder *finder = locator->finder;
    if (finder->expects_classes && !finder->has_found && finder->missing.start)
        warn_user(locator->warnings,
                  "no class file was found, not even for %.*s, so there are no source lines; name "
                  "the folders or jars with --classpath",
                  SLICE_ARGUMENTS(finder->missing));
    class_path_deinit(&finder->class_path);
    name_table_deinit(&finder->refused);
    name_table_deinit(&finder->indexed);
    creation_index_deinit(&finder->creations);
}

/* A test runner's JVM names only the runner's own jar, so the usual folders are added. */
struct error *class_path_of_profile(const struct profile *profile, const struct search_paths *paths,
                                    struct class_path *class_path)
{
    static const char usual[] = "target/classes:target/test-classes:build/classes/*/main:"
                                "build/classes/*/test:*/target/classes:*/target/test-classes:"
                                "*/build/classes/*/main:*/build/classes/*/test";
    CLEANUP(vector_release) path_list classes = {0};
    name_list vms = profile->header.producer.vms;
    bool given = paths->classes.length;
    class_path->release = vms.length == 1 ? (unsigned)vm_release(vms.items[0]) : 0;
    TRY(split_paths(&class_path->arena, given ? paths->classes : profile->header.class_path,
                    given ? NULL : paths->base, &classes));
    if (!given && (classes.length || paths->insists))
        TRY(add_usual_folders(&class_path->arena, usual, paths->base, &classes));
    FOR_EACH (path, classes)
        TRY(class_path_add(class_path, *path, given));
    return NULL;
}

static struct error *open_finder(struct locator *locator, const struct search_paths *paths)
{
    struct finder *finder = arena_allocate(locator->arena, 1, sizeof *finder);
    TRY_ALLOCATE(locator->finder = finder);
    finder->class_path.warnings = locator->warnings;
    finder->creations.arena = locator->arena;
    finder->expects_classes =
        paths->insists || paths->classes.length || locator->profile->header.class_path.length;
    return class_path_of_profile(locator->profile, paths, &finder->class_path);
}

bool jvm_class_of(const char *method_name, struct slice *class_name)
{
    struct jvm_method_name method;
    if (!jvm_name_split(method_name, &method) || strchr("./", *method.holder.start) ||
        jvm_name_is_generated(method_name))
        return false;
    *class_name = method.holder;
    return true;
}

/* Tries each copy of the class, and gives the first one's fault if none fits. */
static struct error *map_in_any_copy(struct locator *locator, struct slice class_name,
                                     const struct profiling_info *info, struct method_lines *lines)
{
    struct finder *finder = locator->finder;
    bool is_optimised = producer_records(&locator->profile->header.producer, RECORDS_CONTEXTS);
    struct error *first = NULL;
    for (struct class_search search = {0};;) {
        CLEANUP(input_deinit) struct input class = {0};
        struct error *error = class_path_next(&finder->class_path, class_name, &search, &class);
        if (!error && !class.name)
            return first;
        finder->has_found = true;
        if (!error &&
            (error = class_file_map(class.text, info, is_optimised, locator->arena, lines)))
            error = error_wrap(error, "%s", class.name);
        if (!error || error_is_no_memory(error)) {
            lines->file.release = search.release;
            error_destroy(first);
            return error;
        }
        error_destroy(first ? error : NULL);
        first = first ? first : error;
    }
}

/* For a record that carries its lines. Its file's name must not lead out of the package's folder.
 */
static struct error *map_own_lines(struct locator *locator, struct slice class_name,
                                   const struct profiling_info *info, struct method_lines *lines)
{
    const char *file = method_source_file(info);
    CLEANUP(vector_release) VECTOR(struct line_start) starts = {0};
    struct slice simple_name;
    if (!file || strchr(file, '/'))
        return NULL;
    TRY_ALLOCATE(!info->line || VECTOR_PUSH(&starts, (struct line_start){WHOLE, info->line}));
    FOR_EACH (site, info->sites)
        TRY_ALLOCATE(!site->line ||
                     VECTOR_PUSH(&starts, (struct line_start){site->index, site->line}));
    if (!starts.length)
        return NULL;
    if (take_after_last(&class_name, '.', &simple_name)) {
        for (const char *letter = class_name.start; letter < class_name.end; letter++)
            put_char(&locator->text, (char)(*letter == '.' ? '/' : *letter));
        put_char(&locator->text, '/');
    }
    put_string(&locator->text, file);
    lines->file.may_be_higher = !strstr(file, ".java");
    TRY(buffer_take(&locator->text, locator->arena, &lines->file.path));
    TRY_ALLOCATE(ARENA_COPY_LIST(locator->arena, &lines->starts, starts));
    return NULL;
}

static struct error *map(struct locator *locator, const struct profiling_info *info,
                         struct method_lines *lines)
{
    struct finder *finder = locator->finder;
    struct slice class_name;
    if (!jvm_class_of(info->name, &class_name))
        return NULL;
    TRY(map_own_lines(locator, class_name, info, lines));
    if (lines->file.path ||
        name_table_find(&finder->refused, class_name.start, slice_length(class_name)))
        return NULL;
    struct error *error = map_in_any_copy(locator, class_name, info, lines);
    if (lines->file.path || error_is_no_memory(error))
        return error;
    if (error)
        warn_user(locator->warnings, "%s; it gets no source lines", error_message(error));
    else if (!finder->missing.start && !jvm_name_is_platform(info->name))
        finder->missing = class_name;
    error_destroy(error);
    TRY_ALLOCATE(
        name_table_add(&finder->refused, NULL, class_name.start, slice_length(class_name)));
    return NULL;
}

static struct error *index_class(void *index, struct slice bytes)
{
    return creation_index_add(index, bytes);
}

static struct error *index_entry(struct finder *finder, size_t number)
{
    const char *path = finder->class_path.entries.items[number]->path;
    struct name_entry *entry = name_table_add(&finder->indexed, NULL, path, strlen(path));
    TRY_ALLOCATE(entry);
    return entry->number++
               ? NULL
               : class_path_visit(&finder->class_path, number, index_class, &finder->creations);
}

static struct error *index_entry_of(struct finder *finder, struct slice class_name)
{
    CLEANUP(input_deinit) struct input class = {0};
    struct class_search search = {0};
    if (slice_is_empty(class_name) || strchr("./", *class_name.start))
        return NULL;
    struct error *error = class_path_next(&finder->class_path, class_name, &search, &class);
    if (error_is_no_memory(error))
        return error;
    error_destroy(error);
    return class.name ? index_entry(finder, search.entry) : NULL;
}

/*
 * Reading every jar would be slow, so this reads the folders, and the type's and its user's jars.
 */
static struct error *find_creations(struct locator *locator, const char *type,
                                    const struct profiling_info *user, creation_list *creations)
{
    struct finder *finder = locator->finder;
    struct slice rest = slice_of(type), name = rest, host, user_class;
    take_until(&rest, "#", &name); /* a copy of the class */
    rest = host = name;
    take_until(&rest, "$$Lambda", &host);
    TRY(jvm_class_of(user->name, &user_class) ? index_entry_of(finder, user_class) : NULL);
    TRY(jvm_name_is_platform(type) ? NULL : index_entry_of(finder, host));
    for (size_t i = 0; i < finder->class_path.entries.length; i++)
        TRY(finder->class_path.entries.items[i]->is_folder ? index_entry(finder, i) : NULL);
    return creation_index_find(&finder->creations, name, creations);
}

const struct line_finder class_line_finder = {
    "src/main/java*:src/test/java:src/*/kotlin:src/*/scala:*/src/main/java*:*/src/test/java:"
    "*/src/*/kotlin:src:.:src/*",
    open_finder, map, find_creations, close_finder};
