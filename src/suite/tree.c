#include "suite/tree.h"

#include "base/path.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

void tree_deinit(struct tree *tree)
{
    vector_release(&tree->builds);
    vector_release(&tree->sightings);
    arena_deinit(&tree->arena);
}

const char *path_within(const char *folder, const char *path)
{
    struct slice rest = slice_of(path);
    if (!strcmp(folder, "/"))
        return path;
    return take_prefix(&rest, folder) && (slice_is_empty(rest) || slice_peek(rest) == '/')
               ? rest.start
               : NULL;
}

bool path_is_package(const char *path)
{
    struct slice name = slice_of(path);
    return take_suffix(&name, ".jar") || strstr(path, "/node_modules/");
}

static file_time nanoseconds(struct timespec time)
{
    return (file_time)time.tv_sec * 1000000000 + time.tv_nsec;
}

static file_time read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return nanoseconds(now);
}

file_time file_time_now(void)
{
    return read_clock(CLOCK_REALTIME_COARSE);
}

/* The clock that stamps files lags by up to a tick, in which another build may have ended. */
struct error *tree_begin_build(struct tree *tree)
{
    enum { MOST_MILLISECONDS = 50 };
    file_time start = read_clock(CLOCK_REALTIME);
    for (int i = 0; i < MOST_MILLISECONDS && file_time_now() < start; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    TRY_ALLOCATE(VECTOR_PUSH(&tree->builds, (struct build_period){start, start}));
    return NULL;
}

void tree_end_build(struct tree *tree)
{
    tree->builds.items[tree->builds.length - 1].end = read_clock(CLOCK_REALTIME);
}

/*
 * False if the file is gone. `cp -p` and tar give a new file an old time of modification, so the
 * time of change is used. But pnpm changes that just by linking to a file in its store.
 */
static bool last_written(const char *path, file_time *time)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *time = nanoseconds(status.st_nlink > 1 ? status.st_mtim : status.st_ctim);
    return true;
}

static const struct tree *built_at(const struct tree *trees, file_time time)
{
    for (const struct tree *tree = trees; tree; tree = tree->next) {
        FOR_EACH (build, tree->builds) {
            if (build->start <= time && time <= build->end)
                return tree;
        }
    }
    return NULL;
}

/*
 * The tree that holds the file. The last match wins, since the work tree comes first and contains
 * the checkouts if TMPDIR lies within it.
 */
static const struct tree *holder_of(const struct tree *trees, const char *path)
{
    const struct tree *holder = NULL;
    for (const struct tree *tree = trees; tree; tree = tree->next)
        holder = tree->top && path_within(tree->top, path) ? tree : holder;
    return holder;
}

/* Whether `tree` has other contents in the place that the file has in `holder`. */
static bool has_differing_twin(const struct tree *tree, const struct tree *holder, const char *path)
{
    char twin[PATH_MAX];
    struct slice ours = {0}, theirs = {0};
    int length = snprintf(twin, sizeof twin, "%s%s", tree->top, path_within(holder->top, path));
    if (length >= PATH_MAX || !path_is_file(twin))
        return false;
    bool are_same = file_map(twin, &ours) == file_map(path, &theirs) &&
                    (!ours.start || slice_same(ours, theirs));
    file_unmap(ours);
    file_unmap(theirs);
    return !are_same;
}

struct provenance {
    enum { FROM_ITSELF, FROM_DEPENDENCY, FROM_OTHER_TREE, FROM_OTHER_BUILD } kind;
    const struct tree *other;
    bool is_stray_output; /* the tree's own build wrote it, outside the tree */
};

static struct provenance trace(const struct tree *tree, const char *path, file_time run_started)
{
    file_time written;
    if (!last_written(path, &written)) /* the run made it, and removed it again */
        return (struct provenance){.kind = FROM_ITSELF};
    const struct tree *holder = holder_of(tree->work_tree, path);
    const struct tree *writer = built_at(tree->work_tree, written);
    /* Of an earlier run's build, only the start is known. It may have written anything since. */
    bool may_be_output = tree_is_reused(tree)
                             ? written >= nanoseconds(tree->entry.created) && written < run_started
                             : writer == tree;
    bool is_stray = may_be_output && holder != tree;
    /*
     * What an earlier build wrote, and this tree's first build then left alone, is no output of
     * the project, which a fresh checkout would make anew. It is a download in a cache.
     */
    if (writer && writer != tree && tree->builds.length && written > tree->builds.items[0].start)
        return (struct provenance){FROM_OTHER_BUILD, writer, false};
    if (holder && holder != tree) {
        bool is_dependency = path_is_package(path) && !has_differing_twin(tree, holder, path);
        return (struct provenance){is_dependency ? FROM_DEPENDENCY : FROM_OTHER_TREE, holder,
                                   is_stray};
    }
    bool is_own = holder || writer == tree || (!writer && written >= run_started);
    return (struct provenance){is_own ? FROM_ITSELF : FROM_DEPENDENCY, NULL, is_stray};
}

