#include "family/jvm/record/launch.h"

#include "base/embed.h"
#include "base/output.h"
#include "base/path.h"
#include "family/jvm/record/flags.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>

EMBED(gradle_init_script, "src/family/jvm/record/init.gradle");

typedef VECTOR(const char *) word_list;

static bool starts_program(const struct run *run, const char *name)
{
    return !strcmp(basename(run->options->command.items[0]), name);
}

static bool starts_gradle(const struct run *run)
{
    return starts_program(run, "gradle") || starts_program(run, "gradlew");
}

bool jvm_argument_is_jacoco(struct slice argument)
{
    struct slice path, name;
    if (!take_prefix(&argument, "-javaagent:") || !take_item(&argument, "=", &path))
        return false;
    name = path;
    take_after_last(&path, '/', &name);
    return slice_find(name, "jacoco");
}

/* The user's own options follow ours, and so win. */
static struct error *add_option(struct run *run, const char *variable, const char *option)
{
    const char *own = getenv(variable);
    return run_set_variable(run, variable,
                            arena_format(&run->arena, "%s %s", option, own ? own : ""));
}

/*
 * These reach a build tool even if a script starts it. A daemon of Gradle's would outlive the run
 * with our flags, or come from an earlier time without them. Even the one that serves a single
 * build leaves the process group, where the clock looks, unless it is denied native code. It reads
 * that from its own options, and not from its client's.
 */
static struct error *set_tool_options(struct run *run)
{
    TRY(add_option(run, "MAVEN_OPTS", "-Djacoco.skip=true"));
    TRY(add_option(run, "GRADLE_OPTS", "-Dorg.gradle.daemon=false"));
    return run->is_timed ? add_option(run, OPTIONS_VARIABLE, "-Dorg.gradle.native=false") : NULL;
}

/* No variable can name an init script, and the folders where Gradle looks for one are the user's.
 */
static struct error *add_gradle_words(struct run *run, word_list *words)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *script = path_join(&run->arena, run->folder, "proftools.init.gradle");
    TRY_ALLOCATE(script && VECTOR_PUSH(words, "--no-daemon") &&
                 VECTOR_PUSH(words, "--init-script") && VECTOR_PUSH(words, script));
    put_string(&text, gradle_init_script);
    return output_write(script, &text);
}

struct error *jvm_adapt_command(struct run *run)
{
    CLEANUP(vector_release) word_list words = {0};
    name_list given = run->options->command;
    bool is_gradle = starts_gradle(run);
    TRY(set_tool_options(run));
    TRY_ALLOCATE(VECTOR_PUSH(&words, given.items[0]));
    TRY(is_gradle ? add_gradle_words(run, &words) : NULL);
    for (size_t i = 1; i < given.length; i++) {
        const char *word = given.items[i];
        if (starts_program(run, "java") && jvm_argument_is_jacoco(slice_of(word)))
            warn_user(run->options->warnings, JACOCO_IS_OFF);
        else if (!is_gradle || strcmp(word, "--daemon") != 0)
            TRY_ALLOCATE(VECTOR_PUSH(&words, word));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&words, NULL) && ARENA_COPY_LIST(&run->arena, &run->command, words));
    run->command.length--;
    return NULL;
}

/*
 * Only the variable reaches every JVM that a task may start, and it reaches Gradle's own too. So it
 * ends with a file of flags that undo the slow ones, which the init script empties: by then
 * Gradle's JVMs have started, and no task has.
 */
struct error *jvm_spare_gradle(struct run *run, const char *folder, struct buffer *flags)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    if (!starts_gradle(run) || run->options->keeps_build_tools)
        return NULL;
    const char *path = path_join(&run->arena, folder, "gradle.options");
    TRY(run_set_variable(run, "PROFTOOLS_GRADLE_OPTIONS", path));
    put_format(flags, " -XX:VMOptionsFile=\"%s\"", path);
    put_string(&text, "-XX:TieredStopAtLevel=1 -XX:+BackgroundCompilation -XX:-PrintMethodData "
                      "-XX:-LogCompilation\n");
    return output_write(path, &text);
}

/* JDK 9 replaced rt.jar with the runtime image. */
static bool is_before_jdk_9(struct arena *arena, const char *java)
{
    char real[PATH_MAX];
    const char *folder = java && realpath(java, real) ? path_folder(arena, real) : NULL;
    const char *of_jre = folder ? path_join(arena, folder, "../lib/rt.jar") : NULL,
               *of_jdk = folder ? path_join(arena, folder, "../jre/lib/rt.jar") : NULL;
    return of_jre && of_jdk && (path_is_file(of_jre) || path_is_file(of_jdk));
}

static const char *find_java_on_path(struct arena *arena)
{
    const char *path = getenv("PATH");
    for (struct slice rest = slice_of(path ? path : ""), folder; take_item(&rest, ":", &folder);) {
        const char *java = arena_format(arena, "%.*s/java", SLICE_ARGUMENTS(folder));
        if (java && path_is_file(java))
            return java;
    }
    return NULL;
}

/* Build tools prefer JAVA_HOME to the PATH. */
static const char *find_likely_java(struct run *run)
{
    const char *program = run->options->command.items[0], *home = getenv("JAVA_HOME");
    if (starts_program(run, "java"))
        return strchr(program, '/') ? program : find_java_on_path(&run->arena);
    return home && *home ? path_join(&run->arena, home, "bin/java")
                         : find_java_on_path(&run->arena);
}

/* A JVM that refuses an option exits with status 1, before it opens a log. */
const char *jvm_explain_refusal(struct run *run)
{
    if (!WIFEXITED(run->process.status) || WEXITSTATUS(run->process.status) != 1)
        return NULL;
    const char *java = find_likely_java(run);
    return is_before_jdk_9(&run->arena, java)
               ? arena_format(&run->arena,
                              "%s is of JDK 8 or older, which refuses the option 'PrintMethodData'",
                              java)
               : NULL;
}
