#include "family/jvm/classes/jar.h"

#include "base/cursor.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/name_table.h"
#include "base/path.h"

#include <minizip/unzip.h>

enum { RECORD_BYTES = 46 }; /* of a record of the directory, up to the file's name */

/* On the heap, since minizip keeps a pointer to `cursor` and a `struct jar` may move. */
struct archive {
    unzFile zip;
    struct cursor cursor; /* the "file" that minizip reads */
    struct slice bytes;
    /* For select_record(): */
    struct cursor sought; /* where the last absolute seek led */
    char plain[RECORD_BYTES];
    bool shows_plain; /* every absolute seek leads to `plain` */
    uint64_t shift;   /* added to every absolute seek */
    struct arena arena;
    VECTOR(const char *) names;
    /* Where each name's record is in the directory. minizip's own search reads every record. */
    struct name_table records;
};

static void archive_destroy(struct archive **archive)
{
    if (!*archive)
        return;
    unzClose((*archive)->zip);
    name_table_deinit(&(*archive)->records);
    vector_release(&(*archive)->names);
    arena_deinit(&(*archive)->arena);
    memory_free(*archive);
    *archive = NULL;
}

static void *open_stream(void *context, const void *archive, int mode)
{
    (void)context, (void)mode;
    return (void *)archive;
}

static uLong read_stream(void *context, void *stream, void *out, uLong size)
{
    (void)context;
    struct cursor *cursor = &((struct archive *)stream)->cursor;
    struct slice bytes = cursor_bytes(cursor, MIN_OF(size, cursor_left(cursor)));
    memcpy(out, bytes.start, slice_length(bytes));
    return slice_length(bytes);
}

static ZPOS64_T tell_stream(void *context, void *stream)
{
    (void)context;
    return cursor_offset(&((struct archive *)stream)->cursor);
}

static long seek_stream(void *context, void *stream, ZPOS64_T offset, int origin)
{
    (void)context;
    struct archive *archive = stream;
    if (origin == ZLIB_FILEFUNC_SEEK_SET && archive->shows_plain) {
        archive->cursor =
            cursor_over((struct slice){archive->plain, archive->plain + RECORD_BYTES});
    } else if (origin == ZLIB_FILEFUNC_SEEK_SET) {
        archive->cursor = cursor_over(archive->bytes);
        cursor_bytes(&archive->cursor, offset + archive->shift);
        archive->sought = archive->cursor;
    } else {
        cursor_bytes(&archive->cursor,
                     origin == ZLIB_FILEFUNC_SEEK_END ? cursor_left(&archive->cursor) : offset);
    }
    return 0; /* past the end, it is the next read that fails, as with fseek() */
}

static int close_stream(void *context, void *stream)
{
    (void)context, (void)stream;
    return 0;
}

/* minizip asks this after a short read. Without an error, it would go on with zeros. */
static int stream_error(void *context, void *stream)
{
    (void)context, (void)stream;
    return 1;
}

/*
 * Reads on until something is not a record, and only then looks at the stated count: without
 * zip64, the count of a jar with more than 65,535 files has wrapped.
 */
static struct error *read_directory(struct archive *archive, const char *jar_name)
{
    CLEANUP(memory_release) char *text = memory_resize(NULL, UINT16_MAX, 1);
    TRY_ALLOCATE(text);
    unz_file_info64 file;
    for (ZPOS64_T offset = unzGetOffset64(archive->zip);
         unzSetOffset64(archive->zip, offset) == UNZ_OK &&
         unzGetCurrentFileInfo64(archive->zip, &file, text, UINT16_MAX, NULL, 0, NULL, 0) == UNZ_OK;
         offset +=
         RECORD_BYTES + file.size_filename + file.size_file_extra + file.size_file_comment) {
        size_t known = archive->records.length;
        struct name_entry *entry = name_table_add(&archive->records, &archive->arena, text,
                                                  strnlen(text, file.size_filename));
        TRY_ALLOCATE(entry && VECTOR_PUSH(&archive->names, entry->name));
        if (archive->records.length > known) /* of two files with one name, the first counts */
            entry->number = (size_t)offset;
    }
    unz_global_info64 stated;
    if (unzGetGlobalInfo64(archive->zip, &stated) != UNZ_OK ||
        archive->names.length < stated.number_entry)
        return error_new("%s: cannot read the jar: Zip archive inconsistent", jar_name);
    return NULL;
}

/* minizip allows for a launch script before the archive, whose offsets count from its own start. */
static struct error *open_bytes(struct jar *jar, struct slice bytes, const char *name)
{
    enum { END_RECORD_BYTES = 22 };
    zlib_filefunc64_def stream = {.zopen64_file = open_stream,
                                  .zread_file = read_stream,
                                  .ztell64_file = tell_stream,
                                  .zseek64_file = seek_stream,
                                  .zclose_file = close_stream,
                                  .zerror_file = stream_error};
    /* minizip 1.1 refuses an archive without files. */
    if (slice_is_empty(bytes) ||
        (slice_length(bytes) == END_RECORD_BYTES && slice_starts_with(bytes, "PK\5\6")))
        return NULL;
    struct archive *archive = jar->archive = memory_allocate(1, sizeof *archive);
    TRY_ALLOCATE(archive);
    archive->bytes = bytes;
    archive->cursor = cursor_over(bytes);
    archive->zip = unzOpen2_64(archive, &stream);
    if (!archive->zip)
        return error_new("%s: cannot read the jar: Not a zip archive", name);
    struct error *error = read_directory(archive, name);
    if (error)
        archive_destroy(&jar->archive);
    return error;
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
    archive_destroy(&jar->archive);
    file_unmap(jar->mapping);
    input_deinit(&jar->copy);
}

