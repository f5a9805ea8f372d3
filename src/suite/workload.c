#include "suite/workload.h"

#include "base/path.h"
#include "source/locate.h"
#include "suite/tree.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *a, const char *b)
{
    struct stat ours, theirs;
    return stat(a, &ours) == 0 && stat(b, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

static bool is_suite_or_baseline(const struct suite *suite, const char *path)
{
    char folder[PATH_MAX];
    struct slice start = slice_of(path), name;
    if (!take_after_last(&start, '/', &name) || !take_suffix(&name, ".baseline"))
        return is_same_file(suite->path, path);
    snprintf(folder, sizeof folder, "%.*s", (int)slice_length(start), start.start);
    return is_same_file(suite->baselines, folder);
}

/* As realpath(), but the last parts need not exist. */
static struct error *resolve(struct arena *arena, const char *path, const char **resolved)
{
    char real[PATH_MAX];
    struct slice start = slice_of(path), last;
    const char *end = start.end, *known = path;
    while (!realpath(known, real)) {
        if (!take_after_last(&start, '/', &last))
            return error_system("%s", path);
        TRY_ALLOCATE(known = arena_format(arena, "%.*s/", (int)slice_length(start), start.start));
    }
    while (end > start.end && end[-1] == '/')
        end--;
    TRY_ALLOCATE(*resolved =
                     arena_format(arena, "%s%.*s", real, (int)(end - start.end), start.end));
    return NULL;
}

/* Outside a repository nothing is ignored, and only what the folder itself holds is listed. */
static struct error *list_folder(struct repository *repository, const char *folder,
                                 name_list *paths)
{
    struct error *error = repository_ask_with(
        repository, (const char *[]){"-C", folder, NULL},
        (const char *[]){"ls-files", "-z", "--cached", "--others", "--exclude-standard", NULL},
        paths);
    if (error) {
        TRY(unless_refusal(error));
        return folder_list(&repository->arena, folder, paths);
    }
    FOR_EACH (path, *paths) { /* "name/" for a repository within, "./" in an empty submodule */
        struct slice name = slice_of(*path);
        take_suffix(&name, "/");
        TRY_ALLOCATE(*path = arena_format(&repository->arena, "%s/%.*s", folder,
                                          (int)slice_length(name), name.start));
    }
    return NULL;
}

/* Replaces the real paths by the files that exist at or beneath them, sorted. */
static struct error *expand(struct repository *repository, path_list *paths, name_list *files)
{
    CLEANUP(vector_release) path_list found = {0};
    for (size_t i = 0; i < paths->length; i++) {
        char real[PATH_MAX];
        struct stat status;
        name_list inner = {0};
        const char *path = paths->items[i], *folder = path_folder(&repository->arena, path);
        TRY_ALLOCATE(folder);
        /* A deleted file seems to be there still if a link has taken its folder's place. */
        if (lstat(path, &status) != 0 || !realpath(folder, real) || strcmp(real, folder) != 0 ||
            !strcmp(basename(path), "."))
            continue;
        if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
            TRY_ALLOCATE(VECTOR_PUSH(&found, path));
        TRY(S_ISDIR(status.st_mode) ? list_folder(repository, path, &inner) : NULL);
        FOR_EACH (each, inner)
            TRY_ALLOCATE(VECTOR_PUSH(paths, *each));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&repository->arena, files, found));
    names_sort_unique(files);
    return NULL;
}

struct error *workload_digest(const struct suite *suite, uint64_t *digest)
{
    char home[PATH_MAX];
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(repository_deinit)
    struct repository repository = {.signals = &signals, .is_quiet = true, .top = "."};
    repository_forget_hook();
    TRY(repository_make_folder(&repository));
    if (!getcwd(home, sizeof home))
        return error_system("cannot find the working folder");
    *digest = 1; /* 0 stands for no workload */
    FOR_EACH (stated, suite->workload) {
        CLEANUP(vector_release) path_list paths = {0};
        name_list files = {0};
        const char *root = path_join(&repository.arena, home, *stated);
        TRY_ALLOCATE(root);
        TRY(resolve(&repository.arena, root, &root));
        TRY_ALLOCATE(VECTOR_PUSH(&paths, root));
        TRY(expand(&repository, &paths, &files));
        FOR_EACH (file, files) {
            if (is_suite_or_baseline(suite, *file))
                continue;
            digest_text(digest, *file + strlen(root));
            TRY(digest_file(digest, *file));
        }
    }
    return NULL;
}

/* As git names them. */
static struct error *name_roots(struct repository *repository, const struct suite *suite,
                                name_list *roots)
{
    struct arena *arena = &repository->arena;
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, roots, suite->workload));
    FOR_EACH (root, *roots) {
        const char *path = path_join(arena, repository->home, *root);
        TRY_ALLOCATE(path);
        TRY(resolve(arena, path, &path));
        const char *name = path_within(repository->top, path);
        if (!name || !*name)
            return error_new("%s: 'workload' has %s, but takes only parts of the repository, such "
                             "as its tests",
                             suite->path, path);
        *root = name + 1;
    }
    return NULL;
}

