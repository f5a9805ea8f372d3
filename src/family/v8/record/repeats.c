#include "family/v8/record/repeats.h"

#include "base/hash.h"
#include "base/input.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE_LOG_BYTES = 32 << 20, BLOCK_BYTES = 512, REMEMBERED_LINES = 1024 };

/* Without the time, which is all that differs. Empty for other kinds of line. */
static struct slice repeatable_part(struct slice line)
{
    struct slice time;
    bool repeats = take_prefix(&line, "map,NormalizeCached,") || take_prefix(&line, "map-details,");
    return repeats && take_until(&line, ",", &time) ? line : slice_of("");
}

/* Any other line but a sample may give an address a new meaning, and so starts a new stretch. */
void put_without_repeats(struct buffer *out, struct slice *text)
{
    struct {
        struct slice part;
        size_t stretch;
    } seen[REMEMBERED_LINES] = {0};
    size_t stretch = 1;
    for (struct slice line; take_until(text, "\n", &line);) {
        struct slice part = repeatable_part(line);
        size_t length = slice_length(part);
        if (length) {
            size_t slot = (size_t)(hash_bytes(part.start, length, 0) % REMEMBERED_LINES);
            if (seen[slot].stretch == stretch && slice_length(seen[slot].part) == length &&
                !memcmp(seen[slot].part.start, part.start, length))
                continue;
            seen[slot].part = part;
            seen[slot].stretch = stretch;
        } else if (!slice_starts_with(line, "tick,")) {
            stretch++;
        }
        put_slice(out, line);
        put_char(out, '\n');
    }
}

static const char *kept_path(struct arena *arena, const char *path)
{
    const char *name = basename(path);
    return arena_format(arena, "%.*skept-%s", (int)(name - path), path, name);
}

static uint64_t room_of(const char *path)
{
    struct stat status;
    return stat(path, &status) ? 0 : (uint64_t)status.st_blocks * BLOCK_BYTES;
}

static void close_descriptor(const int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
}

static struct error *append(const char *path, const struct buffer *lines)
{
    FILE *file = fopen(path, "ae");
    if (!file)
        return error_system("%s", path);
    bool is_written = fwrite(lines->data, 1, lines->length, file) == lines->length;
    return fclose(file) || !is_written ? error_system("%s", path) : NULL;
}

static struct error *move_lines(const char *path, const char *kept)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    CLEANUP(buffer_deinit) struct buffer lines = {0};
    CLEANUP(close_descriptor) int log = open(path, O_RDWR | O_CLOEXEC);
    char chunk[1 << 16];
    if (log < 0)
        return error_system("%s", path);
    off_t size = lseek(log, 0, SEEK_END), end = lseek(log, 0, SEEK_DATA);
    for (ssize_t length; end >= 0 && end < size && (length = read(log, chunk, sizeof chunk)) > 0;
         end += length)
        put_bytes(&text, chunk, (size_t)length);
    TRY(buffer_status(&text));
    struct slice rest = buffer_slice(&text);
    while (!slice_is_empty(rest) && !*rest.start) /* the last hole ended within a block */
        rest.start++;
    put_without_repeats(&lines, &rest);
    TRY(buffer_status(&lines));
    if (!lines.length)
        return NULL;
    if (!fallocate(log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                   end - (off_t)slice_length(rest)))
        return append(kept, &lines);
    return access(kept, F_OK) ? NULL : error_system("%s", path);
}

/* Past the end of the file, so that nothing is lost. */
static bool can_have_holes(const char *path)
{
    CLEANUP(close_descriptor) int log = open(path, O_WRONLY | O_CLOEXEC);
    return log >= 0 &&
           !fallocate(log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)1 << 40, 1);
}

struct error *shrink_log(struct arena *arena, const char *path, uint64_t *bytes)
{
    const char *kept = kept_path(arena, path);
    TRY_ALLOCATE(kept);
    if (room_of(path) > LARGE_LOG_BYTES && can_have_holes(path))
        TRY(move_lines(path, kept));
    *bytes += room_of(path) + room_of(kept);
    return NULL;
}

struct error *finish_log(struct arena *arena, const char **path)
{
    const char *log = *path, *kept = kept_path(arena, log);
    TRY_ALLOCATE(kept);
    if (access(kept, F_OK))
        return NULL;
    *path = kept;
    return move_lines(log, kept);
}
