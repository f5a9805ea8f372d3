#include "suite/sampling.h"

#include "base/path.h"
#include "ledger/yardstick.h"
#include "load/load.h"
#include "record/sample.h"

bool test_can_be_sampled(const struct test *test)
{
    return test->action == ACTION_RECORD && !test->skips_samples && recordings_keep_samples();
}

/* The arena takes over all that the profile holds. */
static struct error *keep_samples(const char *path, struct arena *arena,
                                  const struct profile **kept)
{
    CLEANUP(profile_deinit) struct profile loaded = {0};
    struct profile *copy = arena_allocate(arena, 1, sizeof *copy);
    TRY_ALLOCATE(copy);
    TRY(load_file(path, NULL, &loaded));
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &copy->methods, loaded.methods));
    copy->header = loaded.header;
    arena_absorb(arena, &loaded.arena);
    *kept = copy;
    return NULL;
}

struct error *sample_side(struct test test, enum side side, const struct run_options *options,
                          struct arena *arena, struct reading *reading)
{
    CLEANUP(test_result_deinit) struct test_result result = {0};
    CLEANUP(folder_remove) const char *folder = NULL;
    const char *path;
    TRY(folder_create_temporary(arena, &folder));
    struct run_options alone = {.architecture = options->architecture,
                                .jobs = 1,
                                .timeout = options->timeout,
                                .keep_in = folder,
                                .on_progress = options->on_progress};
    test.name = side == OLD ? "sampling the old side" : "sampling the new side";
    test.action = ACTION_SAMPLE;
    TRY(test_run_and_keep(test, &alone, arena, &result, &path));
    if (path)
        return keep_samples(path, arena, &reading->samples[side]);
    struct slice details = test_result_complaint(&result), why = buffer_slice(&result.summary);
    take_line(&details, &why);
    TRY_ALLOCATE(reading->why_unsampled = arena_text(arena, why.start, slice_length(why)));
    return NULL;
}

bool samples_could_tell(const struct test *test, const struct diff *diff)
{
    return test_can_be_sampled(test) && diff->options.has_budget && diff->ledger.has_cost &&
           !diff->evidence.is_same_code && !diff->ledger.is_upgrade &&
           ledger_has_equal_runs(&diff->ledger);
}

static struct error *sample_once(const struct test *test, enum side side, const struct diff *diff,
                                 const struct run_options *options, struct arena *arena,
                                 struct reading *reading)
{
    if (!test || reading->why_unsampled)
        return NULL;
    struct test once = *test;
    once.family = diff->new_profile->header.family;
    once.runs = 1;
    return sample_side(once, side, options, arena, reading);
}

struct error *consult_samples(const struct test *const tests[SIDES], struct diff *diff,
                              const struct run_options *options, struct arena *arena,
                              struct reading *reading)
{
    enum { CHANCES = 3 };
    TRY(sample_once(tests[OLD], OLD, diff, options, arena, reading));
    for (int chance = 0; chance < CHANCES; chance++) {
        TRY(sample_once(tests[NEW], NEW, diff, options, arena, reading));
        TRY(diff_add_reading(diff, reading));
        if (!diff->verdict.overrules_counts || diff->verdict.ruling == RULING_PASS)
            break;
    }
    return NULL;
}
