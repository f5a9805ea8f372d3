/* --include and --exclude: methods chosen by globs over their full names. */
#pragma once

#include "model/profile.h"

struct selection {
    name_list include; /* empty: everything */
    name_list exclude;
};

/* As fnmatch(), except that "[]", which spells an array, is literal, and a name matches itself. */
bool glob_matches(const char *glob, const char *name);

bool selection_is_everything(const struct selection *selection);
bool selection_matches(const struct selection *selection, const char *name);

/* Drops the records that do not match, and charges their cost to the calls that lead to them. */
MUST_CHECK struct error *selection_apply(const struct selection *selection,
                                         struct profile *profile);
