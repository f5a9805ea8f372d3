/* Source lines from the class files' LineNumberTable. */
#include "base/escape.h"
#include "base/name_table.h"
#include "family/jvm/classes/class_file.h"
#include "family/jvm/classes/class_path.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"
#include "source/locate.h"

struct finder {
    struct class_path class_path;
    struct name_table refused; /* class files that have had their warning */
};

static void close_finder(void *state)
{
    struct finder *finder = state;
    class_path_deinit(&finder->class_path);
    name_table_deinit(&finder->refused);
}

static struct error *open_finder(struct locator *locator, const struct search_paths *paths)
{
    static const char *usual_classes =
        "target/classes:target/test-classes:build/classes/java/main:build/classes/java/test";
    CLEANUP(vector_release) path_list classes = {0};
    struct finder *finder = arena_allocate(locator->arena, 1, sizeof *finder);
    bool given = paths->classes.length;
    TRY_ALLOCATE(locator->finder = finder);
    finder->class_path.warnings = locator->warnings;
    TRY(split_paths(locator->arena, given ? paths->classes : locator->profile->header.class_path,
                    given ? NULL : paths->base, &classes));
    if (classes.length && !given) /* a test runner's JVM names only the runner's own jar */
        TRY(split_paths(locator->arena, (name_list){&usual_classes, 1}, paths->base, &classes));
    FOR_EACH (path, classes)
        TRY(class_path_add(&finder->class_path, *path, given));
    return NULL;
}

static struct error *find_in_class(struct locator *locator, const char *class_file,
                                   const struct profiling_info *info, int32_t bci,
                                   struct source_place *place)
{
    CLEANUP(input_deinit) struct input class = {0};
    struct class_lines lines;
    TRY(class_path_read(&((struct finder *)locator->finder)->class_path, class_file, &class));
    if (!class.name)
        return NULL;
    struct error *damage = class_file_find_line(
        class.text, info, bci,
        producer_records(&locator->profile->header.producer, RECORDS_CONTEXTS), &lines);
    if (damage)
        return error_wrap(damage, "%s", class.name);
    if (!lines.matches)
        return error_new("%s: the class does not match the profile of %s", class.name, info->name);
    if (!lines.line || slice_is_empty(lines.source_file))
        return error_new("%s: the class was compiled without line numbers", class.name);
    struct slice package = slice_of(class_file), name, plain_name = lines.source_file;
    if (take_after_last(&package, '/', &name))
        put_slice(&locator->text, (struct slice){package.start, name.start});
    /* A class file must not lead out of the source folders. */
    take_after_last(&lines.source_file, '/', &plain_name);
    put_utf8(&locator->text, plain_name);
    place->line = lines.line;
    return buffer_take(&locator->text, locator->arena, &place->path);
}

static struct error *find(struct locator *locator, const struct profiling_info *info,
                          const struct site *site, struct source_place *place)
{
    struct finder *finder = locator->finder;
    struct jvm_method_name method;
    const char *class_file;
    if (!finder->class_path.entries.length || !jvm_name_split(info->name, &method) ||
        strchr("./", *method.holder.start))
        return NULL;
    for (const char *at = method.holder.start; at < method.holder.end; at++)
        put_char(&locator->text, (char)(*at == '.' ? '/' : *at));
    put_string(&locator->text, ".class");
    TRY(buffer_take(&locator->text, locator->arena, &class_file));
    if (name_table_find(&finder->refused, class_file, strlen(class_file)))
        return NULL;
    struct error *error = find_in_class(locator, class_file, info, site ? site->index : 0, place);
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(locator->warnings, "%s; its findings get no source lines", error_message(error));
    error_destroy(error);
    TRY_ALLOCATE(name_table_add(&finder->refused, NULL, class_file, strlen(class_file)));
    return NULL;
}

const struct line_finder class_line_finder = {
    "src/main/java:src/test/java:src/main/kotlin:src/main/scala:src:.", open_finder, find,
    close_finder};
