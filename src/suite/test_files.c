#include "suite/test_files.h"

#include "base/path.h"
#include "model/selection.h"
#include "suite/path_glob.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef VECTOR(const char *) name_vector;

/* Each list is of globs, and ends with NULL. */
static const char *const not_sources[] = {".*",   "node_modules", "target",   "build",
                                          "dist", "out",          "coverage", NULL};
static const char *const node_folders[] = {"test",  "tests",     "__tests__",  "spec",
                                           "bench", "benchmark", "benchmarks", NULL};
static const char *const node_files[] = {"test.*[jt]s", "tests.*[jt]s", "bench.*[jt]s",
                                         "benchmark.*[jt]s", NULL};
static const char *const beside_sources[] = {"*.test.*", "*.spec.*", "*.bench.*", NULL};
static const char *const source_sets[] = {"test", "testFixtures", "*Test", "jmh", NULL};

static const char *first_match(const char *const *globs, const char *name)
{
    while (*globs && fnmatch(*globs, name, 0) != 0)
        globs++;
    return *globs;
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct search {
    enum layout layout;
    struct arena *arena;
    name_vector folders, tests, manifests;
};

static void search_deinit(struct search *search)
{
    vector_release(&search->folders);
    vector_release(&search->tests);
    vector_release(&search->manifests);
}

/* The list that the entry belongs in, or NULL. A link is not followed. */
static name_vector *list_for(struct search *search, const char *folder, const char *path)
{
    const char *name = last_part(path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return NULL;
    if (search->layout == LAYOUT_JVM) {
        if (!S_ISDIR(status.st_mode))
            return NULL;
        if (strcmp(last_part(folder), "src") != 0)
            return &search->folders;
        return first_match(source_sets, name) ? &search->tests : NULL;
    }
    if (S_ISDIR(status.st_mode))
        return first_match(node_folders, name) ? &search->tests : &search->folders;
    /* Among the sources, test.js may as well be part of the library. */
    bool is_at_top = !strcmp(folder, ".");
    if (first_match(beside_sources, name) || (is_at_top && first_match(node_files, name)))
        return &search->tests;
    return !strcmp(name, MANIFEST) ? &search->manifests : NULL;
}

/*
 * What stands for these tests and for those of their kind that are added later: beside any source,
 * or in any package of a workspace. NULL when memory runs out.
 */
static const char *widen(struct arena *arena, const char *folder, const char *path)
{
    const char *name = last_part(path), *kind = first_match(beside_sources, name);
    if (kind || !strcmp(name, "__tests__"))
        return arena_format(arena, "**/%s", kind ? kind : name);
    const char *manifest = path_join(arena, folder, MANIFEST);
    if (!manifest)
        return NULL;
    int above = (int)(last_part(folder) - folder);
    return above && path_is_file(manifest) ? arena_format(arena, "%.*s*/%s", above, folder, name)
                                           : path;
}

static struct error *add_entry(struct search *search, const char *folder, const char *name)
{
    if (first_match(not_sources, name))
        return NULL;
    const char *path = arena_string(search->arena, name);
    TRY_ALLOCATE(path && (path = path_join(search->arena, folder, path)));
    name_vector *list = list_for(search, folder, path);
    if (list == &search->tests && search->layout == LAYOUT_NODE) {
        TRY_ALLOCATE(path = widen(search->arena, folder, path));
        if (names_contain((name_list){list->items, list->length}, path))
            return NULL;
    }
    TRY_ALLOCATE(!list || VECTOR_PUSH(list, path));
    return NULL;
}

/* A folder that cannot be read has no tests that could run. */
static struct error *read_folder(struct search *search, const char *folder)
{
    struct dirent **entries = NULL;
    struct error *error = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        error = error ? error : add_entry(search, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return error;
}

struct error *project_list_files(enum layout layout, struct arena *arena,
                                 struct project_files *files)
{
    CLEANUP(search_deinit) struct search search = {layout, .arena = arena};
    TRY_ALLOCATE(VECTOR_PUSH(&search.folders, "."));
    for (size_t i = 0; i < search.folders.length; i++)
        TRY(read_folder(&search, search.folders.items[i]));
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &files->tests, search.tests) &&
                 ARENA_COPY_LIST(arena, &files->manifests, search.manifests));
    return NULL;
}

static bool matches_a_method(const char *glob, const struct profile *profile)
{
    FOR_EACH (info, profile->methods) {
        if (glob_matches(glob, info->name))
            return true;
    }
    return false;
}

/* Turns a glob of files into one of method names, in which a single star matches slashes too. */
static const char *glob_for(struct arena *arena, const char *path)
{
    const char *name = last_part(path);
    if (path_glob_start(name))
        return arena_format(arena, "%s:*", name);
    if (slice_starts_with(slice_of(path), "**/"))
        return arena_format(arena, "*%s/*", name);
    return arena_format(arena, path_is_file(path) ? "%s:*" : "%s/*", path);
}

struct error *globs_for_scripts_in(name_list paths, const struct profile *profile,
                                   struct arena *arena, name_list *globs)
{
    CLEANUP(vector_release) name_vector found = {0};
    FOR_EACH (path, paths) {
        const char *glob = glob_for(arena, *path);
        TRY_ALLOCATE(glob);
        if (!names_contain((name_list){found.items, found.length}, glob) &&
            matches_a_method(glob, profile))
            TRY_ALLOCATE(VECTOR_PUSH(&found, glob));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, globs, found));
    return NULL;
}
