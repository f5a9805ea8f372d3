#include "suite/init.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "diff/unjudged.h"
#include "ledger/sufficiency.h"
#include "ledger/turns.h"
#include "load/load.h"
#include "model/kept_samples.h"
#include "model/run_facts.h"
#include "record/run.h"
#include "render/view.h"
#include "suite/project.h"
#include "suite/proof.h"
#include "suite/sampling.h"
#include "suite/test_files.h"
#include "suite/verdict.h"
#include "suite/workload_notes.h"

#include <unistd.h>

#define TEST_NAME "main"

struct draft {
    const char *path, *folder;
    name_list command;
    struct project_steps steps;
    bool skips_bad;
    struct run_options options;
    struct arena arena;
    const char *temporary, *cwd;
    struct buffer text;
    struct suite suite; /* as `text` loads */
    struct profile run;
    const char *whole; /* the first recording, which still has the tests' own code */
    const char *per;
    bool has_several_loops;
    struct reading reading; /* the samples, for the baseline and the report */
    size_t recorded;
    struct recordings recordings;
    struct buffer warnings; /* of the first recording */
    struct test_result result;
};

static void draft_deinit(struct draft *draft)
{
    folder_remove(&draft->temporary);
    test_result_deinit(&draft->result);
    profile_deinit(&draft->run);
    suite_deinit(&draft->suite);
    buffer_deinit(&draft->text);
    buffer_deinit(&draft->warnings);
    arena_deinit(&draft->arena);
}

static void put_word(struct buffer *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=-";
    if (strlen(word) > 1 && !word[strspn(word, plain)] && !is_digit(*word))
        put_string(out, word);
    else
        put_quoted(out, word);
}

static void put_words(struct buffer *out, const char *key, name_list words)
{
    FOR_EACH (word, words) {
        put_format(out, "%s", word == words.items ? key : ", ");
        put_word(out, *word);
    }
    put_string(out, words.length ? "]\n" : "");
}

/* Writes the text, and loads it. */
static struct error *compose(struct draft *draft, const struct selection *selection)
{
    CLEANUP(input_deinit) struct input input = {0};
    struct buffer *out = &draft->text;
    out->length = 0;
    put_string(out, "# See proftest(1). A test fails if its time or cost rises by more than the "
                    "budget.\nbudget: 2%\n");
    put_words(out, "architectures: [", (name_list){&draft->options.architecture, 1});
    put_words(out, "install: [", draft->steps.install);
    put_words(out, "build: [", draft->steps.build);
    if (!draft->steps.build.length)
        put_string(
            out,
            "# build: [make]    # if a fresh checkout needs it, as for --against and --bisect\n");
    put_words(out, "workload: [", draft->steps.workload);
    put_string(out, "tests:\n- name: " TEST_NAME "\n");
    put_words(out, "  record: [", draft->command);
    if (strcmp(draft->cwd, ".") != 0) {
        put_string(out, "  cwd: ");
        put_quoted(out, draft->cwd);
        put_char(out, '\n');
    }
    put_string(out, draft->skips_bad ? "  skip_bad: true\n" : "");
    if (draft->per) {
        put_string(out, "  per: ");
        put_quoted(out, draft->per);
        put_char(out, '\n');
    }
    put_words(out, "  include: [", selection->include);
    put_words(out, "  exclude: [", selection->exclude);
    TRY(buffer_status(out));
    TRY(input_from_bytes(&input, draft->path, out->data, out->length));
    suite_deinit(&draft->suite);
    draft->suite = (struct suite){0};
    return suite_read(&draft->suite, &input, draft->folder);
}

static struct error *failure_of(struct draft *draft)
{
    struct slice details = buffer_slice(&draft->result.details);
    take_prefix(&details, "proftest: ");
    take_suffix(&details, "\n");
    return error_new("nothing was written: %s: %.*s", buffer_string(&draft->result.summary),
                     (int)slice_length(details), details.start);
}

static struct error *record(struct draft *draft)
{
    struct run_options options = draft->options;
    struct recordings *recordings = &draft->recordings;
    test_result_deinit(&draft->result);
    draft->result = (struct test_result){0};
    TRY_ALLOCATE(options.keep_in =
                     arena_format(&draft->arena, "%s/%zu", draft->temporary, draft->recorded++));
    TRY(folder_create(&draft->arena, options.keep_in));
    TRY(suite_run(&draft->suite, &options, (result_list){&draft->result, 1}));
    if (draft->result.status != TEST_PASS)
        return failure_of(draft);
    TRY_ALLOCATE(recordings->paths[recordings->count++] =
                     kept_profile_path(&draft->arena, options.keep_in, draft->result.test));
    return NULL;
}

static struct error *record_first(struct draft *draft)
{
    TRY(folder_create_temporary(&draft->arena, &draft->temporary));
    TRY(compose(draft, &draft->options.selection));
    TRY(suite_require_build(&draft->suite, &draft->options));
    TRY(record(draft));
    put_slice(&draft->warnings, buffer_slice(&draft->result.details));
    draft->whole = draft->recordings.paths[0];
    return load_file(draft->whole, NULL, &draft->run);
}

