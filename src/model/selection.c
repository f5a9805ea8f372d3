#include "model/selection.h"

#include "model/charge.h"
#include "model/cost.h"
#include "model/kept_samples.h"
#include "model/run_facts.h"

#include <fnmatch.h>
#include <string.h>

bool glob_matches(const char *glob, const char *name)
{
    char quoted[4096];
    if (!strcmp(glob, name))
        return true;
    if (!strstr(glob, "[]") || strlen(glob) >= sizeof quoted / 2)
        return fnmatch(glob, name, 0) == 0;
    char *end = quoted;
    for (const char *next = glob; *next; next++) {
        if (next[0] == '[' && next[1] == ']' && (next == glob || next[-1] != '\\'))
            *end++ = '\\';
        *end++ = *next;
    }
    *end = '\0';
    return fnmatch(quoted, name, 0) == 0;
}

static bool any_matches(name_list globs, const char *name)
{
    FOR_EACH (glob, globs) {
        if (glob_matches(*glob, name))
            return true;
    }
    return false;
}

bool selection_is_everything(const struct selection *selection)
{
    return !selection->include.length && !selection->exclude.length;
}

bool selection_matches(const struct selection *selection, const char *name)
{
    return (!selection->include.length || any_matches(selection->include, name)) &&
           !any_matches(selection->exclude, name);
}

struct error *selection_apply(const struct selection *selection, struct profile *profile)
{
    bool (*is_left_out)(const char *) =
        selection->include.length ? NULL : profile->is_left_out_unless_included;
    profile->is_left_out_unless_included = NULL;
    if (selection_is_everything(selection) && !is_left_out)
        return NULL;
    size_t kept = 0, count = profile->methods.length;
    CLEANUP(memory_release) bool *is_kept = memory_allocate(count, sizeof *is_kept);
    TRY_ALLOCATE(is_kept);
    for (size_t i = 0; i < count; i++) {
        const char *name = profile->methods.items[i].name;
        if (profile->methods.items[i].wrapped) /* the record may go, but its cost stays */
            TRY(profile_note_gap(profile, GAP_COUNTERS));
        is_kept[i] = selection_matches(selection, name) &&
                     !(is_left_out && (is_left_out(name) || profile->methods.items[i].is_library));
    }
    if (profile_has_cost(&profile->header))
        TRY(charge_left_out(profile, is_kept));
    for (size_t i = 0; i < count; i++) {
        if (is_kept[i])
            profile->methods.items[kept++] = profile->methods.items[i];
    }
    profile->methods.length = kept;
    /* The table of methods is large, and would bring back the names that were left out. */
    profile->header.known_methods.length = 0;
    profile->header.known_types.length = 0;
    return select_kept_samples(selection, profile);
}
