/* Whether the arms of two switches can be told to be the same cases. */
#include "family/jvm/judge/stages.h"

static bool has_labels(const struct site *site)
{
    for (size_t i = 0; i + 1 < site->rows.length; i++) {
        if (site->rows.items[i].name && !arm_is_number(site->rows.items[i].name))
            return true;
    }
    return false;
}

/* javac follows its switch on a string's hash with one on the string, which says the same. */
static bool is_on_hash(const struct site *site)
{
    FOR_EACH (arm, site->rows) {
        if (arm->name && slice_starts_with(slice_of(arm->name), HASH_ARM_PREFIX))
            return true;
    }
    return false;
}

/* Whether the site `back` places earlier has such an op, and is at most that many bytes away. */
static bool follows(const struct profiling_info *info, const struct site *site, ptrdiff_t back,
                    const char *op_end, int64_t most_bytes)
{
    if (site - info->sites.items < back || !site[-back].op)
        return false;
    struct slice op = slice_of(site[-back].op);
    return take_suffix(&op, op_end) && (int64_t)site->index - site[-back].index <= most_bytes;
}

/* Whether the compiler chose the numbers: for enum constants, for strings, or for patterns. */
static bool has_made_up_numbers(const struct profiling_info *info, const struct site *site)
{
    /* The last equals() is followed by ifeq, and a store and a load of the number. */
    enum { AFTER_ORDINAL = 4, AFTER_INDY = 5, AFTER_EQUALS = 13 };
    return follows(info, site, 1, ".ordinal", AFTER_ORDINAL) ||
           follows(info, site, 1, "typeSwitch", AFTER_INDY) ||
           follows(info, site, 1, "enumSwitch", AFTER_INDY) ||
           follows(info, site, 2, "String.equals", AFTER_EQUALS);
}

bool switches_have_same_cases(const struct comparison *comparison)
{
    const struct site *const *sites = comparison->sites;
    if (is_on_hash(sites[OLD]) || is_on_hash(sites[NEW]))
        return false;
    if (!comparison->is_edited || (has_labels(sites[OLD]) && has_labels(sites[NEW])))
        return true;
    for (enum side side = OLD; side < SIDES; side++) {
        if (has_labels(sites[side]) || !rows_all_named(sites[side]->rows) ||
            has_made_up_numbers(comparison->infos[side], sites[side]))
            return false;
    }
    return true;
}
