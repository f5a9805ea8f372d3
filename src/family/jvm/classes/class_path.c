#include "family/jvm/classes/class_path.h"

#include "base/path.h"

#include <fts.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define VERSIONS "META-INF/versions/"

enum { LAST_RELEASE = 63, MOST_ENTRIES = 10000, MOST_FILES_VISITED = 100000 };

void class_path_deinit(struct class_path *class_path)
{
    FOR_EACH (entry, class_path->entries)
        jar_deinit(&(*entry)->jar);
    vector_release(&class_path->entries);
    name_table_deinit(&class_path->paths);
    arena_deinit(&class_path->arena);
}

/* Manifests may name each other in a circle, so `identity` must be new. */
static struct error *push_entry(struct class_path *class_path, const char *identity,
                                struct class_path_entry entry)
{
    struct arena *arena = &class_path->arena;
    struct name_entry *known =
        name_table_add(&class_path->paths, arena, identity, strlen(identity));
    TRY_ALLOCATE(known);
    if (known->number++ || class_path->entries.length >= MOST_ENTRIES)
        return NULL;
    entry.root = "";
    TRY_ALLOCATE(entry.path = arena_string(arena, entry.path));
    struct class_path_entry *copy = arena_copy(arena, &entry, 1, sizeof entry);
    TRY_ALLOCATE(copy && VECTOR_PUSH(&class_path->entries, copy));
    return NULL;
}

static struct error *add_entry(struct class_path *class_path, struct class_path_entry entry,
                               bool warn_if_missing)
{
    struct stat status;
    char identity[PATH_MAX];
    if (!realpath(entry.path, identity) || stat(identity, &status) != 0 ||
        !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) {
        if (warn_if_missing)
            warn_user(class_path->warnings, "%s: no such folder or jar on the class path",
                      entry.path);
        return NULL;
    }
    entry.is_folder = S_ISDIR(status.st_mode);
    return push_entry(class_path, identity, entry);
}

struct error *class_path_add(struct class_path *class_path, const char *path, bool warn_if_missing)
{
    struct slice rest = slice_of(path);
    bool wants_folders = take_suffix(&rest, "*/");
    if (!wants_folders && !take_suffix(&rest, "*"))
        return add_entry(class_path, (struct class_path_entry){.path = path}, warn_if_missing);
    CLEANUP(globfree) glob_t found = {0};
    const char *pattern =
        wants_folders ? path : arena_format(&class_path->arena, "%s.[jJ][aA][rR]", path);
    TRY_ALLOCATE(pattern && glob(pattern, 0, NULL, &found) != GLOB_NOSPACE);
    for (size_t i = 0; i < found.gl_pathc; i++)
        TRY(add_entry(class_path, (struct class_path_entry){.path = found.gl_pathv[i]},
                      warn_if_missing));
    return NULL;
}

static struct error *add_manifest_entries(struct class_path *class_path,
                                          const struct class_path_entry *entry)
{
    CLEANUP(buffer_deinit) struct buffer urls = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *folder = path_folder(&class_path->arena, entry->path), *path;
    TRY_ALLOCATE(folder);
    TRY(jar_put_class_path(&entry->jar, &urls));
    for (struct slice rest = buffer_slice(&urls), url; take_item(&rest, " ", &url);) {
        take_prefix(&url, "file:");
        put_url_path(&text, url);
        TRY(buffer_take(&text, &class_path->arena, &path));
        if (!*path)
            continue;
        TRY_ALLOCATE(path = path_join(&class_path->arena, folder, path));
        TRY(add_entry(class_path, (struct class_path_entry){path, .is_indirect = true}, false));
    }
    return NULL;
}

/* Spring Boot's jars and wars have the program's classes in a folder, and its libraries as jars. */
static struct error *note_file(struct class_path *class_path, struct class_path_entry *entry,
                               const char *file)
{
    static const char *const roots[] = {"BOOT-INF/classes/", "WEB-INF/classes/"};
    struct slice name = slice_of(file);
    uint64_t release;
    for (size_t i = 0; i < LENGTH_OF(roots); i++)
        entry->root = slice_starts_with(name, roots[i]) ? roots[i] : entry->root;
    if (take_prefix(&name, VERSIONS) && take_unsigned(&name, &release) && release <= LAST_RELEASE)
        entry->releases |= UINT64_C(1) << release;
    if (entry->outer || !take_suffix(&name, ".jar") ||
        !(take_prefix(&name, "BOOT-INF/lib/") || take_prefix(&name, "WEB-INF/lib")))
        return NULL;
    const char *path = arena_format(&class_path->arena, "%s!/%s", entry->path, file);
    TRY_ALLOCATE(path);
    return push_entry(
        class_path, path,
        (struct class_path_entry){path, .is_indirect = true, .outer = entry, .inner_file = file});
}

