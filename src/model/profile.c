#include "model/profile.h"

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
