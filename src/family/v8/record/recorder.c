/* Making every node of a command write V8's log and coverage, and collecting them. */
#include "family/v8/record/threads.h"
#include "record/run.h"

#include "base/embed.h"
#include "base/output.h"
#include "base/path.h"
#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/profile/samples.h"
#include "family/v8/record/built_in_maps.h"
#include "family/v8/record/loaded.h"
#include "family/v8/record/repeats.h"
#include "family/v8/record/wraps.h"
#include "family/v8/script/coverage.h"
#include "family/v8/script/parser.h"
#include "model/combine.h"
#include "model/cost.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOG_PREFIX "v8-"
#define REFUSAL_PREFIX "refused-" /* a note of why a process cannot be recorded */

EMBED(node_starter, "src/family/v8/record/node");
EMBED(node_preload, "src/family/v8/record/preload.cjs");

/* The Makefile builds the addon, and gives its path. */
__asm__(".pushsection .rodata\n.globl node_addon, node_addon_end\n"
        "node_addon: .incbin \"" NODE_ADDON "\"\nnode_addon_end: .byte 0\n.popsection");
extern const char node_addon[] __attribute__((visibility("hidden")));
extern const char node_addon_end[] __attribute__((visibility("hidden")));

static struct error *write_helper(struct run *run, const char *name, struct slice text)
{
    CLEANUP(buffer_deinit) struct buffer contents = {0};
    const char *path = arena_format(&run->arena, "%s/bin/%s", run->folder, name);
    TRY_ALLOCATE(path);
    put_slice(&contents, text);
    TRY(output_write(path, &contents));
    return chmod(path, 0700) ? error_system("%s", path) : NULL;
}

/* A script that looks for node must not find ours where there is none. */
static bool has_node(struct run *run, const char *search_path)
{
    for (struct slice rest = slice_of(search_path), folder; take_item(&rest, ":", &folder);) {
        const char *path =
            arena_format(&run->arena, "%.*s/node", (int)slice_length(folder), folder.start);
        if (path && access(path, X_OK) == 0)
            return true;
    }
    return false;
}

static struct error *prepare(struct run *run)
{
    const char *search_path = getenv("PATH"), *options = getenv("NODE_OPTIONS"), *folder;
    const char *helpers = path_join(&run->arena, run->folder, "bin");
    TRY_ALLOCATE(helpers);
    TRY(folder_create(&run->arena, helpers));
    TRY(write_helper(run, "node", slice_of(node_starter)));
    TRY(write_helper(run, RECORDER_SCRIPT ".cjs", slice_of(node_preload)));
    TRY(write_helper(run, RECORDER_SCRIPT ".node", (struct slice){node_addon, node_addon_end}));
    TRY(getenv("NODE_V8_COVERAGE") ? run_set_variable(run, "NODE_V8_COVERAGE", "") : NULL);
    TRY(run->options->tiered ? write_helper(run, "tiered", slice_of("")) : NULL);
    TRY(run_name_folder(run, "%\"\\: \t\n", &folder));
    if (search_path && has_node(run, search_path))
        TRY(run_set_variable(run, "PATH",
                             arena_format(&run->arena, "%s/bin:%s", folder, search_path)));
    return run_set_variable(run, "NODE_OPTIONS",
                            arena_format(&run->arena, "--require %s/bin/" RECORDER_SCRIPT ".cjs %s",
                                         folder, options ? options : ""));
}

static struct error *prepare_sampling(struct run *run)
{
    TRY(prepare(run));
    return write_helper(run, "sampled", slice_of(""));
}

static struct error *tend(struct run *run)
{
    enum { MOST_GIB = 4 };
    CLEANUP(vector_release) run_file_list logs = {0};
    uint64_t bytes = 0;
    TRY(run_list_files(run, LOG_PREFIX, &logs));
    FOR_EACH (log, logs)
        TRY(shrink_log(&run->arena, log->path, &bytes));
    return bytes >> 30 < MOST_GIB
               ? NULL
               : error_new("%s was stopped: V8's logs passed %d GiB, as when a hot loop makes new "
                           "classes or scripts; record a shorter run",
                           run->options->command.items[0], MOST_GIB);
}

