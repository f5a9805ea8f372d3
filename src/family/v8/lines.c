/* A profile of V8 has its own lines, and each function's name has its file. */
#include "family/v8/family.h"

#include "family/v8/name.h"
#include "source/locate.h"

static struct error *name_file(struct locator *locator, const struct profiling_info *info,
                               struct source_name *file)
{
    struct slice path = function_name_split(info->name).path;
    *file = (struct source_name){0};
    TRY_ALLOCATE(slice_is_empty(path) ||
                 (file->path = arena_text(locator->arena, path.start, slice_length(path))));
    return NULL;
}

static struct error *map(struct locator *locator, const struct profiling_info *info,
                         struct method_lines *lines)
{
    line_table *starts = &lines->starts;
    if (!info->line)
        return NULL;
    TRY_ALLOCATE(starts->items =
                     arena_allocate(locator->arena, info->sites.length + 1, sizeof *starts->items));
    starts->items[starts->length++] = (struct line_start){-1, info->line};
    FOR_EACH (site, info->sites) {
        if (site->line)
            starts->items[starts->length++] = (struct line_start){site->index, site->line};
    }
    return name_file(locator, info, &lines->file);
}

static bool makes_shape(const struct site *site, struct slice shape)
{
    bool makes = false;
    FOR_EACH (row, site->rows)
        makes |= slice_same(slice_of(row->name), shape);
    return makes;
}

static struct error *find_creations(struct locator *locator, const char *type,
                                    const struct profiling_info *user, creation_list *creations)
{
    (void)user;
    struct slice shape = without_serial(slice_of(type));
    if (*shape.end && strcmp(shape.end + 1, "2") != 0) /* its namesakes have the same places */
        return NULL;
    FOR_EACH (info, locator->profile->methods) {
        FOR_EACH (site, info->sites) {
            struct creation creation = {info->name, .line = site->line};
            if (site->kind != SITE_CREATION || !site->line || !makes_shape(site, shape))
                continue;
            TRY(name_file(locator, info, &creation.file));
            TRY_ALLOCATE(VECTOR_PUSH(creations, creation));
        }
    }
    return NULL;
}

const struct line_finder v8_line_finder = {
    .usual_folders = ".", .map = map, .find_creations = find_creations};
