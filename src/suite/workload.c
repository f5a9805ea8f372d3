#include "suite/workload.h"

#include "base/path.h"
#include "source/locate.h"
#include "suite/path_glob.h"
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

/* One entry of `workload`: all that is at or beneath a path, or what a glob matches there. */
struct root {
    const char *path, *glob;
};

typedef VECTOR(struct root) root_list;

static struct error *resolve_root(struct arena *arena, const char *home, const char *stated,
                                  struct root *root)
{
    root->glob = path_glob_start(stated);
    if (root->glob)
        TRY_ALLOCATE(stated = arena_format(arena, "%.*s", (int)(root->glob - stated), stated));
    TRY_ALLOCATE(root->path = path_join(arena, home, stated));
    return resolve(arena, root->path, &root->path);
}

static bool root_holds(struct root root, const char *path)
{
    const char *rest = path_within(root.path, path);
    return rest && (!root.glob || path_glob_matches(root.glob, rest + (*rest == '/')));
}

/* Outside a repository only packages are ignored, and only the folder itself is listed. */
static struct error *list_folder(struct repository *repository, const char *folder,
                                 name_list *paths)
{
    struct error *error = repository_ask_with(
        repository, (const char *[]){"-C", folder, NULL},
        (const char *[]){"ls-files", "-z", "--cached", "--others", "--exclude-standard", NULL},
        paths);
    if (error) {
        TRY(unless_refusal(error));
        return strcmp(basename(folder), "node_modules") != 0
                   ? folder_list(&repository->arena, folder, paths)
                   : NULL;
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
        struct root root = {0};
        TRY(resolve_root(&repository.arena, home, *stated, &root));
        TRY_ALLOCATE(VECTOR_PUSH(&paths, root.path));
        TRY(expand(&repository, &paths, &files));
        FOR_EACH (file, files) {
            if (!root_holds(root, *file) || is_suite_or_baseline(suite, *file))
                continue;
            digest_text(digest, *file + strlen(root.path));
            TRY(digest_file(digest, *file));
        }
    }
    return NULL;
}

static struct error *find_roots(struct repository *repository, const struct suite *suite,
                                root_list *roots)
{
    FOR_EACH (stated, suite->workload) {
        struct root root = {0};
        TRY(resolve_root(&repository->arena, repository->home, *stated, &root));
        const char *name = path_within(repository->top, root.path);
        bool takes_all = !root.glob || !root.glob[strspn(root.glob, "*/")];
        if (!name || (!*name && takes_all))
            return error_new("%s: 'workload' has %s, but takes only parts of the repository, such "
                             "as its tests",
                             suite->path, root.path);
        TRY_ALLOCATE(VECTOR_PUSH(roots, root));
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

static struct error *choose_part(root_list roots, const char *top, const char *path,
                                 enum overlay_part part, path_list *chosen)
{
    const size_t name_start = strlen(top) + 1;
    bool is_workload = false;
    FOR_EACH (root, roots) {
        if (root_holds(*root, path))
            is_workload = true;
        else if (part == THE_WORKLOAD && !root->glob && path_within(path, root->path))
            TRY_ALLOCATE(VECTOR_PUSH(chosen, root->path + name_start)); /* in a submodule */
    }
    TRY_ALLOCATE(is_workload != (part == THE_WORKLOAD) || VECTOR_PUSH(chosen, path + name_start));
    return NULL;
}

struct error *overlay_find(struct repository *repository, const struct suite *suite,
                           const char *commit, const char *other, enum overlay_part part,
                           struct overlay *overlay)
{
    struct arena *arena = &repository->arena;
    CLEANUP(vector_release) path_list chosen = {0}, paths = {0};
    CLEANUP(vector_release) root_list roots = {0};
    name_list changes = {0};
    if (!suite->workload.length)
        return NULL;
    TRY(find_roots(repository, suite, &roots));
    TRY(list_changes(repository, commit, other, &changes));
    FOR_EACH (name, changes) {
        const char *path = path_join(arena, repository->top, *name);
        TRY_ALLOCATE(path);
        TRY(is_suite_or_baseline(suite, path)
                ? NULL
                : choose_part(roots, repository->top, path, part, &chosen));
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
