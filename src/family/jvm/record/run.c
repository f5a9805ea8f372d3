/*
 * Running a command under the flags that make each JVM dump its profile, and collecting the dumps.
 */
#include "record/run.h"
#include "family/jvm/live/read.h"
#include "family/jvm/record/threads.h"

#include "base/path.h"
#include "family/jvm/classes/hierarchy.h"
#include "family/jvm/compiler/decisions.h"
#include "family/jvm/family.h"
#include "family/jvm/record/flags.h"
#include "family/jvm/record/launch.h"
#include "family/jvm/record/loaded.h"
#include "family/jvm/record/messages.h"
#include "family/jvm/record/own_code.h"
#include "family/jvm/record/role.h"
#include "family/jvm/sample/format.h"
#include "family/jvm/sample/run.h"
#include "model/combine.h"

#include <stdlib.h>

struct jvm {
    struct run_file log;
    const char *command; /* its main class or jar, and the arguments */
    enum jvm_role role;
    struct jvm *twin; /* the same JVM in the other of two runs */
};

/* The JVMs of a run. */
struct recording {
    struct run *run;
    VECTOR(struct jvm) jvms;
    enum jvm_role highest_role;
    bool has_gradle, has_jacoco;    /* among them */
    struct recording *compiler_run; /* the one that followed, if any */
};

static void recording_deinit(struct recording *recording)
{
    vector_release(&recording->jvms);
}

static struct error *set_flags(struct run *run, enum run_kind kind)
{
    CLEANUP(buffer_deinit) struct buffer flags = {0};
    const char *own = getenv(OPTIONS_VARIABLE), *folder;
    TRY(run_name_folder(run, AWKWARD_IN_FLAGS, &folder));
    TRY(jvm_adapt_command(run));
    put_default_flags(&flags, kind);
    put_format(&flags, "%s%s", own ? own : "", own ? " " : "");
    put_run_flags(&flags, kind, folder);
    TRY(jvm_spare_gradle(run, folder, &flags));
    const char *value = buffer_string(&flags);
    return run_set_variable(run, OPTIONS_VARIABLE, flags.failed ? NULL : value);
}

static struct error *prepare(struct run *run)
{
    return set_flags(run, run->options->tiered ? RUN_TIERED : RUN_REPEATABLE);
}

static bool has_jacoco(const struct jvm_log *log)
{
    for (struct slice rest = log->arguments, word; take_item(&rest, " ", &word);) {
        if (jvm_argument_is_jacoco(word))
            return true;
    }
    return false;
}

static struct error *find_jvms(struct recording *recording)
{
    CLEANUP(vector_release) run_file_list logs = {0};
    TRY(run_list_files(recording->run, JVM_FILE_PREFIX, &logs));
    FOR_EACH (file, logs) {
        CLEANUP(input_deinit) struct input input = {0};
        TRY(input_open(&input, file->path));
        struct jvm_log log = jvm_log_read_header(input.text);
        struct jvm jvm = {
            *file, arena_text(&recording->run->arena, log.command.start, slice_length(log.command)),
            .role = slice_is_empty(log.release) ? ROLE_PROGRAM : jvm_role(&log)};
        recording->highest_role = MAX_OF(recording->highest_role, jvm.role);
        recording->has_jacoco |= has_jacoco(&log);
        recording->has_gradle |=
            jvm.role == ROLE_BUILD_TOOL && slice_find(jvm_program(&log), "gradle");
        TRY_ALLOCATE(jvm.command && VECTOR_PUSH(&recording->jvms, jvm));
    }
    return NULL;
}

static struct error *print_messages(struct run *run)
{
    CLEANUP(vector_release) run_file_list logs = {0};
    TRY(run_list_files(run, JVM_FILE_PREFIX, &logs));
    FOR_EACH (file, logs) {
        CLEANUP(input_deinit) struct input input = {0};
        TRY(input_open(&input, file->path));
        TRY(jvm_print_messages(&input));
    }
    return NULL;
}

static struct error *survey(struct run *run, enum presence *presence)
{
    CLEANUP(recording_deinit) struct recording recording = {.run = run};
    TRY(find_jvms(&recording));
    bool is_tool = recording.highest_role == ROLE_BUILD_TOOL && !run->options->keeps_build_tools;
    *presence = recording.highest_role == ROLE_NONE ? RAN_NOTHING
                : is_tool                           ? RAN_BUILD_TOOL
                                                    : RAN_PROGRAM;
    return NULL;
}

