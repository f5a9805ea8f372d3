#include "family/jvm/classes/class_path.h"

#include <glob.h>
#include <sys/stat.h>
#include <zip.h>

enum { MOST_CLASS_BYTES = 64 << 20 };

void class_path_deinit(struct class_path *class_path)
{
    FOR_EACH (entry, class_path->entries) {
        if (entry->jar)
            zip_discard(entry->jar);
    }
    vector_release(&class_path->entries);
    arena_deinit(&class_path->arena);
}

static struct error *add_entry(struct class_path *class_path, const char *path,
                               bool warn_if_missing)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) {
        if (warn_if_missing)
            warn_user(class_path->warnings, "%s: no such folder or jar on the class path", path);
        return NULL;
    }
    struct class_path_entry entry = {.path = arena_string(&class_path->arena, path),
                                     .is_folder = S_ISDIR(status.st_mode)};
    TRY_ALLOCATE(entry.path && VECTOR_PUSH(&class_path->entries, entry));
    return NULL;
}

struct error *class_path_add(struct class_path *class_path, const char *path, bool warn_if_missing)
{
    struct slice rest = slice_of(path);
    if (!take_suffix(&rest, "*"))
        return add_entry(class_path, path, warn_if_missing);
    CLEANUP(globfree) glob_t jars = {0};
    const char *pattern = arena_format(&class_path->arena, "%s.[jJ][aA][rR]", path);
    TRY_ALLOCATE(pattern && glob(pattern, 0, NULL, &jars) != GLOB_NOSPACE);
    for (size_t i = 0; i < jars.gl_pathc; i++)
        TRY(add_entry(class_path, jars.gl_pathv[i], warn_if_missing));
    return NULL;
}

static void open_jar(const struct class_path *class_path, struct class_path_entry *entry)
{
    int code = 0;
    entry->is_opened = true;
    entry->jar = zip_open(entry->path, ZIP_RDONLY, &code);
    if (entry->jar)
        return;
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    warn_user(class_path->warnings, "%s: cannot read the jar: %s; its classes get no source lines",
              entry->path, zip_error_strerror(&cause));
    zip_error_fini(&cause);
}

static struct error *read_from_jar(struct zip *jar, zip_uint64_t index, struct input *input)
{
    enum { CHUNK_BYTES = 64 << 10 };
    struct buffer *bytes = &input->storage;
    zip_file_t *file = zip_fopen_index(jar, index, 0);
    if (!file)
        return error_new("%s: %s", input->name, zip_strerror(jar));
    zip_int64_t got = 1;
    while (got > 0 && bytes->length <= MOST_CLASS_BYTES && buffer_reserve(bytes, CHUNK_BYTES)) {
        got = zip_fread(file, bytes->data + bytes->length, CHUNK_BYTES);
        bytes->length += (size_t)MAX_OF(got, 0);
    }
    struct error *error = buffer_status(bytes);
    if (got && !error)
        error = error_new("%s: %s", input->name,
                          got < 0 ? zip_file_strerror(file) : "larger than the limit of 64 MiB");
    zip_fclose(file);
    input->text = buffer_slice(bytes);
    return error;
}

struct error *class_path_read(struct class_path *class_path, const char *file, struct input *input)
{
    FOR_EACH (entry, class_path->entries) {
        if (!entry->is_folder && !entry->is_opened)
            open_jar(class_path, entry);
        zip_int64_t index = entry->jar ? zip_name_locate(entry->jar, file, ZIP_FL_ENC_RAW) : -1;
        if (!entry->is_folder && index < 0)
            continue;
        struct stat status;
        const char *name = arena_format(&class_path->arena, "%s%s/%s", entry->path,
                                        entry->is_folder ? "" : "!", file);
        TRY_ALLOCATE(name);
        if (!entry->is_folder) {
            input->name = name;
            return read_from_jar(entry->jar, (zip_uint64_t)index, input);
        }
        if (stat(name, &status) == 0 && S_ISREG(status.st_mode))
            return input_open(input, name);
    }
    return NULL;
}
