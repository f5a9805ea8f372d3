/* Writing a test's baseline: which file, and whether one can go. */
#include "suite/trial.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "diff/bless.h"
#include "render/render.h"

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

struct error *trial_bless(struct trial *trial)
{
    const struct baseline_files *files = &trial->files;
    CLEANUP(profile_deinit) struct profile blessed = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    struct diff_options options = trial_options(trial, files->shared);
    bool sole;
    /* If only the clock objects to this baseline, it would object to the shared one too. */
    if (files->used == files->own && path_is_file(files->shared) &&
        !trial->used.diff.verdict.measured.runs) {
        CLEANUP(match_deinit) struct match shared = {0};
        TRY(trial_compare(trial, files->shared, &options, &trial->run, &shared));
        if (!shared.mismatch && baseline_fits(&shared.diff)) {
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
