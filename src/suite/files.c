#include "suite/files.h"

#include "base/hash.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

struct error *folder_list(struct arena *arena, const char *folder, name_list *paths)
{
    CLEANUP(vector_release) VECTOR(const char *) list = {0};
    DIR *stream = opendir(folder);
    bool has_memory = true;
    for (const struct dirent *entry; stream && has_memory && (entry = readdir(stream));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        const char *path = arena_format(arena, "%s/%s", folder, entry->d_name);
        has_memory = path && VECTOR_PUSH(&list, path);
    }
    if (stream)
        closedir(stream);
    TRY_ALLOCATE(has_memory && ARENA_COPY_LIST(arena, paths, list));
    return NULL;
}

struct error *read_items(struct arena *arena, const char *path, char separator, name_list *items)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(vector_release) VECTOR(const char *) list = {0};
    TRY(input_open(&input, path));
    for (const char *start = input.text.start, *end; start < input.text.end; start = end + 1) {
        end = strchrnul(start, separator);
        const char *copy = arena_text(arena, start, (size_t)(end - start));
        TRY_ALLOCATE(copy && VECTOR_PUSH(&list, copy));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, items, list));
    return NULL;
}

void digest_text(uint64_t *digest, const char *text)
{
    *digest = hash_bytes(text, strlen(text) + 1, *digest);
}

static bool read_link(const char *path, char target[PATH_MAX])
{
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[MAX_OF(length, 0)] = '\0';
    return length >= 0;
}

struct error *digest_file(uint64_t *digest, const char *path)
{
    char target[PATH_MAX];
    struct stat status;
    struct slice contents;
    if (read_link(path, target)) {
        digest_text(digest, target);
        return NULL;
    }
    if (stat(path, &status) != 0)
        return error_system("%s", path);
    digest_text(digest, status.st_mode & S_IXUSR ? "program" : "file");
    if (!status.st_size)
        return NULL;
    if (!file_map(path, &contents))
        return error_system("%s", path);
    *digest = hash_bytes(contents.start, slice_length(contents), *digest);
    file_unmap(contents);
    return NULL;
}

static void close_file(const int *file)
{
    if (*file >= 0)
        close(*file);
}

struct error *file_copy(const char *from, const char *to)
{
    enum { MOST_BYTES_AT_ONCE = 1 << 30 };
    char target[PATH_MAX];
    struct stat status;
    if (read_link(from, target))
        return symlink(target, to) == 0 ? NULL : error_system("%s", to);
    CLEANUP(close_file) const int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0 || fstat(source, &status) != 0)
        return error_system("%s", from);
    CLEANUP(close_file)
    const int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0777);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, MOST_BYTES_AT_ONCE);
    return sent ? error_system("%s", to) : NULL;
}

struct error *find_program(struct arena *arena, const char *name, const char **path)
{
    const char *folders = getenv("PATH");
    for (struct slice rest = slice_of(folders ? folders : ""), folder;
         take_item(&rest, ":", &folder);) {
        TRY_ALLOCATE(*path = arena_format(arena, "%.*s/%s", (int)slice_length(folder), folder.start,
                                          name));
        if (path_is_file(*path) && access(*path, X_OK) == 0)
            return NULL;
    }
    *path = NULL;
    return NULL;
}
