/*
 * The places where a suite is built and run: the user's work tree, and checkouts of other commits.
 * Each must run its own code. tree_move.c points a test at its tree, and tree.c checks by the files
 * which it loaded that this was enough.
 */
#pragma once

#include "suite/cache.h"
#include "suite/suite.h"

/* Nanoseconds, by the clock that stamps files. */
typedef int64_t file_time;

struct build_period {
    file_time start, end;
};

/* What one recording of a test took code from. */
struct sighting {
    const char *test;
    file_time started;
    name_list loaded;      /* real paths; empty if the recorder cannot tell */
    const char *objection; /* why that is not this tree's code, or NULL */
    bool is_contained;     /* it is known that the tree's build put none of it outside the tree */
};

struct tree {
    struct arena arena;
    struct tree *work_tree, *next; /* all the trees are a list, which starts with the work tree */
    const char *id;                /* NULL for the work tree; see past.h */
    const char *commit;            /* whose code it has; NULL for that of the work tree */
    const char *workload_commit;   /* whose workload it has; NULL for today's */
    bool is_overlaid;              /* it differs from the commit that was checked out */
    bool is_retired;               /* a fresh checkout has taken its place */
    struct cache_entry entry;
    const char *name;    /* for messages */
    const char *top;     /* a real path; for the work tree, NULL until git is asked */
    const char *home;    /* what proftest's working folder is in this tree */
    const char *failure; /* why a commit could not be checked out or built, or NULL */
    VECTOR(struct build_period) builds;
    VECTOR(struct sighting) sightings;
};

void tree_deinit(struct tree *tree);

/* Whether an earlier run of proftest built it. */
static inline bool tree_is_reused(const struct tree *tree)
{
    return tree->entry.created.tv_sec;
}

/*
 * The test as it runs in a checkout, from any working folder. What it points to lives as long as
 * the tree and `test`.
 */
MUST_CHECK struct error *tree_move_test(struct tree *tree, const struct test *test,
                                        struct test *moved);

/* What follows `folder` in `path`: "" or "/...". NULL if the path does not lie there. */
const char *path_within(const char *folder, const char *path);

/* Whether the path is of a kind that package managers fetch: a jar, or part of node_modules. */
bool path_is_package(const char *path);

/* No file that is written from now on has an earlier time. */
file_time file_time_now(void);

/* Call these around each build. A file that is written between them counts as its output. */
MUST_CHECK struct error *tree_begin_build(struct tree *tree);
void tree_end_build(struct tree *tree);

/*
 * Takes note of a recording that has just ended. `loaded` has paths that each end with a NUL.
 * `objection` gets NULL, or else a sentence with the file that is not this tree's, and the remedy.
 */
MUST_CHECK struct error *tree_check_recording(struct tree *tree, const struct test *test,
                                              file_time started, struct slice loaded,
                                              const char **objection);

/* Of the test's first recording in the tree, or NULL. */
const struct sighting *tree_sighting(const struct tree *tree, const struct test *test);

/* Whether both trees still hold the code that the test loaded there, and keep it if it runs. */
MUST_CHECK struct error *trees_are_apart(struct tree *a, struct tree *b, const struct test *test,
                                         bool *apart);
