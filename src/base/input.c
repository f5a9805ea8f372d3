#include "base/input.h"

#include "base/escape.h"
#include "base/limits.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 64 << 10, LONG_LINE_BYTES = 1000 };

static struct error *too_large(const struct input *input)
{
    return error_new("%s: larger than the limit of %zu MiB, uncompressed", input->name,
                     LIMIT_INPUT_BYTES >> 20);
}

static void replace_storage(struct input *input, struct buffer *replacement)
{
    buffer_deinit(&input->storage);
    input->storage = *replacement;
    *replacement = (struct buffer){0};
}

static size_t room_in(const struct buffer *buffer)
{
    return MIN_OF(buffer->capacity - 1, LIMIT_INPUT_BYTES + CHUNK_BYTES) - buffer->length;
}

/* Not by mmap(), since a file that is overwritten meanwhile would change behind its checksum. */
static struct error *read_all(struct input *input, int descriptor)
{
    struct buffer *storage = &input->storage;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > LIMIT_INPUT_BYTES)
            return too_large(input);
        size_t size = (size_t)status.st_size + CHUNK_BYTES;
        if (size >= storage->capacity) { /* a block that is moved would lose its huge pages */
            buffer_deinit(storage);
            TRY_ALLOCATE(buffer_reserve(storage, size + size / 8));
        }
    }
    while (storage->length <= LIMIT_INPUT_BYTES) {
        TRY_ALLOCATE(buffer_reserve(storage, CHUNK_BYTES));
        ssize_t got = read(descriptor, storage->data + storage->length, room_in(storage));
        if (got == 0)
            return NULL;
        if (got > 0)
            storage->length += (size_t)got;
        else if (errno != EINTR)
            return error_system("%s", input->name);
    }
    return too_large(input);
}

/* Tape and block devices fill a file up with zeros, which gzip ignores. */
static bool is_padding(const Bytef *bytes, size_t length)
{
    return !length || (!*bytes && !memcmp(bytes, bytes + 1, length - 1));
}

static struct error *gunzip(struct input *input)
{
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    CLEANUP(inflateEnd)
    z_stream stream = {.next_in = (Bytef *)input->storage.data,
                       .avail_in = (uInt)input->storage.length};
    TRY_ALLOCATE(inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK);
    for (int status = Z_OK;
         status != Z_STREAM_END || !is_padding(stream.next_in, stream.avail_in);) {
        if (status == Z_STREAM_END) /* `cat a.gz b.gz` is one valid file */
            inflateReset(&stream);
        TRY_ALLOCATE(buffer_reserve(&plain, CHUNK_BYTES));
        stream.next_out = (Bytef *)plain.data + plain.length;
        stream.avail_out = (uInt)room_in(&plain);
        status = inflate(&stream, Z_NO_FLUSH);
        plain.length = (size_t)((char *)stream.next_out - plain.data);
        TRY_ALLOCATE(status != Z_MEM_ERROR);
        if (status != Z_OK && status != Z_STREAM_END)
            return error_new("%s: byte %zu: the gzip data is %s", input->name,
                             input->storage.length - stream.avail_in,
                             status == Z_BUF_ERROR ? "cut off" : "damaged");
        if (plain.length > LIMIT_INPUT_BYTES)
            return too_large(input);
    }
    replace_storage(input, &plain);
    return NULL;
}

/* Not by iconv(), whose UTF-16 is a shared object that the npm package's static program lacks. */
static struct error *convert_utf16(struct input *input)
{
    CLEANUP(buffer_deinit) struct buffer utf8 = {0};
    TRY_ALLOCATE(buffer_reserve(&utf8, input->storage.length / 2 * 3));
    size_t sound = put_utf16(&utf8, buffer_slice(&input->storage));
    if (sound < input->storage.length)
        return error_new("%s: byte %zu: the UTF-16 text is damaged or cut off", input->name, sound);
    replace_storage(input, &utf8);
    return NULL;
}

static struct error *decode(struct input *input)
{
    if (slice_starts_with(buffer_slice(&input->storage), "\x1f\x8b"))
        TRY(gunzip(input));
    if (slice_starts_with(buffer_slice(&input->storage), "\xff\xfe") ||
        slice_starts_with(buffer_slice(&input->storage), "\xfe\xff"))
        TRY(convert_utf16(input));
    input->text = buffer_slice(&input->storage);
    take_prefix(&input->text, "\xef\xbb\xbf");
    return NULL;
}

struct error *input_open(struct input *input, const char *path)
{
    *input = (struct input){0};
    return input_reopen(input, path);
}

struct error *input_reopen(struct input *input, const char *path)
{
    bool standard = !strcmp(path, "-");
    struct buffer storage = {.data = input->storage.data, .capacity = input->storage.capacity};
    *input = (struct input){.name = standard ? "<stdin>" : path, .storage = storage};
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system("%s", path);
    struct error *error = read_all(input, descriptor);
    if (!standard)
        close(descriptor);
    return error_name_file(error ? error : decode(input), input->name);
}

struct error *input_from_bytes(struct input *input, const char *name, const void *bytes,
                               size_t length)
{
    *input = (struct input){.name = name};
    if (length > LIMIT_INPUT_BYTES)
        return too_large(input);
    TRY_ALLOCATE(buffer_reserve(&input->storage, length));
    put_bytes(&input->storage, bytes, length);
    return decode(input);
}

void input_deinit(struct input *input)
{
    buffer_deinit(&input->storage);
}

struct error *input_locate(const struct input *input, const char *place, struct error *cause)
{
    struct slice before = {input->text.start, place}, skipped;
    size_t line = 1;
    while (take_until(&before, "\n", &skipped))
        line++;
    if (line == 1 && slice_length(before) > LONG_LINE_BYTES)
        return error_wrap(cause, "%s: byte %zu", input->name, slice_length(before));
    return error_wrap(cause, "%s:%zu:%zu", input->name, line, slice_length(before) + 1);
}

struct error *input_error(const struct input *input, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *cause = error_from_list(format, arguments);
    va_end(arguments);
    return input_locate(input, place, cause);
}

struct error *input_check_line(const struct input *input, struct slice line)
{
    if (slice_length(line) <= LIMIT_LINE_BYTES)
        return NULL;
    return input_error(input, line.start, "the line is longer than the limit of %zu MiB",
                       LIMIT_LINE_BYTES >> 20);
}

struct error *input_check_conflict(const struct input *input)
{
    const char *marker = slice_find_line(input->text, "<<<<<<< ");
    if (!marker)
        marker = slice_find_line(input->text, ">>>>>>> ");
    if (!marker)
        return NULL;
    return input_error(input, marker, "an unresolved merge conflict; keep one side of the file");
}