/* Two runs of the same code make different numbers of turns only if they last for a time. */
static struct error *find_per(struct draft *draft)
{
    CLEANUP(profile_deinit) struct profile first = {0};
    CLEANUP(profile_deinit) struct profile second = {0};
    CLEANUP(diff_deinit) struct diff diff = {0};
    const struct selection *selection = &draft->options.selection;
    struct diff_options options =
        test_diff_options(draft->suite.tests.items, &draft->suite.policy, TEST_NAME);
    TRY(record(draft));
    TRY(recording_load(draft->recordings.paths[0], selection, NULL, &first));
    TRY(recording_load(draft->recordings.paths[1], selection, NULL, &second));
    TRY(diff_profiles(&first, &second, &options, &diff));
    struct turns turns = ledger_turns(&diff.ledger);
    if (!turns.keeps_shape)
        return NULL;
    TRY_ALLOCATE(draft->per = arena_string(&draft->arena, turns.method));
    draft->has_several_loops = turns.has_several_loops;
    draft->recordings.count = 0; /* a recording notes its cost for each call as it is made */
    return NULL;
}

/*
 * Excludes the test scripts from the profile, unless that would leave too little to judge, or take
 * away the method that `per` names.
 */
static struct error *leave_out_tests(struct draft *draft)
{
    CLEANUP(profile_deinit) struct profile rest = {0};
    struct selection *selection = &draft->options.selection, library = {0};
    if (!selection_is_everything(selection) || draft->per)
        return NULL;
    TRY(globs_for_scripts_in(draft->steps.workload, &draft->run, &draft->arena, &library.exclude));
    TRY(recording_load(draft->whole, &library, NULL, &rest));
    if (profile_has_data(&rest) && !profile_is_too_short(&rest, &draft->suite.policy))
        *selection = library;
    return NULL;
}

static struct error *take_samples(struct draft *draft)
{
    struct test test = *draft->suite.tests.items;
    if (!test_can_be_sampled(&test))
        return NULL;
    test.family = draft->run.header.family;
    draft->recordings.compared.reading = &draft->reading;
    return sample_side(test, NEW, &draft->options, &draft->arena, &draft->reading);
}

static struct error *write_files(struct draft *draft)
{
    const struct recorder *recorder = draft->run.header.family->recorder;
    struct selection *selection = &draft->options.selection;
    if (!selection->include.length && recorder->find_own_code)
        TRY(recorder->find_own_code(&draft->run, &draft->arena, &selection->include));
    TRY(compose(draft, selection));
    TRY(find_per(draft));
    TRY(leave_out_tests(draft));
    TRY(compose(draft, selection));
    TRY(take_samples(draft));
    draft->recordings.are_merged = draft->recordings.is_alone = true;
    draft->recordings.wants_another = !draft->recordings.count;
    draft->options.bless = true;
    test_result_deinit(&draft->result);
    draft->result = (struct test_result){0};
    draft->result.test = draft->suite.tests.items;
    do {
        TRY(draft->recordings.wants_another ? record(draft) : NULL);
        draft->recordings.wants_another = false;
        TRY(judge_test(&draft->suite, &draft->options, &draft->recordings, &draft->result));
    } while (draft->recordings.wants_another);
    return draft->result.status == TEST_BLESSED ? output_write(draft->path, &draft->text)
                                                : failure_of(draft);
}

/* Warnings end the report, so that they are seen: the suite will not pass until they are mended. */
static void put_warnings(struct draft *draft, struct buffer *out)
{
    unsigned gaps = profile_gaps(&draft->run);
    put_slice(out, buffer_slice(&draft->warnings));
    if (!gaps)
        return;
    put_string(out, "warning: changes will be unjudged until this is mended: ");
    put_gap(out, TEST_NAME, gaps);
    put_char(out, '\n');
}

static struct error *put_report(struct draft *draft, struct buffer *out)
{
    enum { COSTS_SHOWN = 3 };
    CLEANUP(view_deinit) struct view view = {&draft->run, .count = COSTS_SHOWN};
    view_renderer *render;
    TRY(selection_apply(&draft->options.selection, &draft->run));
    if (draft->reading.samples[NEW])
        TRY(profile_keep_samples(&draft->run, draft->reading.samples[NEW]));
    TRY(costs_renderer_choose("text", NULL, &render));
    TRY(view_open(&view, &(struct search_paths){0}, NULL));
    TRY(render(out, &view));
    put_string(out, "\nWrote ");
    put_escaped(out, draft->path);
    put_format(out, ", and %s. Check both in.\n", buffer_string(&draft->result.summary));
    put_string(
        out,
        "proftest now tests against that baseline, and proftest --against REV against a commit.\n");
    TRY(put_workload_notes(out, draft->whole, draft->steps.workload, draft->per,
                           draft->has_several_loops));
    TRY(prove_suite(draft->path, &draft->options, out));
    put_warnings(draft, out);
    return buffer_status(out);
}

static struct error *check_unused(struct draft *draft)
{
    const char *baseline =
        path_join(&draft->arena, draft->folder, "baselines/" TEST_NAME ".baseline");
    TRY_ALLOCATE(baseline);
    const char *taken = access(draft->path, F_OK) == 0 ? draft->path
                        : path_is_file(baseline)       ? baseline
                                                       : NULL;
    return taken
               ? error_new("%s: it exists already; remove it, or name another suite with -f", taken)
               : NULL;
}

struct error *suite_init(const char *path, name_list command, bool skips_bad,
                         const struct run_options *options, struct buffer *report)
{
    /* Ctrl-C waits until the temporary folder is gone. */
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(draft_deinit)
    struct draft draft = {
        .path = path, .command = command, .skips_bad = skips_bad, .options = *options};
    draft.options.on_result = NULL;
    TRY_ALLOCATE(draft.folder = path_folder(&draft.arena, path));
    TRY(check_unused(&draft));
    TRY(path_between(&draft.arena, draft.folder, ".", &draft.cwd));
    TRY(strcmp(draft.cwd, ".") != 0 ? NULL
                                    : project_find_steps(command, &draft.arena, &draft.steps));
    TRY(record_first(&draft));
    TRY(write_files(&draft));
    return put_report(&draft, report);
}
