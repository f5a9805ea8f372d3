/*
 * Which commits the work tree is compared with. Edits to the baselines and the suite do not count
 * as changes. Without git, a repository or such a commit, the answer is NULL or empty.
 */
#pragma once

#include "suite/past.h"

/* The commit before this change: HEAD if tracked files differ from it, or else its first parent. */
MUST_CHECK struct error *past_commit_before(struct past *past, const char **commit);

/*
 * The commits that may have the code which the baseline describes, the likeliest first: the one
 * that last changed the file, and the one on which it was blessed. None is like the work tree.
 */
MUST_CHECK struct error *past_commits_of_baseline(struct past *past, const char *path,
                                                  name_list *commits);

/* Where a baseline comes from, when the workload may have changed since. */
struct baseline_origin {
    const char *candidates[2]; /* the likeliest first; NULL where there are fewer */
    bool
        is_certain; /* the first changed the baseline last, and has another workload than today's */
};

MUST_CHECK struct error *past_origin_of_baseline(struct past *past, const char *path,
                                                 struct baseline_origin *origin);