/* The runs of a command load the same scripts into the same node, so they share these. */
struct helpers {
    struct parser parser;
    struct built_in_maps maps;
};

static void end_helpers(void *state)
{
    struct helpers *helpers = state;
    parser_deinit(&helpers->parser);
    built_in_maps_deinit(&helpers->maps);
}

/* NULL if memory ran out. */
static struct helpers *shared_helpers(struct run *run)
{
    struct carried_state *carried = run->carried;
    if (!carried->state) {
        carried->state = arena_allocate(&carried->arena, 1, sizeof(struct helpers));
        carried->deinit = end_helpers;
    }
    return carried->state;
}

/* With the node of the first process that has a log. */
static void warm_up_helpers(struct run *run)
{
    CLEANUP(vector_release) run_file_list logs = {0};
    error_destroy(run_list_files(run, LOG_PREFIX, &logs));
    FOR_EACH (log, logs) {
        char link[32], node[PATH_MAX] = "";
        snprintf(link, sizeof link, "/proc/%d/exe", log->id);
        if (readlink(link, node, sizeof node - 1) > 0 && run_file_is_open(log) &&
            shared_helpers(run)) {
            built_in_maps_warm_up(&shared_helpers(run)->maps, node);
            parser_warm_up(&shared_helpers(run)->parser, node);
            return;
        }
    }
}

/* Parsing a test runner's packages takes seconds, which can pass while the command runs. */
static void anticipate(struct run *run)
{
    if (!run->carried->state)
        warm_up_helpers(run);
    else if (!strchr(run->folder, '\n'))
        parser_read_ahead(&shared_helpers(run)->parser, run->folder);
}

static struct error *survey(struct run *run, enum presence *presence)
{
    CLEANUP(vector_release) run_file_list logs = {0};
    CLEANUP(vector_release) run_file_list notes = {0};
    TRY(run_list_files(run, "unrecorded-", &notes));
    if (notes.length)
        report_unrecorded(run, v8_family.recorder, 0);
    TRY(run_list_files(run, LOG_PREFIX, &logs));
    TRY(run_list_files(run, REFUSAL_PREFIX, &logs));
    *presence = logs.length ? RAN_PROGRAM : RAN_NOTHING;
    return NULL;
}

/* NULL for one of node's own threads, which runs no preload script. */
static const char *find_thread(const struct v8_log *log)
{
    FOR_EACH (script, log->scripts) {
        struct slice url = slice_of((*script)->url);
        if (take_prefix(&url, RECORDER_SCRIPT "-thread"))
            return url.start;
    }
    return NULL;
}

/* Node names it coverage-PID-TIME-THREAD.json, and writes one more for each v8.takeCoverage(). */
static struct error *add_coverage(const struct run_file *file, const char *thread,
                                  const run_file_list *coverage, struct v8_log *log, bool *is_found)
{
    FOR_EACH (candidate, *coverage) {
        CLEANUP(input_deinit) struct input input = {0};
        struct slice name = slice_of(candidate->path);
        if (candidate->id != file->id || !take_suffix(&name, ".json") ||
            !take_suffix(&name, thread))
            continue;
        TRY(input_open(&input, candidate->path));
        TRY(coverage_add(&input, log));
        *is_found = true;
    }
    return NULL;
}

static void unmap(struct slice *bytes)
{
    if (bytes->start)
        file_unmap(*bytes);
}

/*
 * A process that is killed may stop within a line. And V8's sampler writes on while the process
 * exits, which can garble its last lines.
 */
