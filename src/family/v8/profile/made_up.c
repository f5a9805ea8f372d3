#include "family/v8/profile/made_up.h"

#include "base/memory.h"
#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/script/vocabulary.h"

#include <unistd.h>

static bool is_recorded(const struct v8_log *log)
{
    FOR_EACH (script, log->scripts) {
        if (strstr((*script)->url, RECORDER_SCRIPT))
            return true;
    }
    return false;
}

/* A package's path may lead into an archive, and node has names for code that is in no file. */
static bool is_real(const char *path)
{
    static const char *const nodes_own[] = {
        "[eval]",          "[eval1]",       "[eval]-wrapper",        "[stdin]",
        "[stdin]-wrapper", "[worker eval]", "[worker eval]-wrapper", NULL};
    return name_is_library(path) || slice_find_word(slice_of(basename(path)), nodes_own) >= 0 ||
           access(path, F_OK) == 0;
}

/* As "page.js" is, and `join(__dirname, 'page.js')`. */
static bool is_spelled(const struct vocabulary *vocabulary, const struct script *script,
                       struct buffer *folder)
{
    const char *file = basename(script->path);
    folder->length = 0;
    put_slice(folder, (struct slice){script->path, file});
    put_char(folder, '.');
    return vocabulary_has(vocabulary, slice_of(script->url)) ||
           vocabulary_has(vocabulary, slice_of(script->path)) ||
           (vocabulary_has(vocabulary, slice_of(file)) && access(buffer_string(folder), F_OK) == 0);
}

/* A compiler that runs in memory repeats the filename in its map. */
static bool maps_to_real_files(const struct source_map *map)
{
    const struct original_file *last = NULL;
    FOR_EACH (place, map->places) {
        if (place->file && place->file != last && !is_real(place->file->path))
            return false;
        last = place->file ? place->file : last;
    }
    return true;
}

struct error *hide_made_up_paths(struct v8_log *log)
{
    CLEANUP(vector_release) VECTOR(struct script *) real = {0};
    CLEANUP(vector_release) VECTOR(struct script *) doubted = {0};
    CLEANUP(vocabulary_deinit) struct vocabulary vocabulary = {0};
    CLEANUP(buffer_deinit) struct buffer folder = {0};
    if (!is_recorded(log))
        return NULL;
    FOR_EACH (script, log->scripts) {
        if ((*script)->path)
            TRY_ALLOCATE(is_real((*script)->path) ? VECTOR_PUSH(&real, *script)
                                                  : VECTOR_PUSH(&doubted, *script));
    }
    FOR_EACH (script, real)
        TRY(doubted.length ? vocabulary_add(&vocabulary, *script) : NULL);
    FOR_EACH (script, doubted) {
        if (is_spelled(&vocabulary, *script, &folder))
            continue;
        (*script)->path = "<script>";
        if (!maps_to_real_files(&(*script)->source_map))
            (*script)->source_map = (struct source_map){0};
    }
    return buffer_status(&folder);
}
