#include "source/locate.h"

#include "base/escape.h"
#include "base/input.h"
#include "base/path.h"

#include <sys/stat.h>

enum { CONTEXT_LINES = 2, LONGEST_QUOTE = 300 };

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

static struct error *quote_lines(struct locator *locator, struct slice text,
                                 struct source_place *place)
{
    place->excerpt_line = place->line > CONTEXT_LINES ? place->line - CONTEXT_LINES : 1;
    TRY_ALLOCATE(place->excerpt.items =
                     arena_allocate(locator->arena, 2 * CONTEXT_LINES + 1, sizeof(char *)));
    struct slice line;
    for (uint32_t number = 1; number <= place->line + CONTEXT_LINES && take_line(&text, &line);
         number++) {
        if (number < place->excerpt_line)
            continue;
        line.end = line.start + MIN_OF(slice_length(line), LONGEST_QUOTE);
        for (struct slice part; take_until(&line, "\t", &part); put_string(&locator->text, "    "))
            put_utf8(&locator->text, part);
        put_utf8(&locator->text, line);
        TRY(buffer_take(&locator->text, locator->arena,
                        &place->excerpt.items[place->excerpt.length++]));
    }
    /* A file that ends above the line is some other version of the source. */
    if (place->excerpt_line + place->excerpt.length <= place->line)
        place->excerpt.length = 0;
    return NULL;
}

static struct error *find_source(struct locator *locator, struct source_place *place)
{
    FOR_EACH (folder, locator->source_folders) {
        CLEANUP(input_deinit) struct input source = {0};
        struct stat status;
        const char *path = path_join(locator->arena, *folder, place->path);
        TRY_ALLOCATE(path);
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        place->path = path;
        TRY(input_open(&source, path));
        return quote_lines(locator, source.text, place);
    }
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
    const char *usual = finder->usual_folders;
    bool given = paths->sources.length;
    TRY(split_paths(arena, given ? paths->sources : (name_list){&usual, 1},
                    given ? NULL : paths->base, &locator->source_folders));
    return finder->open(locator, paths);
}

void locator_deinit(struct locator *locator)
{
    if (locator->finder)
        locator->profile->header.family->line_finder->close(locator->finder);
    vector_release(&locator->source_folders);
    buffer_deinit(&locator->text);
}

struct error *locator_find(struct locator *locator, const struct profiling_info *info,
                           const struct site *site, struct source_place *place)
{
    *place = (struct source_place){0};
    if (locator->finder)
        TRY(locator->profile->header.family->line_finder->find(locator, info, site, place));
    struct error *error = place->path ? find_source(locator, place) : NULL;
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(locator->warnings, "%s; its lines are not quoted", error_message(error));
    error_destroy(error);
    return NULL;
}
