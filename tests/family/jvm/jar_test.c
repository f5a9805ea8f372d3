#include "family/jvm/classes/jar.h"
#include "support/profiles.h"

#include "base/cursor.h"

#include <minizip/zip.h>
#include <stdio.h>

#define SCRIPT "#!/bin/sh\nexec java -jar \"$0\"\n"

static void add_file(zipFile zip, const char *name, const char *text, int method)
{
    ck_assert(!zipOpenNewFileInZip64(zip, name, NULL, NULL, 0, NULL, 0, NULL, method, 1, 0) &&
              !zipWriteInFileInZip(zip, text, (unsigned)strlen(text)) && !zipCloseFileInZip(zip));
}

/* A jar whose files are named 0, 1 and so on, and hold "file 0", "file 1". */
static struct slice numbered_jar(unsigned count, int method)
{
    zipFile zip = zipOpen64(scratch_path("made.jar"), APPEND_STATUS_CREATE);
    for (unsigned i = 0; i < count; i++)
        add_file(zip, formatted("%u", i), formatted("file %u", i), method);
    ck_assert(!zipClose(zip, NULL));
    return file_contents(scratch_path("made.jar"));
}

static struct error *open_joined(struct jar *jar, const char *prefix, struct slice bytes)
{
    FILE *file = fopen(scratch_path("a.jar"), "w");
    ck_assert(file && fputs(prefix, file) >= 0);
    ck_assert(fwrite(bytes.start, 1, slice_length(bytes), file) == slice_length(bytes));
    ck_assert(!fclose(file));
    return jar_open(jar, scratch_path("a.jar"));
}

/* Fails the test if the file can be read, and holds anything else. */
static struct error *read_expecting(const struct jar *jar, const char *name, const char *expected)
{
    CLEANUP(input_deinit) struct input input = {.name = name};
    TRY(jar_read(jar, name, &input));
    ck_assert(slice_equals(input.text, expected));
    return NULL;
}

TEST_LOOP(a_jar_may_follow_a_launch_script, 4)
{
    CLEANUP(jar_deinit) struct jar jar = {0};
    assert_ok(open_joined(&jar, _i & 1 ? SCRIPT : "", numbered_jar(3, _i & 2 ? Z_DEFLATED : 0)));
    ck_assert_uint_eq(jar_count(&jar), 3);
    ck_assert_str_eq(jar_file_name(&jar, 1), "1");
    ck_assert(!jar_has(&jar, "3"));
    assert_ok(read_expecting(&jar, "2", "file 2"));
    assert_ok(read_expecting(&jar, "0", "file 0"));
    assert_error(read_expecting(&jar, "3", ""), "3: No such file");
}
END_TEST

TEST_LOOP(a_jar_may_have_no_files, 2)
{
    CLEANUP(jar_deinit) struct jar jar = {0};
    assert_ok(open_joined(&jar, _i ? SCRIPT : "", numbered_jar(0, 0)));
    ck_assert(!jar_count(&jar) && !jar_has(&jar, "0"));
}
END_TEST

static void put_little_endian(struct buffer *out, uint64_t value)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        put_char(out, (char)(value >> shift));
}

/* numbered_jar(2, method), with every size and offset of its directory in a zip64 field. */
static struct slice zip64_jar(int method)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct slice bytes = numbered_jar(2, method);
    const char *start = slice_find(bytes, "PK\1\2");
    struct cursor records = cursor_over((struct slice){start, bytes.end});
    put_slice(&out, (struct slice){bytes.start, start});
    size_t directory = out.length;
    for (int i = 0; i < 2; i++) {
        put_slice(&out, cursor_bytes(&records, 20));
        uint64_t compressed = cursor_little_endian(&records, 4);
        uint64_t size = cursor_little_endian(&records, 4);
        cursor_bytes(&records, 14);
        uint64_t offset = cursor_little_endian(&records, 4);
        put_little_endian(&out, UINT64_MAX);
        put_bytes(&out, "\1\0\34\0\0\0\0\0\0\0\0\0\0\0\377\377\377\377", 18);
        put_slice(&out, cursor_bytes(&records, 1)); /* the name */
        put_bytes(&out, "\1\0\30\0", 4);
        put_little_endian(&out, size);
        put_little_endian(&out, compressed);
        put_little_endian(&out, offset);
    }
    size_t directory_end = out.length;
    put_string(&out, "PK\6\6");
    put_little_endian(&out, 44);
    put_bytes(&out, "-\0-\0\0\0\0\0\0\0\0\0", 12); /* versions and disks */
    put_little_endian(&out, 2);
    put_little_endian(&out, 2);
    put_little_endian(&out, directory_end - directory);
    put_little_endian(&out, directory);
    put_bytes(&out, "PK\6\7\0\0\0\0", 8);
    put_little_endian(&out, directory_end);
    put_bytes(&out, "\1\0\0\0PK\5\6\0\0\0\0\377\377\377\377", 16);
    put_little_endian(&out, UINT64_MAX);
    put_bytes(&out, "\0\0", 2);
    const char *copy = arena_text(test_arena(), out.data, out.length);
    return (struct slice){copy, copy + out.length};
}

TEST_LOOP(a_jar_may_be_zip64, 2)
{
    CLEANUP(jar_deinit) struct jar jar = {0};
    assert_ok(open_joined(&jar, "", zip64_jar(_i ? Z_DEFLATED : 0)));
    ck_assert_uint_eq(jar_count(&jar), 2);
    assert_ok(read_expecting(&jar, "1", "file 1"));
    assert_ok(read_expecting(&jar, "0", "file 0"));
}
END_TEST

TEST_LOOP(a_damaged_jar_never_gives_wrong_bytes, 4)
{
    int method = _i & 1 ? Z_DEFLATED : 0;
    struct slice whole = _i & 2 ? zip64_jar(method) : numbered_jar(1, method);
    size_t length = slice_length(whole);
    for (size_t i = 0; i < 2 * length; i++) {
        CLEANUP(jar_deinit) struct jar jar = {0};
        char *bytes = arena_text(test_arena(), whole.start, length);
        bytes[i / 2] = (char)(bytes[i / 2] ^ (i % 2 ? 0x01 : 0xff));
        struct error *error = open_joined(&jar, "", (struct slice){bytes, bytes + length});
        ck_assert(!error || !jar_count(&jar));
        error_destroy(error ? error : read_expecting(&jar, "0", "file 0"));
    }
    /* A zip64 jar does not need its last record. */
    while (!(_i & 2) && --whole.end > whole.start) {
        CLEANUP(jar_deinit) struct jar jar = {0};
        assert_error(open_joined(&jar, "", whole), "cannot read the jar: Not a zip archive");
    }
}
END_TEST