size_t jar_count(const struct jar *jar)
{
    return jar->archive ? jar->archive->names.length : 0;
}

const char *jar_file_name(const struct jar *jar, size_t number)
{
    return jar->archive->names.items[number];
}

static const struct name_entry *find_record(const struct jar *jar, const char *file)
{
    return jar->archive ? name_table_find(&jar->archive->records, file, strlen(file)) : NULL;
}

bool jar_has(const struct jar *jar, const char *file)
{
    return find_record(jar, file) != NULL;
}

/* `status` is minizip's, or zlib's passed on. */
static struct error *read_error(const struct input *input, int status)
{
    if (status == Z_MEM_ERROR)
        return error_no_memory();
    if (status == UNZ_CRCERROR)
        return error_new("%s: CRC error", input->name);
    if (status == Z_DATA_ERROR || status == Z_BUF_ERROR)
        return error_new("%s: Zlib error: %s", input->name, zError(status));
    return error_new("%s: Zip archive inconsistent", input->name);
}

/* Has nothing left if the record has no zip64 field. */
static struct cursor find_zip64_field(struct cursor record)
{
    enum { NAME_LENGTH_AT = 28, EXTRA_LENGTH_END = 32, ZIP64 = 1 };
    cursor_bytes(&record, NAME_LENGTH_AT);
    uint64_t name_length = cursor_little_endian(&record, 2);
    uint64_t extra_length = cursor_little_endian(&record, 2);
    cursor_bytes(&record, RECORD_BYTES - EXTRA_LENGTH_END + name_length);
    struct cursor extra = cursor_section(&record, extra_length);
    while (cursor_left(&extra)) {
        uint64_t id = cursor_little_endian(&extra, 2);
        struct cursor field = cursor_section(&extra, cursor_little_endian(&extra, 2));
        if (id == ZIP64)
            return field;
    }
    return extra;
}

/*
 * Makes a file minizip's current one. A record may have all ones for its sizes or its offset, and
 * the real values in a zip64 field, which Debian 12's minizip ignores on 64-bit machines. So it
 * is shown a plain record instead, with the offset 0, and the stream adds the real offset.
 */
static bool select_record(struct archive *archive, size_t position)
{
    enum { COMPRESSED_AT = 20, SIZE_AT = 24, EXTRA_LENGTH_AT = 30, OFFSET_AT = 42 };
    static const unsigned places[] = {SIZE_AT, COMPRESSED_AT, OFFSET_AT}; /* the field's order */
    archive->shift = 0;
    if (unzSetOffset64(archive->zip, position) != UNZ_OK)
        return false;
    struct cursor field = find_zip64_field(archive->sought);
    if (!cursor_left(&field))
        return true;
    memcpy(archive->plain, archive->sought.next, RECORD_BYTES);
    memset(archive->plain + EXTRA_LENGTH_AT, 0, 2);
    for (size_t i = 0; i < LENGTH_OF(places); i++) {
        struct cursor record = archive->sought;
        cursor_bytes(&record, places[i]);
        if (cursor_little_endian(&record, 4) != UINT32_MAX)
            continue;
        uint64_t value = cursor_little_endian(&field, 8);
        uint32_t narrow = 0;
        if (places[i] == OFFSET_AT)
            archive->shift = value;
        else
            narrow = htole32((uint32_t)MIN_OF(value, UINT32_MAX - 1));
        memcpy(archive->plain + places[i], &narrow, sizeof narrow);
    }
    archive->shows_plain = true;
    return !field.failed && unzSetOffset64(archive->zip, position) == UNZ_OK;
}

static struct error *open_file(const struct jar *jar, const char *name, const struct input *input,
                               unz_file_info64 *file)
{
    enum { ENCRYPTED = 1, STORED = 0 };
    const struct name_entry *record = find_record(jar, name);
    if (!record)
        return error_new("%s: No such file", input->name);
    unzFile zip = jar->archive->zip;
    bool is_selected = select_record(jar->archive, record->number) &&
                       unzGetCurrentFileInfo64(zip, file, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK;
    jar->archive->shows_plain = false;
    if (!is_selected)
        return read_error(input, UNZ_BADZIPFILE);
    /* minizip would hand over the raw bytes of these. */
    if (file->flag & ENCRYPTED)
        return error_new("%s: No password provided", input->name);
    if (file->compression_method != STORED && file->compression_method != Z_DEFLATED)
        return error_new("%s: Compression method not supported", input->name);
    int status = unzOpenCurrentFile(zip);
    return status == UNZ_OK ? NULL : read_error(input, status);
}

struct error *jar_read(const struct jar *jar, const char *name, struct input *input)
{
    enum { CHUNK_BYTES = 64 << 10 };
    struct slice rest = slice_of(name);
    size_t most = take_suffix(&rest, ".jar") ? LIMIT_INPUT_BYTES : (size_t)64 << 20;
    struct buffer *bytes = &input->storage;
    unz_file_info64 file = {0};
    TRY(open_file(jar, name, input, &file));
    int got = 1;
    while (got > 0 && bytes->length <= most && buffer_reserve(bytes, CHUNK_BYTES)) {
        got = unzReadCurrentFile(jar->archive->zip, bytes->data + bytes->length, CHUNK_BYTES);
        bytes->length += (size_t)MAX_OF(got, 0);
    }
    int closed = unzCloseCurrentFile(jar->archive->zip);
    input->text = buffer_slice(bytes);
    TRY(buffer_status(bytes));
    if (got > 0)
        return error_new("%s: larger than the limit of %zu MiB", input->name, most >> 20);
    if (got || closed)
        return read_error(input, got ? got : closed);
    /* minizip checks the CRC only of a file that reached its stated length. */
    return bytes->length == file.uncompressed_size ? NULL : read_error(input, UNZ_BADZIPFILE);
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
