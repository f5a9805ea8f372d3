/*
 * The Nth allocation, read, write, fsync or rename fails, for every N, in each of these commands.
 */
#include "faults/inject.h"
#include "support/test.h"

#include "base/input.h"
#include "base/path.h"
#include "cli/commands.h"
#include "family/v8/profile/profile.h"
#include "family/v8/script/coverage.h"
#include "load/load.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIXTURE "tests/fixtures/"
#define FROZEN "tests/frozen/"
#define WITH_LINES "--classpath build/examples --source-path examples "

/* In the arguments, @ is the scratch folder. `target` exists before, and must be whole after. */
static const struct scenario {
    int (*main)(int argc, char **argv);
    const char *arguments, *target;
    int status;
} scenarios[] = {
    {profdump_main, "-o @/out.prof " FIXTURE "tokens-17.txt", "out.prof", 0},
    {profdump_main, "-o @/out.baseline.gz " FIXTURE "logged-25.log " FIXTURE "tokens.jvmci",
     "out.baseline.gz", 0},
    {profdump_main, "-o @/out.jvmci " FROZEN "jvm-1.baseline", "out.jvmci", 0},
    {profdump_main, "-o @/out.html " WITH_LINES FIXTURE "tokens-17.txt", "out.html", 0},
    {profdump_main, "-o @/out.json " FIXTURE "two-scripts.dpl", "out.json", 0},
    {profdump_main, "-o @/out.prof " FIXTURE "points.v8log", "out.prof", 0},
    {profdump_main, "-o @/out.prof --partial " FIXTURE "tokens-17.txt", "out.prof", 0},
    {profdump_main, "-o @/out.html " FROZEN "v8-2.baseline", "out.html", 0},
    {profdiff_main, "-o @/out --all " FROZEN "v8-2.profb " FROZEN "v8-2.prof", "out", 0},
    {profdiff_main,
     "-o @/out --policy " FROZEN "policy-1.yaml " FROZEN "jvm-2.profb " FROZEN "jvm-2.profb", "out",
     0},
    {profdump_main, "-o @/out --top 3 " WITH_LINES FIXTURE "tokens-17.txt", "out", 0},
    {profdump_main, "-o @/out --costs 3 " WITH_LINES "baselines/tokens.baseline", "out", 0},
    {profdump_main, "-o @/out.md --costs 3 " WITH_LINES "baselines/tokens.baseline", "out.md", 0},
    {profdump_main, "-o @/out --explain Tolls.toll " WITH_LINES "baselines/tolls.baseline", "out",
     0},
    {profdiff_main, "-o @/out --format github " FIXTURE "cost-old.prof " FIXTURE "cost-new.prof",
     "out", 1},
    {profmerge_main,
     "-j 1 -o @/out.iprof " FIXTURE "app.iprof --weighted-input 2," FIXTURE "app.iprof",
     "out.iprof", 0},
    {profmerge_main,
     "-j 2 -o @/out.profb " FROZEN "jvm-1.profb " FROZEN "jvm-1.prof " FIXTURE "tokens-25.txt",
     "out.profb", 0},
    {profmerge_main, "-j 1 -o @/out.prof -f @/list", "out.prof", 0},
    {profdiff_main,
     "-o @/out --fail-on change --all --policy " FROZEN
     "policy-1.yaml baselines/tokens.baseline baselines/tokens.digits.baseline",
     "out", 1},
    {profdiff_main,
     "-o @/out.md --fail-on regression,change,improvement baselines/checksum.baseline "
     "baselines/checksum.arm.baseline",
     "out.md", 1},
    {profdiff_main,
     "-o @/out.html --fail-on change baselines/tokens.baseline baselines/tokens.digits.baseline",
     "out.html", 1},
    {profdiff_main, "-o @/out.diff baselines/engine.baseline baselines/engine.warm.baseline",
     "out.diff", 1},
    {profdump_main, "-o @/out.prof --include Tokens.score* " FIXTURE "tokens-17.txt", "out.prof",
     0},
    {profmerge_main, "-j 1 -o @/out.prof --include app.* " FIXTURE "cost-new.prof", "out.prof", 0},
    {profdiff_main, "-o @/out --budget 2 " FIXTURE "cost-old.prof " FIXTURE "cost-new.prof", "out",
     1},
    {profdiff_main, "-o @/out.yaml " FIXTURE "cost-old.prof " FIXTURE "cost-new.prof", "out.yaml",
     1},
    {proftest_main, "-f @/suite.yaml --arch arm --bless", "t.arm.baseline", 0},
};

/* A file's text, or for a .gz what that holds. */
static const char *contents_of(const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    assert_ok(input_open(&input, path));
    for (const char *at = input.text.start; at < input.text.end; at++)
        put_char(&text, (char)(*at ? *at : '0'));
    return formatted("%s", buffer_string(&text));
}

struct trial {
    const struct scenario *scenario;
    const char *target, *old, *new;
    const char *words[16];
    int count;
};

static int run_quietly(const struct trial *trial)
{
    const char *words[LENGTH_OF(trial->words)];
    memcpy(words, trial->words, sizeof words);
    int out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY);
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
    int status = trial->scenario->main(trial->count, (char **)words);
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    close(out);
    close(errors);
    close(null);
    return status;
}

