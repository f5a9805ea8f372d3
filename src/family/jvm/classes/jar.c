#include "family/jvm/classes/jar.h"

#include "base/cursor.h"
#include "base/limits.h"
#include "base/path.h"

#include <zip.h>

/*
 * A launch script may stand before the archive, whose offsets then count from its own start. The
 * end record says where the directory should be, and the directory ends where that record begins.
 */
static struct slice without_launch_script(struct slice bytes)
{
    enum { END_RECORD_BYTES = 22, SIZE_FIELD = 12, ZIP64_LOCATOR_BYTES = 20 };
    size_t length = slice_length(bytes);
    for (size_t back = END_RECORD_BYTES; back <= MIN_OF(length, END_RECORD_BYTES + UINT16_MAX);
         back++) {
        struct slice record = {bytes.end - back, bytes.end};
        if (!slice_starts_with(record, "PK\5\6"))
            continue;
        struct cursor cursor = cursor_over(record);
        cursor_bytes(&cursor, SIZE_FIELD);
        uint64_t directory_end = cursor_little_endian(&cursor, 4);
        directory_end += cursor_little_endian(&cursor, 4);
        bool is_zip64 =
            length - back >= ZIP64_LOCATOR_BYTES &&
            slice_starts_with((struct slice){record.start - ZIP64_LOCATOR_BYTES, record.end},
                              "PK\6\7");
        if (!is_zip64 && directory_end <= length - back)
            bytes.start = record.start - directory_end;
        break;
    }
    return bytes;
}

static struct error *open_bytes(struct jar *jar, struct slice bytes, const char *name)
{
    CLEANUP(zip_error_fini) zip_error_t cause;
    zip_error_init(&cause);
    bytes = without_launch_script(bytes);
    zip_source_t *source = zip_source_buffer_create(bytes.start, slice_length(bytes), 0, &cause);
    jar->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (jar->zip)
        return NULL;
    zip_source_free(source);
    return error_new("%s: cannot read the jar: %s", name, zip_error_strerror(&cause));
}

struct error *jar_open(struct jar *jar, const char *path)
{
    if (!file_map(path, &jar->mapping))
        return error_system("%s: cannot read the jar", path);
    return open_bytes(jar, jar->mapping, path);
}

struct error *jar_open_inner(struct jar *jar, const struct jar *outer, const char *file,
                             const char *name)
{
    jar->copy.name = name;
    TRY(jar_read(outer, file, &jar->copy));
    return open_bytes(jar, jar->copy.text, name);
}

void jar_deinit(struct jar *jar)
{
    if (jar->zip)
        zip_discard(jar->zip);
    file_unmap(jar->mapping);
    input_deinit(&jar->copy);
}

size_t jar_count(const struct jar *jar)
{
    return jar->zip ? (size_t)zip_get_num_entries(jar->zip, 0) : 0;
}

const char *jar_file_name(const struct jar *jar, size_t number)
{
    const char *name = zip_get_name(jar->zip, number, ZIP_FL_ENC_RAW);
    return name ? name : "";
}

bool jar_has(const struct jar *jar, const char *file)
{
    return jar->zip && zip_name_locate(jar->zip, file, 0) >= 0;
}

struct error *jar_read(const struct jar *jar, const char *name, struct input *input)
{
    enum { CHUNK_BYTES = 64 << 10 };
    struct slice rest = slice_of(name);
    size_t most = take_suffix(&rest, ".jar") ? LIMIT_INPUT_BYTES : (size_t)64 << 20;
    struct buffer *bytes = &input->storage;
    zip_file_t *file = zip_fopen(jar->zip, name, 0);
    if (!file)
        return error_new("%s: %s", input->name, zip_strerror(jar->zip));
    zip_int64_t got = 1;
    while (got > 0 && bytes->length <= most && buffer_reserve(bytes, CHUNK_BYTES)) {
        got = zip_fread(file, bytes->data + bytes->length, CHUNK_BYTES);
        bytes->length += (size_t)MAX_OF(got, 0);
    }
    struct error *error = buffer_status(bytes);
    if (got && !error)
        error = got < 0
                    ? error_new("%s: %s", input->name, zip_file_strerror(file))
                    : error_new("%s: larger than the limit of %zu MiB", input->name, most >> 20);
    zip_fclose(file);
    input->text = buffer_slice(bytes);
    return error;
}

/* A long value goes on in lines that start with a blank. A blank may end a line, and counts. */
struct error *jar_put_class_path(const struct jar *jar, struct buffer *out)
{
    CLEANUP(input_deinit) struct input manifest = {.name = "META-INF/MANIFEST.MF"};
    if (!jar_has(jar, manifest.name))
        return NULL;
    TRY(jar_read(jar, manifest.name, &manifest));
    const char *start = slice_find_line(manifest.text, "Class-Path: ");
    struct slice rest = {start ? start + strlen("Class-Path:") : manifest.text.end,
                         manifest.text.end};
    for (struct slice line; take_prefix(&rest, " ") && take_item(&rest, "\n", &line);) {
        take_suffix(&line, "\r");
        put_slice(out, line);
    }
    return buffer_status(out);
}

void put_url_path(struct buffer *path, struct slice url)
{
    while (!slice_is_empty(url)) {
        struct slice escape = {url.start, url.start + MIN_OF(slice_length(url), 3)};
        uint64_t byte;
        if (slice_length(escape) == 3 && take_prefix(&escape, "%") && take_hex(&escape, &byte) &&
            slice_is_empty(escape)) {
            put_char(path, (char)byte);
            url.start = escape.end;
        } else {
            put_char(path, *url.start++);
        }
    }
}
