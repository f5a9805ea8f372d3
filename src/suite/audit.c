#include "suite/audit.h"

#include "base/escape.h"
#include "base/path.h"
#include "load/load.h"
#include "merge/inputs.h"
#include "suite/architecture.h"
#include "suite/verdict.h"

#include <unistd.h>

struct audit {
    const struct suite *suite;
    const char *architecture;
    struct arena arena;
};

static void audit_deinit(struct audit *audit)
{
    arena_deinit(&audit->arena);
}

/*
 * Any name can be an architecture's, but an unfamiliar one is more likely a variant that was
 * removed.
 */
static bool is_architecture(const struct audit *audit, const char *name)
{
    if (!strcmp(name, audit->architecture) || names_contain(audit->suite->architectures, name))
        return true;
    return !audit->suite->architectures.length && architecture_is_known(name);
}

static const struct test *find_user(const struct audit *audit, const char *stem, bool *is_own)
{
    FOR_EACH (test, audit->suite->tests) {
        struct slice rest = slice_of(stem);
        if (test->has_no_baseline || !take_prefix(&rest, test->name))
            continue;
        *is_own = !slice_is_empty(rest);
        if (!*is_own || (take_prefix(&rest, ".") && is_architecture(audit, rest.start) &&
                         !test_skips(test, rest.start)))
            return test;
    }
    return NULL;
}

static struct error *check_against_shared(struct audit *audit, const struct test *test,
                                          const struct profile *own, const char *path)
{
    CLEANUP(profile_deinit) struct profile shared = {0};
    CLEANUP(policy_deinit) struct policy policy = {0};
    CLEANUP(diff_deinit) struct diff diff = {0};
    const char *shared_path =
        arena_format(&audit->arena, "%s/%s.baseline", audit->suite->baselines, test->name);
    TRY_ALLOCATE(shared_path);
    TRY(test_policy(audit->suite, test, &policy));
    struct diff_options options = test_diff_options(test, &policy, shared_path);
    options.new_name = path;
    options.fail_on = FAIL_ON_DEFAULT;
    struct error *error = load_file(shared_path, NULL, &shared);
    error = error ? error : diff_profiles(&shared, own, &options, &diff);
    if (error_is_no_memory(error))
        return error;
    bool repeats = !error && baseline_fits(&diff);
    error_destroy(error);
    return repeats ? error_new("%s: redundant: it only repeats %s; remove it", path, shared_path)
                   : NULL;
}

/* What is wrong with the file comes back as an error. */
static struct error *check_file(struct audit *audit, const char *path)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *name = path + strlen(audit->suite->baselines);
    name += *name == '/';
    const char *stem = arena_text(&audit->arena, name, strlen(name) - strlen(".baseline"));
    bool is_own = false;
    TRY_ALLOCATE(stem);
    const struct test *test = find_user(audit, stem, &is_own);
    if (!test)
        return error_new("%s: unused: no test is compared with it; remove it", path);
    TRY(load_file(path, NULL, &profile));
    TRY(load_require_data(&profile, path));
    TRY(check_baseline_cost(test, &profile, path));
    return is_own ? check_against_shared(audit, test, &profile, path) : NULL;
}

struct error *audit_baselines(const struct suite *suite, const char *architecture,
                              struct buffer *out, size_t *problems)
{
    CLEANUP(audit_deinit) struct audit audit = {suite, architecture, {0}};
    CLEANUP(merge_inputs_deinit) struct merge_inputs all = {0};
    size_t checked = 0;
    *problems = 0;
    bool needs_folder = false;
    FOR_EACH (test, suite->tests)
        needs_folder |= !test->has_no_baseline;
    if (access(suite->baselines, F_OK) == 0)
        TRY(merge_inputs_add(&all, suite->baselines, 1));
    else if (needs_folder)
        return error_system("%s", suite->baselines);
    FOR_EACH (file, all.files) {
        struct slice name = slice_of(file->path);
        if (!take_suffix(&name, ".baseline") || slice_length(name) <= strlen(suite->baselines))
            continue;
        checked++;
        struct error *problem = check_file(&audit, file->path);
        TRY_ALLOCATE(!error_is_no_memory(problem));
        if (problem) {
            put_escaped(out, error_message(problem));
            put_char(out, '\n');
            error_destroy(problem);
            ++*problems;
        }
    }
    put_format(out, "baselines checked: %zu, with problems: %zu\n", checked, *problems);
    return NULL;
}