static struct error *examine(struct tree *tree, struct sighting *sighting)
{
    const char **objection = &sighting->objection;
    bool has_own = false, has_stray = false;
    *objection = NULL;
    sighting->is_contained = false;
    if (!sighting->loaded.length)
        return NULL;
    FOR_EACH (path, sighting->loaded) {
        struct provenance from = trace(tree, *path, sighting->started);
        has_own |= from.kind == FROM_ITSELF;
        has_stray |= from.is_stray_output;
        if (from.kind == FROM_OTHER_TREE)
            TRY_ALLOCATE(*objection = arena_format(
                             &tree->arena,
                             "the run of %s loaded %s, which belongs to %s; make the path or link "
                             "that leads there relative, and let 'build' make what git lacks",
                             tree->name, *path, from.other->name));
        if (from.kind == FROM_OTHER_BUILD)
            TRY_ALLOCATE(*objection = arena_format(
                             &tree->arena,
                             "the run of %s loaded %s, which the build of %s wrote; remove that "
                             "file, and let 'build' write beneath the folder that it runs in",
                             tree->name, *path, from.other->name));
        if (*objection)
            return NULL;
    }
    if (tree->id && !has_own)
        TRY_ALLOCATE(*objection = arena_format(
                         &tree->arena,
                         "the run of %s loaded nothing from its checkout or its build, only files "
                         "such as %s; name the project's code by a relative path, and let 'build' "
                         "make it",
                         tree->name, sighting->loaded.items[0]));
    sighting->is_contained = has_own && !has_stray;
    return NULL;
}

struct error *tree_check_recording(struct tree *tree, const struct test *test, file_time started,
                                   struct slice loaded, const char **objection)
{
    CLEANUP(vector_release) VECTOR(const char *) paths = {0};
    struct sighting sighting = {.test = test->name, .started = started};
    for (const char *path = loaded.start; path < loaded.end; path += strlen(path) + 1) {
        const char *copy = arena_string(&tree->arena, path);
        TRY_ALLOCATE(copy && VECTOR_PUSH(&paths, copy));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&tree->arena, &sighting.loaded, paths));
    TRY(tree->work_tree->next ? examine(tree, &sighting) : NULL);
    TRY_ALLOCATE(VECTOR_PUSH(&tree->sightings, sighting));
    *objection = sighting.objection;
    return NULL;
}

const struct sighting *tree_sighting(const struct tree *tree, const struct test *test)
{
    FOR_EACH (sighting, tree->sightings) {
        if (!strcmp(sighting->test, test->name))
            return sighting;
    }
    return NULL;
}

struct error *trees_are_apart(struct tree *a, struct tree *b, const struct test *test, bool *apart)
{
    const struct sighting *in_a = tree_sighting(a, test), *in_b = tree_sighting(b, test);
    *apart = false;
    if (!in_a || !in_b)
        return NULL;
    if (!in_a->loaded.length || !in_b->loaded.length) {
        *apart = !a->builds.length;
        return NULL;
    }
    struct sighting a_now = *in_a, b_now = *in_b;
    TRY(examine(a, &a_now));
    TRY(examine(b, &b_now));
    *apart = !a_now.objection && !b_now.objection;
    /*
     * The test's command may itself compile into a folder that both sides share. If a file that
     * both loaded was written during the later run, the sides overwrite each other's code.
     */
    FOR_EACH (path, in_a->loaded) {
        file_time written;
        if (last_written(*path, &written) && written >= MAX_OF(in_a->started, in_b->started) &&
            names_contain(in_b->loaded, *path))
            *apart = false;
    }
    return NULL;
}