static struct error *list_changes(struct repository *repository, const char *commit,
                                  const char *other, name_list *names)
{
    name_list untracked = {0};
    TRY(repository_ask(repository,
                       (const char *[]){"diff", "-z", "--name-only", "--no-renames",
                                        "--ignore-submodules=none", commit, other ? other : "--",
                                        other ? "--" : NULL, NULL},
                       names));
    if (other)
        return NULL;
    TRY(repository_ask(repository,
                       (const char *[]){"ls-files", "-z", "--others", "--exclude-standard", NULL},
                       &untracked));
    FOR_EACH (name, untracked) { /* a repository within has a slash at its end */
        struct slice text = slice_of(*name);
        take_suffix(&text, "/");
        TRY_ALLOCATE(*name = arena_text(&repository->arena, text.start, slice_length(text)));
    }
    names_sort_unique(names);
    names_sort_unique(&untracked);
    return names_unite(&repository->arena, names, untracked);
}

static struct error *choose_part(name_list roots, const char *name, enum overlay_part part,
                                 path_list *chosen)
{
    bool is_workload = false;
    FOR_EACH (root, roots) {
        if (path_within(*root, name))
            is_workload = true;
        else if (part == THE_WORKLOAD && path_within(name, *root)) /* it lies in a submodule */
            TRY_ALLOCATE(VECTOR_PUSH(chosen, *root));
    }
    TRY_ALLOCATE(is_workload != (part == THE_WORKLOAD) || VECTOR_PUSH(chosen, name));
    return NULL;
}

struct error *overlay_find(struct repository *repository, const struct suite *suite,
                           const char *commit, const char *other, enum overlay_part part,
                           struct overlay *overlay)
{
    struct arena *arena = &repository->arena;
    CLEANUP(vector_release) path_list chosen = {0}, paths = {0};
    name_list roots = {0}, changes = {0};
    if (!suite->workload.length)
        return NULL;
    TRY(name_roots(repository, suite, &roots));
    TRY(list_changes(repository, commit, other, &changes));
    FOR_EACH (name, changes) {
        const char *path = path_join(arena, repository->top, *name);
        TRY_ALLOCATE(path);
        TRY(is_suite_or_baseline(suite, path) ? NULL : choose_part(roots, *name, part, &chosen));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &overlay->replaced, chosen));
    FOR_EACH (name, chosen) {
        const char *path = path_join(arena, overlay->source, *name);
        TRY_ALLOCATE(path && VECTOR_PUSH(&paths, path));
    }
    TRY(expand(repository, &paths, &overlay->files));
    FOR_EACH (file, overlay->files)
        *file += strlen(overlay->source) + 1;
    return NULL;
}

struct error *overlay_digest(struct arena *arena, const struct overlay *overlay, uint64_t *digest)
{
    FOR_EACH (name, overlay->replaced)
        digest_text(digest, *name);
    FOR_EACH (name, overlay->files) {
        const char *path = path_join(arena, overlay->source, *name);
        TRY_ALLOCATE(path);
        digest_text(digest, *name);
        TRY(digest_file(digest, path));
    }
    return NULL;
}

/* Makes real folders down to `name`. Through a link, we might write to the user's own files. */
static struct error *make_way(struct arena *arena, const char *top, const char *name, char **path)
{
    TRY_ALLOCATE(*path = arena_format(arena, "%s/%s", top, name));
    for (char *slash = *path + strlen(top); (slash = strchr(slash + 1, '/')); *slash = '/') {
        struct stat status;
        *slash = '\0';
        if (lstat(*path, &status) == 0 && S_ISDIR(status.st_mode))
            continue;
        unlink(*path);
        if (mkdir(*path, 0777) != 0)
            return error_system("%s: cannot create the folder", *path);
    }
    return NULL;
}

struct error *overlay_apply(struct arena *arena, const struct overlay *overlay, const char *top)
{
    char *path;
    FOR_EACH (name, overlay->replaced) {
        TRY(make_way(arena, top, *name, &path));
        folder_remove(&(const char *){path});
        do /* as git leaves no empty folder */
            *strrchr(path, '/') = '\0';
        while (strlen(path) > strlen(top) && rmdir(path) == 0);
    }
    FOR_EACH (name, overlay->files) {
        const char *source = path_join(arena, overlay->source, *name);
        TRY_ALLOCATE(source);
        TRY(make_way(arena, top, *name, &path));
        TRY(file_copy(source, path));
    }
    return NULL;
}
