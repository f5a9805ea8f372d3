#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

struct error *path_between(struct arena *arena, const char *from, const char *to, const char **path)
{
    char real_from[PATH_MAX], real_to[PATH_MAX];
    if (!realpath(from, real_from))
        return error_system("%s", from);
    if (!realpath(to, real_to))
        return error_system("%s", to);
    struct slice up = slice_of(real_from + 1), down = slice_of(real_to + 1), up_part, down_part;
    for (struct slice a = up, b = down;
         take_item(&a, "/", &up_part) && take_item(&b, "/", &down_part) &&
         slice_same(up_part, down_part);
         up = a, down = b)
        continue;
    *path = arena_string(arena, slice_is_empty(down) ? "." : down.start);
    while (*path && take_item(&up, "/", &up_part))
        *path = path_join(arena, "..", *path);
    TRY_ALLOCATE(*path);
    return NULL;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_map(const char *path, struct slice *bytes)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    const char *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (start != MAP_FAILED)
        *bytes = (struct slice){start, start + size};
    return start != MAP_FAILED;
}

void file_unmap(struct slice bytes)
{
    if (bytes.start)
        munmap((void *)bytes.start, slice_length(bytes));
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
