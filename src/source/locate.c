#include "source/locate.h"

#include "base/escape.h"
#include "base/name_table.h"
#include "base/path.h"
#include "model/jvm_name.h"
#include "source/class_file.h"
#include "source/class_path.h"

#include <sys/stat.h>

enum { CONTEXT_LINES = 2, LONGEST_QUOTE = 300 };

typedef VECTOR(const char *) path_list;

struct locator {
    struct arena *arena;
    struct class_path class_path;
    path_list source_folders;
    struct name_table refused; /* class files that have had their warning */
    struct buffer text;
};

static void locator_deinit(struct locator *locator)
{
    class_path_deinit(&locator->class_path);
    vector_release(&locator->source_folders);
    name_table_deinit(&locator->refused);
    buffer_deinit(&locator->text);
}

static struct error *split_paths(struct arena *arena, name_list items, const char *base,
                                 path_list *paths)
{
    FOR_EACH (item, items) {
        for (struct slice rest = slice_of(*item), part; take_item(&rest, ":", &part);) {
            const char *path = arena_text(arena, part.start, slice_length(part));
            TRY_ALLOCATE(path && (path = path_join(arena, base, path)) && VECTOR_PUSH(paths, path));
        }
    }
    return NULL;
}

static struct error *quote_lines(struct locator *locator, struct slice text,
                                 struct source_place *place)
{
    place->excerpt_line = place->line > CONTEXT_LINES ? place->line - CONTEXT_LINES : 1;
    TRY_ALLOCATE(place->excerpt.items =
                     arena_allocate(locator->arena, 2 * CONTEXT_LINES + 1, sizeof(char *)));
    struct slice line;
    for (uint32_t number = 1; number <= place->line + CONTEXT_LINES && take_line(&text, &line);
         number++) {
        if (number < place->excerpt_line)
            continue;
        line.end = line.start + MIN_OF(slice_length(line), LONGEST_QUOTE);
        for (struct slice part; take_until(&line, "\t", &part); put_string(&locator->text, "    "))
            put_utf8(&locator->text, part);
        put_utf8(&locator->text, line);
        TRY(buffer_take(&locator->text, locator->arena,
                        &place->excerpt.items[place->excerpt.length++]));
    }
    if (place->excerpt_line + place->excerpt.length <=
        place->line) /* some other version of the file */
        place->excerpt.length = 0;
    return NULL;
}

static struct error *find_source(struct locator *locator, const char *class_file,
                                 struct slice source_file, struct source_place *place)
{
    struct slice package = slice_of(class_file), name, plain_name = source_file;
    if (take_after_last(&package, '/', &name))
        put_slice(&locator->text, (struct slice){package.start, name.start});
    take_after_last(&source_file, '/',
                    &plain_name); /* a class must not lead out of the source folders */
    put_utf8(&locator->text, plain_name);
    TRY(buffer_take(&locator->text, locator->arena, &place->path));
    FOR_EACH (folder, locator->source_folders) {
        CLEANUP(input_deinit) struct input source = {0};
        struct stat status;
        const char *path = path_join(locator->arena, *folder, place->path);
        TRY_ALLOCATE(path);
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        place->path = path;
        TRY(input_open(&source, path));
        return quote_lines(locator, source.text, place);
    }
    return NULL;
}

static struct error *locate_in_class(struct locator *locator, const char *class_file,
                                     struct change *change)
{
    CLEANUP(input_deinit) struct input class = {0};
    struct class_lines lines;
    TRY(class_path_read(&locator->class_path, class_file, &class));
    if (!class.name)
        return NULL;
    struct error *damage = class_file_find_line(
        class.text, change->new_info, change->new_site ? change->new_site->index : 0, &lines);
    if (damage)
        return error_wrap(damage, "%s", class.name);
    if (!lines.matches)
        return error_new("%s: the class does not match the profile of %s", class.name,
                         change->method);
    if (!lines.line || slice_is_empty(lines.source_file))
        return error_new("%s: the class was compiled without line numbers", class.name);
    change->source.line = lines.line;
    return find_source(locator, class_file, lines.source_file, &change->source);
}

static struct error *locate(struct locator *locator, struct change *change)
{
    struct jvm_method_name method;
    const char *class_file;
    if (!change->new_info || !jvm_name_split(change->method, &method) ||
        strchr("./", *method.holder.start))
        return NULL;
    for (const char *at = method.holder.start; at < method.holder.end; at++)
        put_char(&locator->text, (char)(*at == '.' ? '/' : *at));
    put_string(&locator->text, ".class");
    TRY(buffer_take(&locator->text, locator->arena, &class_file));
    if (name_table_find(&locator->refused, class_file, strlen(class_file)))
        return NULL;
    struct error *error = locate_in_class(locator, class_file, change);
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(locator->class_path.warnings, "%s; its findings get no source lines",
              error_message(error));
    error_destroy(error);
    change->source = (struct source_place){0};
    TRY_ALLOCATE(name_table_add(&locator->refused, NULL, class_file, strlen(class_file)));
    return NULL;
}

struct error *locate_changes(struct diff *diff, const struct search_paths *paths,
                             const struct warnings *warnings)
{
    static const char *usual_folders =
        "src/main/java:src/test/java:src/main/kotlin:src/main/scala:src:.";
    static const char *usual_classes =
        "target/classes:target/test-classes:build/classes/java/main:build/classes/java/test";
    CLEANUP(locator_deinit)
    struct locator locator = {.arena = &diff->arena, .class_path.warnings = warnings};
    CLEANUP(vector_release) path_list classes = {0};
    bool classes_given = paths->classes.length, sources_given = paths->sources.length;
    if (diff->new_profile->header.family != FAMILY_JVM || !diff->changes.length)
        return NULL;
    TRY(split_paths(locator.arena,
                    classes_given ? paths->classes : diff->new_profile->header.class_path,
                    classes_given ? NULL : paths->base, &classes));
    TRY(split_paths(locator.arena, sources_given ? paths->sources : (name_list){&usual_folders, 1},
                    sources_given ? NULL : paths->base, &locator.source_folders));
    if (classes.length && !classes_given) /* a test runner's JVM names only the runner's own jar */
        TRY(split_paths(locator.arena, (name_list){&usual_classes, 1}, paths->base, &classes));
    FOR_EACH (path, classes)
        TRY(class_path_add(&locator.class_path, *path, classes_given));
    FOR_EACH (change, diff->changes) {
        if (locator.class_path.entries.length)
            TRY(locate(&locator, change));
    }
    return NULL;
}
