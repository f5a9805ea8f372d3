#include "family/jvm/sample/run.h"

#include "base/output.h"
#include "base/path.h"
#include "family/jvm/record/flags.h"
#include "family/jvm/record/launch.h"
#include "family/jvm/record/role.h"
#include "family/jvm/sample/file.h"
#include "family/jvm/sample/format.h"

#include <stdlib.h>
#include <sys/statvfs.h>

#define AGENT_NAME "sampler.so"

/* The Makefile builds the agent, and gives its path. */
__asm__(".pushsection .rodata\n.globl jvm_agent, jvm_agent_end\n"
        "jvm_agent: .incbin \"" JVM_AGENT "\"\njvm_agent_end: .byte 0\n.popsection");
extern const char jvm_agent[] __attribute__((visibility("hidden")));
extern const char jvm_agent_end[] __attribute__((visibility("hidden")));

static struct error *write_agent(struct run *run)
{
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    struct statvfs mount;
    if (!statvfs(run->folder, &mount) && mount.f_flag & ST_NOEXEC)
        return error_new("%s: a JVM cannot load the sampler from a folder that is mounted noexec; "
                         "set TMPDIR to another",
                         run->folder);
    const char *path = path_join(&run->arena, run->folder, AGENT_NAME);
    TRY_ALLOCATE(path);
    put_slice(&bytes, (struct slice){jvm_agent, jvm_agent_end});
    return output_write(path, &bytes);
}

/*
 * Without DebugNonSafepoints, compiled code knows its line only at safepoints. With
 * EliminateAutoBox, C2 inlines boxing last, and gives that line to other code too. The id of a
 * method whose class was unloaded is not safe to use. The first touch of the heap's pages can take
 * half of a short run on a virtual machine, so it is kept off the program's lines. An "=" would end
 * the agent's path.
 */
struct error *jvm_prepare_sampling(struct run *run)
{
    const char *own = getenv(OPTIONS_VARIABLE), *folder;
    TRY(write_agent(run));
    TRY(jvm_adapt_command(run));
    TRY(run_name_folder(run, AWKWARD_IN_FLAGS "=", &folder));
    return run_set_variable(run, OPTIONS_VARIABLE,
                            arena_format(&run->arena,
                                         "-XX:-ClassUnloading -XX:-EliminateAutoBox "
                                         "-XX:+UseTransparentHugePages -XX:+AlwaysPreTouch %s%s"
                                         "-XX:+UnlockDiagnosticVMOptions "
                                         "-XX:+DebugNonSafepoints -agentpath:\"%s/" AGENT_NAME
                                         "=%s\"",
                                         own ? own : "", own ? " " : "", folder, folder));
}

static struct error *find_role(const struct run_file *file, enum jvm_role *role)
{
    CLEANUP(input_deinit) struct input input = {0};
    TRY(input_open(&input, file->path));
    struct jvm_log log = jvm_samples_header(input.text);
    /* A damaged file counts, so that it is reported. */
    *role = slice_starts_with(input.text, SAMPLES_MAGIC) ? jvm_role(&log) : ROLE_PROGRAM;
    return NULL;
}

static struct error *collect_jvm(struct run *run, const struct run_file *file,
                                 struct time_tally *tally)
{
    CLEANUP(input_deinit) struct input input = {0};
    run_wait_for(run, file);
    bool is_running = run_file_is_open(file);
    TRY(input_open(&input, file->path));
    struct error *error = is_running
                              ? error_new("it is still running; stop it before the command ends")
                              : jvm_samples_read(input.text, &run->options->selection, tally);
    if (!error || error_is_no_memory(error))
        return error;
    struct jvm_log log = jvm_samples_header(input.text);
    return error_wrap(error, "the JVM %d (%.*s) left no samples", file->id,
                      SLICE_ARGUMENTS(jvm_program(&log)));
}

struct error *jvm_collect_samples(struct run *run, struct time_tally *tally)
{
    CLEANUP(vector_release) run_file_list files = {0};
    TRY(run_list_files(run, JVM_FILE_PREFIX, &files));
    enum jvm_role highest = ROLE_NONE,
                  *roles = arena_allocate(&run->arena, files.length, sizeof *roles);
    TRY_ALLOCATE(roles);
    for (size_t i = 0; i < files.length; i++) {
        TRY(find_role(&files.items[i], &roles[i]));
        highest = MAX_OF(highest, roles[i]);
    }
    if (highest == ROLE_NONE)
        return error_new("%s left no samples: it started no JVM that ran a program, or one without "
                         "" OPTIONS_VARIABLE ", or one that cannot load the sampler because it is "
                         "built for another architecture or C library",
                         run->options->command.items[0]);
    size_t collected = 0;
    for (size_t i = 0; i < files.length; i++) {
        if (!jvm_role_is_kept(roles[i], highest, run->options->keeps_build_tools))
            continue;
        struct error *error = collect_jvm(run, &files.items[i], tally);
        collected += !error;
        TRY(run_skip_if_bad(run, error));
    }
    return collected ? NULL : error_new("%s left no samples", run->options->command.items[0]);
}
