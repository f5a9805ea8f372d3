/* Writing a test's baseline: which file, and whether one can go. */
#include "suite/trial.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "diff/bless.h"
#include "render/render.h"
#include "suite/sampling.h"

#include <errno.h>
#include <unistd.h>

/* Whether the suite's list of architectures shows that no other one reads the shared file. */
static struct error *is_sole_reader(struct trial *trial, bool *sole)
{
    name_list all = trial->suite->architectures;
    *sole = names_contain(all, trial->options->architecture);
    FOR_EACH (other, all) {
        struct baseline_files files;
        TRY(baseline_find(&trial->arena, trial->stem, *other, &files));
        *sole &= !strcmp(*other, trial->options->architecture) ||
                 test_skips(trial->result->test, *other) || files.used == files.own;
    }
    return NULL;
}

/* Gives the new baseline its samples. Those that were taken for the verdict are used again. */
static struct error *add_samples(struct trial *trial, struct profile *blessed)
{
    const struct run_options *options = trial->options;
    const struct reading *taken = trial->recordings->compared.reading;
    const struct diff *diff = trial->files.used && !trial->used.mismatch ? &trial->used.diff : NULL;
    struct reading reading = {.samples[NEW] = taken ? taken->samples[NEW] : NULL};
    struct test test = *trial->result->test;
    test.family = trial->run.header.family;
    test.runs = 1;
    if (!reading.samples[NEW])
        TRY(sample_side(test, NEW, options, &trial->arena, &reading));
    if (reading.samples[NEW])
        return bless_samples(diff, reading.samples[NEW], blessed);
    test_result_say(trial->result, "the baseline has counts but no samples of time: %s",
                    reading.why_unsampled);
    return NULL;
}

struct error *trial_bless(struct trial *trial)
{
    const struct baseline_files *files = &trial->files;
    CLEANUP(profile_deinit) struct profile blessed = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    struct diff_options options = trial_options(trial, files->shared);
    bool sole;
    /*
     * An architecture's own baseline is not needed if the run fits the shared one. That comparison
     * has only counts, so skip it where the clock or samples took part in the verdict.
     */
    if (files->used == files->own && path_is_file(files->shared) &&
        !trial->used.diff.verdict.measured.runs && !trial->used.diff.verdict.overrules_counts) {
        CLEANUP(match_deinit) struct match shared = {0};
        TRY(trial_compare(trial, files->shared, &options, &trial->run, &shared));
        bool is_outdated;
        TRY(trial_has_other_workload(trial, files->shared, &shared, &is_outdated));
        if (!shared.mismatch && baseline_fits(&shared.diff) && !is_outdated) {
            if (unlink(files->own) != 0 && errno != ENOENT)
                return error_system("%s: cannot remove", files->own);
            test_result_summarise(trial->result, TEST_BLESSED,
                                  "the shared baseline fits again, so removed ", files->own);
            return NULL;
        }
    }
    TRY(is_sole_reader(trial, &sole));
    /* No architecture can be compared with a baseline that lacks the cost which a budget needs. */
    bool may_replace = sole || trial->used.lacks_cost;
    const char *target =
        !files->used || (files->used == files->shared && may_replace) ? files->shared : files->own;
    diff_choose_gate(&options, &trial->run.header, &trial->run.header);
    TRY(files->used && !trial->used.mismatch &&
                (!trial->used.diff.unjudged || options.has_budget) &&
                trial->used.diff.options.has_budget == options.has_budget
            ? bless_profile(&trial->used.diff, &blessed)
            : bless_whole(&trial->run, &options, &blessed));
    if (options.has_budget && test_can_be_sampled(trial->result->test))
        TRY(add_samples(trial, &blessed));
    TRY(render_baseline(&text, &blessed));
    TRY(folder_create(&trial->arena, trial->suite->baselines));
    TRY(output_write(target, &text));
    test_result_summarise(trial->result, TEST_BLESSED, "wrote ", target);
    return NULL;
}

void put_bless_command(struct buffer *out, const struct run_options *options, const char *name)
{
    put_string(out, "to accept this run: proftest");
    if (options->suite_path) {
        put_string(out, " -f ");
        put_shell_word(out, options->suite_path);
    }
    if (options->names_architecture) {
        put_string(out, " --arch ");
        put_shell_word(out, options->architecture);
    }
    put_string(out, *name == '-' ? " --bless -- " : " --bless ");
    put_shell_word(out, name);
    put_char(out, '\n');
}