static struct slice whole_lines(struct slice text)
{
    enum { LAST_SAMPLES = 3 };
    const char *end = memrchr(text.start, '\n', slice_length(text));
    for (int dropped = 0; end && dropped < LAST_SAMPLES; dropped++) {
        const char *before = memrchr(text.start, '\n', (size_t)(end - text.start));
        if (!before || !slice_starts_with((struct slice){before + 1, end}, "tick,"))
            break;
        end = before;
    }
    return (struct slice){text.start, end ? end + 1 : text.start};
}

/* The log may be far larger than any other input, so it is mapped and not read. */
static struct error *read_log(struct run *run, const struct run_file *file, struct slice *text,
                              struct v8_log *log)
{
    const char *path = file->path;
    TRY(finish_log(&run->arena, &path));
    if (!file_map(path, text))
        return error_system("the log of node %d", file->id);
    struct input input = {arena_format(&run->arena, "the log of node %d", file->id),
                          .text = whole_lines(*text)};
    TRY_ALLOCATE(input.name);
    return v8_log_read(&input, log);
}

/* Adds the work of packages to `in_packages`; only the whole run shows whether that matters. */
static void report_unparsed(struct run *run, const struct v8_log *log, double *in_packages)
{
    FOR_EACH (each, log->scripts) {
        const struct script *script = *each;
        if (!script->unparsed_work)
            continue;
        warn_user(run->options->warnings, "%s has no counts: node's own parser cannot read it",
                  script->path);
        if (name_is_library(script->path))
            *in_packages += (double)script->unparsed_work;
        else
            run->gaps |= 1U << GAP_UNPARSED;
    }
}

/* Whether it would show in the cost if each character were an operation, of a nanosecond. */
static bool could_matter(double unparsed_work, const struct profile *profile)
{
    static const double least_share = 0.001;
    struct cost cost = cost_of_profile(profile);
    return unparsed_work > least_share * cost_total(&cost);
}

static struct error *collect_log(struct run *run, struct helpers *helpers,
                                 const struct run_file *file, struct profile *total,
                                 double *unparsed_work)
{
    CLEANUP(unmap) struct slice text = {0};
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(vector_release) run_file_list coverage = {0};
    bool has_counts = false;
    run_wait_for(run, file);
    if (run_file_is_open(file))
        return error_new("node %d left no profile: it is still running, and writes its counts only "
                         "when it ends; stop it before the command ends",
                         file->id);
    TRY(read_log(run, file, &text, &log));
    TRY(v8_add_loaded(&log, &run->loaded));
    const char *thread = find_thread(&log);
    if (!thread)
        return NULL;
    TRY(run_list_files(run, "coverage-", &coverage));
    TRY(parser_add_trees(&helpers->parser, &log));
    TRY(built_in_maps_describe(&helpers->maps, &log));
    TRY(add_coverage(file, thread, &coverage, &log, &has_counts));
    if (has_counts && counter_has_wrapped(&log)) {
        run->gaps |= 1U << GAP_COUNTERS;
        warn_user(run->options->warnings,
                  "node %d spent more time counting than its counts explain, so a counter has "
                  "overflowed; record a run in which nothing happens 4 billion times",
                  file->id);
    }
    TRY(v8_make_profile(&log, true, run->options->warnings, &profile));
    report_unparsed(run, &log, unparsed_work);
    TRY(selection_apply(&run->options->selection, &profile));
    if (profile.methods.length && !has_counts)
        return error_new(
            "node %d left no counts: it was killed (SIGKILL, out of memory, or another "
            "signal while it was blocked or could not load an addon from TMPDIR) or "
            "crashed; stop it with SIGTERM or Ctrl-C, or record with --skip-bad",
            file->id);
    return profile.methods.length ? combine_append(total, &profile) : NULL;
}

static struct error *read_refusal(const struct run_file *note)
{
    CLEANUP(input_deinit) struct input input = {0};
    struct slice cause = slice_of("");
    TRY(input_open(&input, note->path));
    take_line(&input.text, &cause);
    return error_new("node %d cannot be recorded: %.*s; record a command without that", note->id,
                     (int)slice_length(cause), cause.start);
}