static struct trial prepare(const struct scenario *scenario)
{
    struct trial trial = {scenario, scratch_path(scenario->target), .words = {"command"},
                          .count = 1};
    trial.old = contents_of("baselines/tokens.baseline");
    scratch_file("list", "examples/first-run.prof\n2,examples/second-run.prof\n");
    scratch_file("run", contents_of("baselines/tokens.digits.baseline"));
    scratch_file("suite.yaml",
                 "baselines: .\ntests: [{name: t, profile: [run], fail_on: change, env: {A: b}, "
                 "expect: [{method: 'Tokens.*', allocations: 100000}]}]");
    setenv("TMPDIR", scratch_path(""), true);
    for (struct slice rest = slice_of(scenario->arguments), word; take_item(&rest, " ", &word);) {
        const char *folder = take_prefix(&word, "@/") ? scratch_path("") : "";
        trial.words[trial.count++] = formatted("%s%.*s", folder, SLICE_ARGUMENTS(word));
    }
    scratch_file(scenario->target, trial.old);
    ck_assert_int_eq(run_quietly(&trial), scenario->status);
    trial.new = contents_of(trial.target);
    ck_assert(strcmp(trial.new, trial.old) != 0);
    return trial;
}

static size_t temporary_files(void)
{
    CLEANUP(globfree) glob_t found = {0};
    glob(scratch_path("{.proftools,proftools}-*"), GLOB_BRACE, NULL, &found);
    return found.gl_pathc;
}

TEST_LOOP(every_failure_gives_exit_2_no_leak_and_a_whole_file, LENGTH_OF(scenarios))
{
    const struct trial trial = prepare(&scenarios[_i]);
    unsigned long points = 0;
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        for (unsigned long nth = 1;; nth++, points++) {
            scratch_file(trial.scenario->target, trial.old);
            fault_arm(kind, nth, false);
            int status = run_quietly(&trial);
            long leaked = fault_live_blocks();
            bool reached = fault_disarm();
            ck_assert(reached || nth > 1);
            if (!reached)
                break;
            const char *left = contents_of(trial.target);
            /* A bless has done its work by the time that it reports. */
            bool whole = !strcmp(left, trial.old) ||
                         (trial.scenario->main == proftest_main && !strcmp(left, trial.new));
            /* A class or a source file that cannot be read is only a warning. */
            bool went_on = kind == FAULT_READ && nth > 2 && !status &&
                           strstr(trial.scenario->arguments, WITH_LINES);
            ck_assert_msg((went_on || (status == 2 && whole)) && !leaked && !temporary_files(),
                          "fault %d at call %lu: exit %d, %ld leaked, file %s", kind, nth, status,
                          leaked, whole ? "whole" : "changed");
        }
    }
    if (getenv("COUNT_FAULTS"))
        printf("failure points: %lu\n", points), fflush(stdout);
}
END_TEST

TEST_LOOP(a_kill_while_writing_leaves_the_old_file_or_the_new, LENGTH_OF(scenarios))
{
    const struct trial trial = prepare(&scenarios[_i]);
    for (enum fault_kind kind = FAULT_WRITE; kind < FAULT_KIND_COUNT; kind++) {
        bool reached = true;
        for (unsigned long nth = 1; reached; nth++) {
            scratch_file(trial.scenario->target, trial.old);
            fault_arm(kind, nth, true);
            pid_t child = fork();
            if (!child)
                _exit(run_quietly(&trial));
            waitpid(child, NULL, 0);
            reached = fault_disarm();
            const char *left = contents_of(trial.target);
            ck_assert(!strcmp(left, trial.new) || (reached && !strcmp(left, trial.old)));
        }
    }
}
END_TEST

TEST(running_out_of_memory_names_the_input)
{
    for (unsigned long nth = 1;; nth++) {
        CLEANUP(profile_deinit) struct profile profile = {0};
        fault_arm(FAULT_ALLOCATION, nth, false);
        struct error *error = load_file(FIXTURE "tokens-17.txt", NULL, &profile);
        if (!fault_disarm()) {
            ck_assert(!error && nth > 10);
            break;
        }
        ck_assert(error_is_no_memory(error));
        assert_contains(error_message(error), FIXTURE "tokens-17.txt:");
        assert_error(error, "out of memory");
    }
}
END_TEST

/* What the recorder does with node's files, which no command does without running node. */
static struct error *load_node_run(void)
{
    CLEANUP(input_deinit) struct input log_file = {0};
    CLEANUP(input_deinit) struct input coverage = {0};
    CLEANUP(input_deinit) struct input tree = {0};
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    TRY(input_open(&log_file, FIXTURE "points.v8log"));
    TRY(input_open(&coverage, "tests/family/v8/points.coverage"));
    TRY(v8_log_read(&log_file, &log));
    TRY(input_open(&tree, "tests/family/v8/points.tree"));
    FOR_EACH (script, log.scripts)
        (*script)->tree = tree.text.start;
    TRY(coverage_add(&coverage, &log));
    return v8_make_profile(&log, true, NULL, &profile);
}

TEST(no_failed_allocation_in_a_run_of_node_is_hidden_or_leaks)
{
    for (unsigned long nth = 1;; nth++) {
        fault_arm(FAULT_ALLOCATION, nth, false);
        struct error *error = load_node_run();
        bool is_noticed = error_is_no_memory(error);
        error_destroy(error);
        long leaked = fault_live_blocks();
        if (!fault_disarm()) {
            ck_assert(!error && nth > 20);
            break;
        }
        ck_assert_msg(is_noticed && !leaked, "allocation %lu: %ld leaked", nth, leaked);
    }
}
END_TEST