static bool is_kept(const struct recording *recording, const struct jvm *jvm)
{
    return jvm_role_is_kept(jvm->role, recording->highest_role,
                            recording->run->options->keeps_build_tools);
}

/* The list is missing if the JVM's own flags turned its logging off. */
static const char *class_list_of(struct run *run, const struct jvm *jvm)
{
    return arena_format(&run->arena, "%s/classes-%d", run->folder, jvm->log.id);
}

/* With -q, Maven does not say that it skips JaCoCo's goals. */
static struct error *warn_of_skipped_coverage(const struct recording *recording)
{
    FOR_EACH (jvm, recording->jvms) {
        CLEANUP(input_deinit) struct input classes = {0};
        const char *path = class_list_of(recording->run, jvm);
        TRY_ALLOCATE(path);
        if (jvm->role != ROLE_BUILD_TOOL || !path_is_file(path))
            continue;
        TRY(input_open(&classes, path));
        if (slice_find_line(classes.text, "org.jacoco.maven.AbstractJacocoMojo ")) {
            warn_user(recording->run->options->warnings, JACOCO_IS_OFF);
            break;
        }
    }
    return NULL;
}

static struct error *load_hierarchy(struct run *run, const struct jvm *jvm,
                                    const struct jvm_log *log, struct hierarchy **hierarchy)
{
    CLEANUP(buffer_deinit) struct buffer home = {0};
    const char *classes = class_list_of(run, jvm);
    jvm_log_put_text(&home, log->java_home);
    const char *java_home = buffer_string(&home);
    TRY_ALLOCATE(classes && !home.failed);
    return path_is_file(classes) ? hierarchy_create(classes, java_home, hierarchy) : NULL;
}

static struct error *add_decisions(struct run *second, const struct jvm *jvm, const char *name,
                                   struct profile *profile)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(compiler_log_deinit) struct compiler_log log = {0};
    if (!jvm->twin)
        return error_new("%s has no counterpart in the run for --compiler; the command must start "
                         "the same JVMs each time",
                         name);
    run_wait_for(second, &jvm->twin->log);
    TRY(input_open(&input, jvm->twin->log.path));
    input.name = name;
    struct jvm_log header = jvm_log_read_header(input.text);
    const char *fault = jvm_compiler_fault(input.text, &header, run_file_is_open(&jvm->twin->log));
    if (fault)
        return error_new("%s left no decisions for --compiler: %s", name, fault);
    TRY(compiler_log_read(&input, &log));
    return decisions_apply(&log, DECISIONS_TELLING, profile);
}

static struct error *collect_jvm(const struct recording *recording, const struct jvm *jvm,
                                 struct profile *total)
{
    struct run *run = recording->run;
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(hierarchy_destroy) struct hierarchy *hierarchy = NULL;
    run_wait_for(run, &jvm->log);
    TRY(input_open(&input, jvm->log.path));
    struct jvm_log log = jvm_log_read_header(input.text);
    const char *fault = jvm_fault(input.text, &log, run_file_is_open(&jvm->log));
    TRY_ALLOCATE(input.name = arena_format(&run->arena, "the JVM %d (%.*s)", jvm->log.id,
                                           SLICE_ARGUMENTS(jvm_program(&log))));
    if (fault)
        return error_new("%s left no profile: %s", input.name, fault);
    TRY(load_hierarchy(run, jvm, &log, &hierarchy));
    TRY(jvm_add_loaded(hierarchy_log(hierarchy), &run->loaded));
    if (!slice_find(input.text, FIRST_COUNTER))
        return NULL;
    TRY(hotspot_load(&input, hierarchy, run->options->warnings, &profile));
    if (profile.header.producer.mode == MODE_TIERED && !run->options->tiered)
        warn_user(run->options->warnings,
                  "%s: its own flags override level 3, so counts will vary between runs",
                  input.name);
    if (has_jacoco(&log))
        warn_user(run->options->warnings,
                  "%s ran with JaCoCo's agent, whose probes add cost and hide the source lines; "
                  "leave out its -javaagent, which a script or the build's own arguments give",
                  input.name);
    if (recording->compiler_run)
        TRY(add_decisions(recording->compiler_run->run, jvm, input.name, &profile));
    TRY(selection_apply(&run->options->selection, &profile));
    return combine_append(total, &profile);
}

/*
 * JVMs with the same command line pair in the order that they started. The others, whose command
 * lines hold a temporary name or a port, then pair in that order within their role.
 */
