#include "base/output.h"

#include "base/slice.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

bool output_is_standard(const char *path)
{
    return !path || !strcmp(path, "-");
}

bool output_has_extension(const char *path, const char *extension)
{
    struct slice name = slice_of(path ? path : "");
    take_suffix(&name, ".gz");
    return take_suffix(&name, extension);
}

static bool write_all(int descriptor, const struct buffer *contents)
{
    for (size_t done = 0; done < contents->length;) {
        ssize_t written = write(descriptor, contents->data + done, contents->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Keeps the first failure's errno. */
static bool close_after(int descriptor, bool succeeded)
{
    int first_errno = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = first_errno;
    return succeeded && closed;
}

static struct error *gzip(const struct buffer *plain, struct buffer *packed)
{
    CLEANUP(deflateEnd)
    z_stream stream = {.next_in = (Bytef *)plain->data, .avail_in = (uInt)plain->length};
    TRY_ALLOCATE(stream.avail_in == plain->length &&
                 deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8,
                              Z_DEFAULT_STRATEGY) == Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    TRY_ALLOCATE(buffer_reserve(packed, stream.avail_out));
    stream.next_out = (Bytef *)packed->data;
    TRY_ALLOCATE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    packed->length = stream.total_out;
    return NULL;
}

/*
 * Not mkstemp(): its mode 0600 can only be widened by reading the umask, which is not thread-safe.
 */
static int create_beside(const char *target, char temporary[PATH_MAX])
{
    struct slice path = slice_of(target), name = path;
    take_after_last(&path, '/', &name);
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%.*s.proftools-%d-%u.tmp", (int)(name.start - target),
                     target, gettid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static struct error *replace(const char *path, const struct stat *existing,
                             const struct buffer *contents)
{
    char resolved[PATH_MAX], temporary[PATH_MAX];
    const char *target = existing ? realpath(path, resolved) : path;
    int descriptor = target ? create_beside(target, temporary) : -1;
    if (descriptor < 0)
        return error_system("%s: cannot write", path);
    bool written = (!existing || fchmod(descriptor, existing->st_mode & 0777) == 0) &&
                   write_all(descriptor, contents) && fsync(descriptor) == 0;
    if (close_after(descriptor, written) && rename(temporary, target) == 0)
        return NULL;
    struct error *error = error_system("%s: cannot write", path);
    unlink(temporary);
    return error;
}

static struct error *write_file(const char *path, const struct buffer *contents)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) { /* a device or a pipe cannot be renamed over */
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        if (descriptor < 0 || !close_after(descriptor, write_all(descriptor, contents)))
            return error_system("%s: cannot write", path);
        return NULL;
    }
    /* Ctrl-C waits, so that it cannot leave the temporary file behind. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    struct error *error = replace(path, exists ? &status : NULL, contents);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

struct error *output_write(const char *path, const struct buffer *contents)
{
    TRY(buffer_status(contents));
    if (output_is_standard(path))
        return write_all(STDOUT_FILENO, contents) ? NULL : error_system("<stdout>: cannot write");
    struct slice name = slice_of(path);
    if (!take_suffix(&name, ".gz"))
        return write_file(path, contents);
    CLEANUP(buffer_deinit) struct buffer packed = {0};
    TRY(gzip(contents, &packed));
    return write_file(path, &packed);
}

struct error *output_check(const char *path)
{
    if (output_is_standard(path))
        return NULL;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return error_new("%s: cannot write: it is a folder", path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    if (access(exists && !S_ISREG(status.st_mode) ? path : dirname(folder), W_OK) != 0)
        return error_system("%s: cannot write", path);
    return NULL;
}
