#include "base/path.h"

#include "base/slice.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *path_join(struct arena *arena, const char *folder, const char *path)
{
    struct slice start = slice_of(folder ? folder : "");
    take_prefix(&start, "./");
    if (slice_is_empty(start) || slice_equals(start, ".") || path[0] == '/')
        return path;
    if (!*path || !strcmp(path, "."))
        return start.start;
    return arena_format(arena, "%s%s%s", start.start, start.end[-1] == '/' ? "" : "/", path);
}

const char *path_folder(struct arena *arena, const char *path)
{
    char *copy = arena_string(arena, path);
    return copy ? dirname(copy) : NULL;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

struct error *folder_create(struct arena *arena, const char *path)
{
    char *partial = arena_format(arena, "%s/", path);
    TRY_ALLOCATE(partial);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            return error_system("%s: cannot create the folder", partial);
    }
    return NULL;
}

struct error *folder_create_temporary(struct arena *arena, const char **path)
{
    const char *base = getenv("TMPDIR");
    char absolute[PATH_MAX];
    base = base && *base ? base : P_tmpdir;
    if (!realpath(base, absolute))
        return error_system("%s: cannot create a temporary folder", base);
    char *name = arena_format(arena, "%s/proftools-XXXXXX", absolute);
    TRY_ALLOCATE(name);
    *path = mkdtemp(name);
    return *path ? NULL : error_system("%s: cannot create a temporary folder", base);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char **path)
{
    enum { OPEN_FOLDERS = 16 };
    if (*path)
        nftw(*path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    *path = NULL;
}
