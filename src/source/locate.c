#include "source/locate.h"

#include "base/escape.h"
#include "base/input.h"
#include "base/path.h"

#include <glob.h>
#include <sys/stat.h>

enum { CONTEXT_LINES = 2, LONGEST_QUOTE = 300 };

struct source_file {
    const char *path;
    name_list lines; /* empty if it was not found */
};

const char *source_quote(const struct source_place *place)
{
    if (!place->excerpt.length)
        return NULL;
    const char *line = place->excerpt.items[place->line - place->excerpt_line];
    return line + strspn(line, " ");
}

uint32_t line_at(line_table table, int32_t index)
{
    size_t low = 0, high = table.length;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(table.items[middle].index <= index ? &low : &high) = middle;
    }
    return table.length ? table.items[low].line : 0;
}

struct error *split_paths(struct arena *arena, name_list items, const char *base, path_list *paths)
{
    FOR_EACH (item, items) {
        for (struct slice rest = slice_of(*item), part; take_item(&rest, ":", &part);) {
            const char *path = arena_text(arena, part.start, slice_length(part));
            TRY_ALLOCATE(path && (path = path_join(arena, base, path)) && VECTOR_PUSH(paths, path));
        }
    }
    return NULL;
}

struct error *add_usual_folders(struct arena *arena, const char *globs, const char *base,
                                path_list *paths)
{
    CLEANUP(vector_release) path_list patterns = {0};
    TRY(split_paths(arena, (name_list){&globs, 1}, base, &patterns));
    FOR_EACH (pattern, patterns) {
        CLEANUP(globfree) glob_t found = {0};
        TRY_ALLOCATE(glob(*pattern, GLOB_ONLYDIR | GLOB_NOCHECK, NULL, &found) != GLOB_NOSPACE);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = arena_string(arena, found.gl_pathv[i]);
            TRY_ALLOCATE(path && (strchr(path, '*') || VECTOR_PUSH(paths, path)));
        }
    }
    return NULL;
}

static struct error *read_lines(struct locator *locator, struct source_file *file)
{
    CLEANUP(input_deinit) struct input source = {0};
    CLEANUP(vector_release) path_list lines = {0};
    TRY(input_open(&source, file->path));
    for (struct slice rest = source.text, line; take_line(&rest, &line);) {
        const char *text;
        line.end = line.start + MIN_OF(slice_length(line), LONGEST_QUOTE);
        for (struct slice part; take_until(&line, "\t", &part); put_string(&locator->text, "    "))
            put_utf8(&locator->text, part);
        put_utf8(&locator->text, line);
        TRY(buffer_take(&locator->text, locator->arena, &text));
        TRY_ALLOCATE(VECTOR_PUSH(&lines, text));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(locator->arena, &file->lines, lines));
    return NULL;
}

static bool is_for_release(const char *folder, unsigned release)
{
    struct slice number = slice_of(folder);
    uint64_t value;
    take_suffix(&number, "/");
    for (number.start = number.end; number.start > folder && is_digit(number.start[-1]);)
        number.start--;
    return take_unsigned(&number, &value) && value == release;
}

/* Leaves `found` NULL if no folder has the file. */
static struct error *search_folders(struct locator *locator, const char *path, unsigned release,
                                    const char **found)
{
    FOR_EACH (folder, locator->source_folders) {
        struct stat status;
        const char *whole = path_join(locator->arena, *folder, path);
        TRY_ALLOCATE(whole);
        if (stat(whole, &status) == 0 && S_ISREG(status.st_mode) &&
            (!*found || (release && is_for_release(*folder, release))))
            *found = whole;
    }
    return NULL;
}

static struct error *load_file(struct locator *locator, struct source_name name,
                               struct source_file *file)
{
    const char *found = NULL;
    for (const char *path = name.path; path && !found;) {
        TRY(search_folders(locator, path, name.release, &found));
        path = name.may_be_higher ? strchr(path, '/') : NULL;
        path = path ? path + 1 : NULL;
    }
    file->path = found ? found : name.path;
    struct error *error = found ? read_lines(locator, file) : NULL;
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(locator->warnings, "%s; its lines are not quoted", error_message(error));
    error_destroy(error);
    return NULL;
}

struct error *locator_quote(struct locator *locator, struct source_name name, uint32_t line,
                            struct source_place *place)
{
    *place = (struct source_place){0};
    if (!name.path || !line)
        return NULL;
    locator->text.length = 0;
    put_format(&locator->text, "%u %s", name.release, name.path);
    TRY(buffer_status(&locator->text));
    struct name_entry *entry =
        name_table_add(&locator->files, locator->arena, locator->text.data, locator->text.length);
    locator->text.length = 0;
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        TRY_ALLOCATE(entry->pointer =
                         arena_allocate(locator->arena, 1, sizeof(struct source_file)));
        TRY(load_file(locator, name, entry->pointer));
    }
    const struct source_file *file = entry->pointer;
    *place = (struct source_place){file->path, line,
                                   .excerpt_line = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1};
    /* A file that ends above the line is some other version of the source. */
    if (line <= file->lines.length)
        place->excerpt = (name_list){file->lines.items + place->excerpt_line - 1,
                                     MIN_OF((size_t)line + CONTEXT_LINES, file->lines.length) -
                                         place->excerpt_line + 1};
    return NULL;
}

struct error *locator_init(struct locator *locator, const struct profile *profile,
                           const struct search_paths *paths, struct arena *arena,
                           const struct warnings *warnings)
{
    const struct line_finder *finder = profile->header.family->line_finder;
    *locator = (struct locator){.profile = profile, .warnings = warnings, .arena = arena};
    if (!finder)
        return NULL;
    TRY(paths->sources.length ? split_paths(arena, paths->sources, NULL, &locator->source_folders)
                              : add_usual_folders(arena, finder->usual_folders, paths->base,
                                                  &locator->source_folders));
    return finder->open ? finder->open(locator, paths) : NULL;
}

void locator_deinit(struct locator *locator)
{
    if (locator->finder)
        locator->profile->header.family->line_finder->close(locator);
    vector_release(&locator->source_folders);
    name_table_deinit(&locator->files);
    buffer_deinit(&locator->text);
}

struct error *locator_map(struct locator *locator, const struct profiling_info *info,
                          struct method_lines *lines)
{
    const struct line_finder *finder = locator->profile->header.family->line_finder;
    if (finder && (locator->mapped_name != info->name || locator->mapped_code != info->code_hash)) {
        locator->mapped = (struct method_lines){0};
        TRY(finder->map(locator, info, &locator->mapped));
        locator->mapped_name = info->name;
        locator->mapped_code = info->code_hash;
    }
    *lines = locator->mapped;
    return NULL;
}

struct error *locator_find(struct locator *locator, const struct profiling_info *info,
                           int32_t index, struct source_place *place)
{
    struct method_lines lines;
    TRY(locator_map(locator, info, &lines));
    return locator_quote(locator, lines.file, line_at(lines.starts, index), place);
}
