#include "record/loaded.h"

#include "base/hash.h"
#include "base/path.h"
#include "model/run_facts.h"

#include <endian.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

void loaded_code_deinit(struct loaded_code *code)
{
    vector_release(&code->parts);
    vector_release(&code->files);
    arena_deinit(&code->arena);
}

struct error *loaded_code_add(struct loaded_code *code, struct slice name, struct slice contents)
{
    uint64_t seed = hash_bytes(name.start, slice_length(name), 0);
    TRY_ALLOCATE(
        VECTOR_PUSH(&code->parts, hash_bytes(contents.start, slice_length(contents), seed)));
    return NULL;
}

struct error *loaded_code_add_path(struct loaded_code *code, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return NULL;
    const char *copy = arena_string(&code->arena, real);
    TRY_ALLOCATE(copy && VECTOR_PUSH(&code->files, copy));
    return NULL;
}

struct error *loaded_code_add_file(struct loaded_code *code, const char *path)
{
    struct slice contents;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !file_map(path, &contents)) {
        code->is_incomplete = true;
        return NULL;
    }
    struct error *error = loaded_code_add(code, slice_of(basename(path)), contents);
    file_unmap(contents);
    return error ? error : loaded_code_add_path(code, path);
}

static int compare_parts(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct error *loaded_code_note(struct loaded_code *code, struct profile *profile)
{
    name_list files = {code->files.items, code->files.length};
    names_sort_unique(&files);
    TRY(names_unite(&profile->arena, &profile->loaded, files));
    if (code->is_incomplete)
        return NULL;
    uint64_t digest = 0;
    SORT(code->parts, compare_parts);
    FOR_EACH (part, code->parts) {
        uint64_t bytes = htole64(*part);
        if (part == code->parts.items || part[-1] != *part)
            digest = hash_bytes(&bytes, sizeof bytes, digest);
    }
    return profile_note_digest(profile, KEY_LOADED, digest);
}