static bool has_process(const run_file_list *files, pid_t id)
{
    FOR_EACH (file, *files) {
        if (file->id == id)
            return true;
    }
    return false;
}

static struct error *collect(struct run *run, struct profile *profile)
{
    struct helpers *helpers = shared_helpers(run);
    TRY_ALLOCATE(helpers);
    CLEANUP(vector_release) run_file_list logs = {0};
    CLEANUP(vector_release) run_file_list module_lists = {0};
    CLEANUP(vector_release) run_file_list refusals = {0};
    double unparsed_work = 0;
    if (run->options->compiler)
        return error_new(
            "--compiler is for the JVM; node's profile has its deoptimizations already");
    TRY(run_list_files(run, LOG_PREFIX, &logs));
    TRY(run_list_files(run, REFUSAL_PREFIX, &refusals));
    FOR_EACH (note, refusals)
        TRY(run_skip_if_bad(run, read_refusal(note)));
    FOR_EACH (log, logs) {
        if (!has_process(&refusals, log->id))
            TRY(run_skip_if_bad(run, collect_log(run, helpers, log, profile, &unparsed_work)));
    }
    TRY(run_list_files(run, "modules-", &module_lists));
    FOR_EACH (list, module_lists)
        TRY(v8_add_listed_modules(list->path, &run->loaded));
    if (!profile->header.runs && run->gaps & 1U << GAP_UNPARSED)
        return error_new("%s left no profile: node's own parser cannot read the scripts that ran; "
                         "record with a later node, or compile their syntax away",
                         run->options->command.items[0]);
    if (!profile->header.runs)
        return error_new("%s left no profile: node ran no function that is included; its own and "
                         "those under node_modules are left out unless --include names them",
                         run->options->command.items[0]);
    if (could_matter(unparsed_work, profile))
        run->gaps |= 1U << GAP_UNPARSED;
    return NULL;
}

static struct error *collect_sampled_log(struct run *run, struct parser *parser,
                                         const struct run_file *file, struct time_tally *tally)
{
    CLEANUP(unmap) struct slice text = {0};
    CLEANUP(v8_log_deinit) struct v8_log log = {.keeps_stacks = true};
    run_wait_for(run, file);
    if (run_file_is_open(file))
        return error_new("node %d is still running; stop it before the command ends", file->id);
    TRY(read_log(run, file, &text, &log));
    TRY(find_thread(&log) ? parser_add_trees(parser, &log) : NULL);
    return find_thread(&log)
               ? v8_tally_samples(&log, &run->options->selection, run->options->warnings, tally)
               : NULL;
}

static struct error *collect_samples(struct run *run, struct time_tally *tally)
{
    struct helpers *helpers = shared_helpers(run);
    TRY_ALLOCATE(helpers);
    CLEANUP(vector_release) run_file_list logs = {0};
    TRY(run_list_files(run, LOG_PREFIX, &logs));
    FOR_EACH (log, logs)
        TRY(run_skip_if_bad(run, collect_sampled_log(run, &helpers->parser, log, tally)));
    return tally->entries.length
               ? NULL
               : error_new("%s left no samples: it started %s", run->options->command.items[0],
                           v8_family.recorder->absence);
}

const struct recorder v8_recorder = {
    .vm = "a node",
    .threads = &v8_threads,
    .log_prefix = LOG_PREFIX,
    .absence = "no node, or one with its own --logfile",
    .program = "node",
    .variable = "NODE_OPTIONS",
    .mark = RECORDER_SCRIPT,
    .option_variables = (const char *const[]){"NODE_OPTIONS", NULL},
    .prepare = prepare,
    .tend = tend,
    .anticipate = anticipate,
    .survey = survey,
    .collect = collect,
    .prepare_sampling = prepare_sampling,
    .collect_samples = collect_samples,
};
