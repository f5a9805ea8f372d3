#include "base/output.h"

#include "base/destination.h"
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

/* Only root may give a file away, and others may still keep a group that they are in. */
static bool keep_access(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    return fchmod(descriptor, old->st_mode & 0777) == 0;
}

static bool replace(const struct destination *target, const struct buffer *contents)
{
    char temporary[PATH_MAX];
    int descriptor = create_beside(target->path, temporary);
    if (descriptor < 0)
        return false;
    bool written = (target->kind == DESTINATION_NEW || keep_access(descriptor, &target->status)) &&
                   write_all(descriptor, contents) && fsync(descriptor) == 0;
    if (close_after(descriptor, written) && rename(temporary, target->path) == 0)
        return true;
    int first_errno = errno;
    unlink(temporary);
    errno = first_errno;
    return false;
}

static bool write_to(const struct destination *target, const struct buffer *contents)
{
    if (target->kind == DESTINATION_DESCRIPTOR)
        return write_all(target->descriptor, contents);
    if (target->kind == DESTINATION_STREAM) {
        int descriptor = open(target->path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return descriptor >= 0 && close_after(descriptor, write_all(descriptor, contents));
    }
    /* Ctrl-C waits, so that it cannot leave the temporary file behind. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    bool written = replace(target, contents);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return written;
}

static struct error *write_file(const char *path, const struct buffer *contents)
{
    struct destination target;
    return destination_find(path, &target) && write_to(&target, contents)
               ? NULL
               : error_system("%s: cannot write", path);
}

struct error *output_write(const char *path, const struct buffer *contents)
{
    if (contents->failed)
        return error_name_file(error_no_memory(), output_is_standard(path) ? "<stdout>" : path);
    if (output_is_standard(path))
        return write_all(STDOUT_FILENO, contents) ? NULL : error_system("<stdout>: cannot write");
    struct slice name = slice_of(path);
    if (!take_suffix(&name, ".gz"))
        return write_file(path, contents);
    CLEANUP(buffer_deinit) struct buffer packed = {0};
    TRY(error_name_file(gzip(contents, &packed), path));
    return write_file(path, &packed);
}

static bool is_writable(struct destination *target)
{
    if (target->kind != DESTINATION_DESCRIPTOR)
        return access(target->kind == DESTINATION_STREAM ? target->path : dirname(target->path),
                      W_OK) == 0;
    int flags = fcntl(target->descriptor, F_GETFL);
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

struct error *output_check(const char *path)
{
    struct destination target;
    if (output_is_standard(path))
        return NULL;
    bool is_found = destination_find(path, &target);
    if (is_found && target.kind == DESTINATION_STREAM && S_ISDIR(target.status.st_mode))
        return error_new("%s: cannot write: it is a folder", path);
    return is_found && is_writable(&target) ? NULL : error_system("%s: cannot write", path);
}
