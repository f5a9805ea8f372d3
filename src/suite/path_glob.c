#include "suite/path_glob.h"

#include "base/slice.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

const char *path_glob_start(const char *path)
{
    const char *start = strchr(path, '*');
    while (start && start > path && start[-1] != '/')
        start--;
    return start;
}

static bool step_matches(struct slice glob, struct slice name)
{
    char glob_text[PATH_MAX], name_text[PATH_MAX];
    snprintf(glob_text, sizeof glob_text, "%.*s", (int)slice_length(glob), glob.start);
    snprintf(name_text, sizeof name_text, "%.*s", (int)slice_length(name), name.start);
    return fnmatch(glob_text, name_text, 0) == 0;
}

bool path_glob_matches(const char *glob, const char *path)
{
    struct slice globs = slice_of(glob), names = slice_of(path), step, name;
    struct slice after_stars = {0}, unskipped = {0}; /* where to try again, one folder deeper */
    if (strstr(path, "node_modules/"))
        return false;
    while (take_item(&globs, "/", &step)) {
        if (slice_equals(step, "**")) {
            after_stars = globs;
            unskipped = names;
        } else if (!slice_is_empty(step) &&
                   !(take_item(&names, "/", &name) && step_matches(step, name))) {
            if (!after_stars.start || !take_until(&unskipped, "/", &name))
                return false;
            globs = after_stars;
            names = unskipped;
        }
    }
    return true;
}
