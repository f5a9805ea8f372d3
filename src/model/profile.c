#include "model/profile.h"

#include <string.h>

const char *const recording_mode_names[] = {"unknown", "level3", "tiered", "mixed", NULL};

void profile_deinit(struct profile *profile)
{
    vector_release(&profile->methods);
    arena_deinit(&profile->arena);
    *profile = (struct profile){0};
}

static int compare_infos(const void *a, const void *b)
{
    return profiling_info_compare(a, b);
}

void profile_sort(struct profile *profile)
{
    SORT(profile->methods, compare_infos);
}

static int compare_info_pointers(const void *a_pointer, const void *b_pointer)
{
    const struct profiling_info *const *a = a_pointer, *const *b = b_pointer;
    int order = profiling_info_compare(*a, *b);
    return order ? order : COMPARE(*a, *b);
}

const struct profiling_info **profile_sorted_view(const struct profile *profile)
{
    const struct profiling_info **view = memory_allocate(profile->methods.length, sizeof *view);
    bool sorted = true;
    for (size_t i = 0; view && i < profile->methods.length; i++) {
        view[i] = &profile->methods.items[i];
        sorted = sorted && (!i || profiling_info_compare(view[i - 1], view[i]) <= 0);
    }
    if (!sorted)
        sort_items(view, profile->methods.length, sizeof *view, compare_info_pointers);
    return view;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort_unique(name_list *names)
{
    size_t kept = 0;
    while (kept + 1 < names->length && strcmp(names->items[kept], names->items[kept + 1]) < 0)
        kept++;
    if (kept + 1 >= names->length)
        return;
    kept = 0;
    SORT(*names, compare_names);
    FOR_EACH (name, *names) {
        if (!kept || strcmp(names->items[kept - 1], *name) != 0)
            names->items[kept++] = *name;
    }
    names->length = kept;
}

bool profile_has_data(const struct profile *profile)
{
    FOR_EACH (info, profile->methods) {
        if (profiling_info_has_data(info))
            return true;
    }
    return false;
}

uint64_t profile_work(const struct profile *profile)
{
    uint64_t work = 0;
    FOR_EACH (info, profile->methods)
        work = saturating_add(work, profiling_info_work(info));
    return work;
}

struct error *profile_check_compatible(const struct profile_header *a, const char *a_name,
                                       const struct profile_header *b, const char *b_name,
                                       const char *verb)
{
    if (a->family != b->family)
        return error_new("%s: cannot %s this %s profile with %s, which is of the %s family", b_name,
                         verb, family_names[b->family], a_name, family_names[a->family]);
    if (a->nameless || b->nameless)
        return error_new("%s: cannot %s a profile that has no names, since its ids identify "
                         "nothing; record it again",
                         a->nameless ? a_name : b_name, verb);
    return NULL;
}