static struct error *read_jar(struct class_path *class_path, struct class_path_entry *entry)
{
    TRY(entry->outer
            ? jar_open_inner(&entry->jar, &entry->outer->jar, entry->inner_file, entry->path)
            : jar_open(&entry->jar, entry->path));
    for (size_t i = 0; i < jar_count(&entry->jar); i++)
        TRY(note_file(class_path, entry, jar_file_name(&entry->jar, i)));
    return entry->outer ? NULL : add_manifest_entries(class_path, entry);
}

static struct error *open_entry(struct class_path *class_path, struct class_path_entry *entry)
{
    if (entry->is_folder || entry->is_opened)
        return NULL;
    entry->is_opened = true;
    struct error *error = read_jar(class_path, entry);
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(class_path->warnings, "%s; its classes get no source lines", error_message(error));
    error_destroy(error);
    return NULL;
}

static struct error *read_class(struct class_path *class_path, const struct class_path_entry *entry,
                                const char *file, struct input *input)
{
    struct stat status;
    if (!entry->is_folder && !jar_has(&entry->jar, file))
        return NULL;
    const char *name =
        arena_format(&class_path->arena, "%s%s/%s", entry->path, entry->is_folder ? "" : "!", file);
    TRY_ALLOCATE(name);
    if (entry->is_folder)
        return stat(name, &status) == 0 && S_ISREG(status.st_mode) ? input_open(input, name) : NULL;
    input->name = name;
    return jar_read(&entry->jar, file, input);
}

/* Within a jar, the latest release comes first, as it does for the JVM. */
static struct error *advance(struct class_path *class_path, struct class_search *search)
{
    unsigned latest =
        class_path->release ? MIN_OF(class_path->release, LAST_RELEASE) : LAST_RELEASE;
    search->entry += search->has_begun && !search->release;
    search->release = search->release ? search->release - 1 : latest;
    search->has_begun = true;
    if (search->entry >= class_path->entries.length)
        return NULL;
    struct class_path_entry *entry = class_path->entries.items[search->entry];
    TRY(open_entry(class_path, entry));
    while (search->release && !(entry->releases >> search->release & 1))
        search->release--;
    return NULL;
}

struct error *class_path_next(struct class_path *class_path, struct slice class_name,
                              struct class_search *search, struct input *input)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    while (!input->name) {
        TRY(advance(class_path, search));
        if (search->entry >= class_path->entries.length)
            return NULL;
        const struct class_path_entry *entry = class_path->entries.items[search->entry];
        file.length = 0;
        if (search->release)
            put_format(&file, VERSIONS "%u/", search->release);
        else
            put_string(&file, entry->root);
        for (const char *at = class_name.start; at < class_name.end; at++)
            put_char(&file, (char)(*at == '.' ? '/' : *at));
        put_string(&file, ".class");
        TRY(buffer_status(&file));
        TRY(read_class(class_path, entry, buffer_string(&file), input));
    }
    return NULL;
}

static struct error *visit_file(const struct jar *jar, const char *path, class_visitor *visit,
                                void *context)
{
    CLEANUP(input_deinit) struct input input = {.name = path};
    struct slice name = slice_of(path);
    if (!take_suffix(&name, ".class") || slice_find(name, VERSIONS))
        return NULL;
    struct error *error = jar ? jar_read(jar, path, &input) : input_open(&input, path);
    error = error ? error : visit(context, input.text);
    if (error_is_no_memory(error))
        return error;
    error_destroy(error);
    return NULL;
}

static int compare_files(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A class path may well have ".", so the walk is bounded, and keeps out of hidden folders. */
static struct error *visit_folder(const char *path, class_visitor *visit, void *context)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_files);
    TRY_ALLOCATE(walk);
    struct error *error = NULL;
    FTSENT *file;
    for (size_t seen = 0; !error && seen < MOST_FILES_VISITED && (file = fts_read(walk)); seen++) {
        if (file->fts_info == FTS_D && file->fts_level && file->fts_name[0] == '.')
            fts_set(walk, file, FTS_SKIP);
        else if (file->fts_info == FTS_F)
            error = visit_file(NULL, file->fts_path, visit, context);
    }
    fts_close(walk);
    return error;
}

struct error *class_path_visit(struct class_path *class_path, size_t number, class_visitor *visit,
                               void *context)
{
    struct class_path_entry *entry = class_path->entries.items[number];
    if (entry->is_folder)
        return visit_folder(entry->path, visit, context);
    TRY(open_entry(class_path, entry));
    for (size_t i = 0; i < jar_count(&entry->jar); i++)
        TRY(visit_file(&entry->jar, jar_file_name(&entry->jar, i), visit, context));
    return NULL;
}