static void pair_jvms(struct recording *first, struct recording *other)
{
    for (int round = 0; round < 2; round++) {
        FOR_EACH (jvm, first->jvms) {
            FOR_EACH (twin, other->jvms) {
                if (jvm->twin)
                    break;
                if (twin->twin || twin->role != jvm->role ||
                    (!round && strcmp(jvm->command, twin->command) != 0))
                    continue;
                jvm->twin = twin;
                twin->twin = jvm;
            }
        }
    }
}

static struct error *run_compiler(struct recording *first, struct recording *second)
{
    struct run *run = first->run;
    FOR_EACH (jvm, first->jvms) { /* one that is shutting down may still hold a port or a lock */
        if (is_kept(first, jvm))
            run_wait_for(run, &jvm->log);
    }
    if (run->process.interrupted) {
        warn_user(run->options->warnings, "the run was stopped, so none follows for --compiler");
        return NULL;
    }
    TRY(run_begin(second->run));
    TRY(set_flags(second->run, RUN_COMPILER));
    TRY(run_execute(second->run));
    if (second->run->process.interrupted) {
        warn_user(run->options->warnings, "the run for --compiler was stopped, and is left out");
        return NULL;
    }
    struct error *failure = process_check(&second->run->process);
    if (failure)
        return error_wrap(failure, "in the run for --compiler");
    TRY(find_jvms(second));
    pair_jvms(first, second);
    first->compiler_run = second;
    return NULL;
}

static struct error *only_tool_error(const struct recording *recording)
{
    const struct run *run = recording->run;
    struct error *error = error_new("%s left no profile: only a build tool's JVM ran",
                                    run->options->command.items[0]);
    if (run->process.status)
        return error;
    return error_append(error, "%s",
                        recording->has_gradle
                            ? ", so Gradle found no tests, or skipped them as up to date or "
                              "cached; where a script starts it, use 'test --rerun'"
                            : ", and none of the included code, as when the tests are skipped");
}

static struct error *collect(struct run *run, struct profile *profile)
{
    const struct record_options *options = run->options;
    CLEANUP(run_deinit) struct run second_run = {.options = options, .signals = run->signals};
    CLEANUP(recording_deinit) struct recording first = {.run = run};
    CLEANUP(recording_deinit) struct recording second = {.run = &second_run};
    size_t left_out = 0;
    TRY(find_jvms(&first));
    /* Maven can run tests in its own JVM, but Gradle cannot. */
    bool has_only_tools = first.highest_role == ROLE_BUILD_TOOL && !options->keeps_build_tools;
    if (has_only_tools && first.has_gradle)
        return only_tool_error(&first);
    run->has_unseen_work = first.has_gradle; /* its client does not wait for its daemon */
    TRY(first.has_jacoco ? NULL : warn_of_skipped_coverage(&first));
    if (options->compiler && (run->process.interrupted || !run->process.status))
        TRY(run_compiler(&first, &second));
    FOR_EACH (jvm, first.jvms) {
        if (is_kept(&first, jvm))
            TRY(run_skip_if_bad(run, collect_jvm(&first, jvm, profile)));
        else
            left_out += jvm->role != ROLE_NONE;
    }
    run->process.interrupted |= second_run.process.interrupted;
    if (left_out)
        warn_user(options->warnings,
                  "left out %zu JVM%s of the build tool or harness; --all-jvms keeps them",
                  left_out, left_out == 1 ? "" : "s");
    if (has_only_tools && !profile->methods.length)
        return only_tool_error(&first);
    if (!profile->header.runs)
        return error_new("%s left no profile: no method ran often enough to be profiled",
                         options->command.items[0]);
    return NULL;
}

const struct recorder jvm_recorder = {
    .vm = "a JVM",
    .threads = &jvm_threads,
    .log_prefix = JVM_FILE_PREFIX,
    .absence = "no HotSpot JVM that ran a program, or one without " OPTIONS_VARIABLE
               ", or with its own -XX:LogFile or -XX:-LogVMOutput",
    .program = "java",
    .variable = OPTIONS_VARIABLE,
    .mark = "-XX:+LogVMOutput",
    .option_variables =
        (const char *const[]){OPTIONS_VARIABLE, "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", NULL},
    .adapt_command = jvm_adapt_command,
    .explain_refusal = jvm_explain_refusal,
    .prepare = prepare,
    .print_messages = print_messages,
    .survey = survey,
    .collect = collect,
    .prepare_sampling = jvm_prepare_sampling,
    .collect_samples = jvm_collect_samples,
    .read_running = jvm_read_running,
    .find_own_code = jvm_find_own_code,
};
