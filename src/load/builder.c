#include "load/builder.h"

#include "base/escape.h"
#include "base/limits.h"

void builder_deinit(struct builder *builder)
{
    buffer_deinit(&builder->name);
    name_table_deinit(&builder->names);
    vector_release(&builder->sites);
    vector_release(&builder->rows);
    vector_release(&builder->entries);
}

struct error *builder_take_name(struct builder *builder, const char *place, const char **name)
{
    size_t length = builder->name.length;
    const char *text = buffer_string(&builder->name);
    TRY(buffer_status(&builder->name));
    builder->name.length = 0;
    if (length > LIMIT_NAME_BYTES)
        return input_error(builder->input, place, "a name is longer than the limit of %zu KiB",
                           LIMIT_NAME_BYTES >> 10);
    TRY_ALLOCATE(*name =
                     name_table_intern(&builder->names, &builder->profile->arena, text, length));
    return NULL;
}

struct error *builder_unescape(struct builder *builder, struct slice text, const char **name)
{
    put_unescaped(&builder->name, text);
    return builder_take_name(builder, text.start, name);
}

struct error *builder_take_rows(struct builder *builder, row_list *rows)
{
    *rows = (row_list){0};
    TRY_ALLOCATE(!builder->rows.length ||
                 ARENA_COPY_LIST(&builder->profile->arena, rows, builder->rows));
    builder->rows.length = 0;
    return NULL;
}

struct error *builder_take_sections(struct builder *builder, section_list *sections)
{
    *sections = (section_list){0};
    TRY_ALLOCATE(!builder->entries.length ||
                 ARENA_COPY_LIST(&builder->profile->arena, sections, builder->entries));
    builder->entries.length = 0;
    return NULL;
}

struct error *builder_take_sites(struct builder *builder, struct profiling_info *info)
{
    TRY_ALLOCATE(ARENA_COPY_LIST(&builder->profile->arena, &info->sites, builder->sites));
    builder->sites.length = 0;
    return NULL;
}

static struct error *number_titles(struct profile *profile)
{
    CLEANUP(name_table_deinit) struct name_table uses = {0};
    FOR_EACH (info, profile->methods) {
        struct name_entry *entry = name_table_add(&uses, NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        info->occurrence = (uint32_t)entry->number++;
    }
    return NULL;
}

struct error *number_or_find_repeats(struct profile *profile, size_t *repeat)
{
    *repeat = SIZE_MAX;
    if (profile->header.family->names_repeat)
        return number_titles(profile);
    CLEANUP(memory_release) const struct profiling_info **sorted = profile_sorted_view(profile);
    TRY_ALLOCATE(sorted);
    for (size_t i = 1; i < profile->methods.length; i++) {
        if (!profiling_info_compare(sorted[i - 1], sorted[i]))
            *repeat = MIN_OF(*repeat, (size_t)(sorted[i] - profile->methods.items));
    }
    return NULL;
}
