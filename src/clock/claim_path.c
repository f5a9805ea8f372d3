#include "clock/claim_path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* as in the kernel */

struct walk {
    char *done; /* without links or a final slash, so the root is "" */
    size_t length;
    char buffer[2 * PATH_MAX];
    char *rest; /* at the end of `buffer`, which leaves room for a link's target before it */
};

static bool fail_as_too_long(void)
{
    errno = ENAMETOOLONG;
    return false;
}

static void cut(struct walk *walk, size_t length)
{
    walk->length = length;
    walk->done[length] = '\0';
}

static void go_up(struct walk *walk)
{
    const char *slash = strrchr(walk->done, '/');
    cut(walk, slash ? (size_t)(slash - walk->done) : 0);
}

static bool go_down(struct walk *walk, const char *name, size_t length)
{
    if (walk->length + 1 + length >= PATH_MAX)
        return fail_as_too_long();
    walk->done[walk->length] = '/';
    memcpy(walk->done + walk->length + 1, name, length);
    cut(walk, walk->length + 1 + length);
    return true;
}

static bool walk_next(struct walk *walk, const char *path, size_t length)
{
    if (length > (size_t)(walk->rest - walk->buffer))
        return fail_as_too_long();
    walk->rest -= length;
    memcpy(walk->rest, path, length);
    return true;
}

static bool start_at(struct walk *walk, pid_t thread, int folder)
{
    char link[64];
    if (folder == AT_FDCWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", thread);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", thread, folder);
    ssize_t length = readlink(link, walk->done, PATH_MAX);
    if (length < 0)
        return false;
    if (length == PATH_MAX)
        return fail_as_too_long();
    cut(walk, length == 1 ? 0 : (size_t)length);
    return true;
}

/* /dev/stdout and /dev/fd lead through /proc/self, which must not be taken for this process. */
static ssize_t read_link(const char *path, pid_t thread, char target[PATH_MAX])
{
    if (!strcmp(path, "/proc/self") || !strcmp(path, "/proc/thread-self"))
        return snprintf(target, PATH_MAX, "%d", thread);
    return readlink(path, target, PATH_MAX);
}

bool claim_path_resolve(pid_t thread, int folder, const char *path, bool follows_last,
                        char resolved[PATH_MAX])
{
    struct walk walk = {.done = resolved};
    walk.rest = walk.buffer + sizeof walk.buffer - 1;
    resolved[0] = '\0';
    if (!walk_next(&walk, path, strlen(path)) || (*path != '/' && !start_at(&walk, thread, folder)))
        return false;
    for (unsigned links = 0; *(walk.rest += strspn(walk.rest, "/"));) {
        const char *name = walk.rest;
        size_t length = strcspn(name, "/");
        walk.rest += length;
        if (length <= 2 && !strncmp(name, "..", length)) {
            if (length == 2)
                go_up(&walk);
            continue;
        }
        if (!go_down(&walk, name, length))
            return false;
        char target[PATH_MAX];
        bool follows = (*walk.rest || follows_last) && links < MAX_LINKS;
        ssize_t target_length = follows ? read_link(resolved, thread, target) : 0;
        if (target_length <= 0)
            continue;
        links++;
        if (*target == '/')
            cut(&walk, 0);
        else
            go_up(&walk);
        if (!walk_next(&walk, target, (size_t)target_length))
            return false;
    }
    return walk.length || go_down(&walk, "", 0);
}
