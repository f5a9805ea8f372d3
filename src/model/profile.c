#include "model/profile.h"

#include <string.h>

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

const struct profiling_info *profile_find(const struct profile *profile, const char *name)
{
    FOR_EACH (info, profile->methods) {
        if (!strcmp(info->name, name))
            return info;
    }
    return NULL;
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

struct error *profile_check_named(const struct profile_header *header, const char *name,
                                  const char *verb)
{
    if (!header->nameless)
        return NULL;
    return error_new("%s: cannot %s a profile that has no names, since its ids identify nothing; "
                     "record it again",
                     name, verb);
}

struct error *profile_check_compatible(const struct profile_header *a, const char *a_name,
                                       const struct profile_header *b, const char *b_name,
                                       const char *verb)
{
    if (a->family != b->family)
        return error_new("%s: cannot %s this %s profile with %s, which is of the %s family", b_name,
                         verb, b->family->name, a_name, a->family->name);
    TRY(profile_check_named(a, a_name, verb));
    return profile_check_named(b, b_name, verb);
}
