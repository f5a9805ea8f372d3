#include "suite/folders.h"

#include "base/path.h"
#include "record/process.h"
#include "suite/recordings.h"
#include "suite/sampling.h"
#include "suite/timing.h"

struct sides {
    struct folder_comparison *comparison;
    struct test tests[SIDES];
    struct recordings recordings[SIDES];
    const char *kept; /* a temporary folder */
};

void folder_comparison_deinit(struct folder_comparison *comparison)
{
    diff_deinit(&comparison->diff);
    for (enum side side = OLD; side < SIDES; side++)
        profile_deinit(&comparison->profiles[side]);
    arena_deinit(&comparison->arena);
}

static void pass_on_warnings(const struct warnings *warnings, const char *folder,
                             struct test_result *result)
{
    for (struct slice rest = buffer_slice(&result->details), line; take_line(&rest, &line);) {
        take_prefix(&line, "proftest: ");
        warn_user(warnings, "%s: %.*s", folder, (int)slice_length(line), line.start);
    }
}

/* One side at a time, since nothing is known yet of the files and ports that the command uses. */
static struct error *record_once_more(struct sides *sides, enum side side)
{
    struct folder_comparison *comparison = sides->comparison;
    struct recordings *recordings = &sides->recordings[side];
    struct test test = sides->tests[side];
    struct run_options options = *comparison->run_options;
    CLEANUP(test_result_deinit) struct test_result result = {0};
    const char *path;
    test.name = side == OLD ? "recording the old side" : "recording the new side";
    TRY_ALLOCATE(options.keep_in =
                     arena_format(&comparison->arena, "%s/%zu", sides->kept, recordings->count));
    TRY(test_run_and_keep(test, &options, &comparison->arena, &result, &path));
    if (!path) {
        struct slice why = test_result_complaint(&result);
        return error_new("%s: %.*s", test.folder, (int)slice_length(why), why.start);
    }
    if (!recordings->count)
        pass_on_warnings(comparison->warnings, test.folder, &result);
    recordings->paths[recordings->count++] = path;
    profile_deinit(&comparison->profiles[side]);
    return recordings_merge(recordings, &(struct selection){0}, test.per,
                            &comparison->profiles[side]);
}

static struct error *record_and_compare(struct sides *sides, const struct reading *reading)
{
    struct folder_comparison *comparison = sides->comparison;
    struct diff_options options = *comparison->options;
    options.is_between_commits = true;
    options.reading = reading;
    diff_deinit(&comparison->diff);
    for (enum side side = OLD; side < SIDES; side++)
        TRY(record_once_more(sides, side));
    return diff_profiles(&comparison->profiles[OLD], &comparison->profiles[NEW], &options,
                         &comparison->diff);
}

struct error *compare_folders(struct folder_comparison *comparison)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(folder_remove) const char *kept = NULL;
    struct diff *diff = &comparison->diff;
    struct reading *reading = &comparison->reading;
    TRY(folder_create_temporary(&comparison->arena, &kept));
    struct sides sides = {comparison, {comparison->test, comparison->test}, .kept = kept};
    sides.tests[OLD].folder = comparison->options->old_name;
    sides.tests[NEW].folder = comparison->options->new_name;
    TRY(record_and_compare(&sides, NULL));
    if (diff->options.has_budget && comparison->test.time_limit > 0) {
        reading->why_not = obstacle_to_timing(diff);
        TRY(reading->why_not ? NULL
                             : time_tests(sides.tests, diff, comparison->run_options,
                                          &comparison->arena, reading));
        TRY(diff_add_reading(diff, reading));
    }
    if (!reading_has_pairs(reading) && samples_could_tell(&comparison->test, diff))
        TRY(consult_samples((const struct test *[]){&sides.tests[OLD], &sides.tests[NEW]}, diff,
                            comparison->run_options, &comparison->arena, reading));
    while (diff->verdict.wants_more_runs && sides.recordings[NEW].count < MOST_RECORDINGS)
        TRY(record_and_compare(&sides, diff->options.reading));
    return NULL;
}
