/* --include and --exclude: methods chosen by globs over their full names. */
#pragma once

#include "model/profile.h"

struct selection {
    name_list include; /* empty: everything */
    name_list exclude;
};

/* As fnmatch(), except that "[]" is literal, since it is how arrays are spelled. */
bool glob_matches(const char *glob, const char *name);

/* The same, or `pattern` is the name itself, whose brackets a glob would read as a set. */
bool name_or_glob_matches(const char *pattern, const char *name);

bool selection_is_everything(const struct selection *selection);
bool selection_matches(const struct selection *selection, const char *name);

/* Drops the records that do not match, and charges their cost to the calls that lead to them. */
MUST_CHECK struct error *selection_apply(const struct selection *selection,
                                         struct profile *profile);
