#include "family/jvm/record/role.h"

#include <fnmatch.h>
#include <stdio.h>

/* With -jar, the class path is the jar, whose path may have blanks. */
static bool runs_jar(const struct jvm_log *log)
{
    size_t length = slice_length(log->class_path), rest = slice_length(log->command) - length;
    return length && length <= slice_length(log->command) &&
           !memcmp(log->command.start, log->class_path.start, length) &&
           (!rest || log->command.start[length] == ' ');
}

struct slice jvm_program(const struct jvm_log *log)
{
    struct slice rest = log->command, program;
    take_item(&rest, " ", &program);
    return runs_jar(log) ? log->class_path : program;
}

enum jvm_role jvm_role(const struct jvm_log *log)
{
    /* Globs for a main class, or for a jar's name without its folder. */
    static const struct {
        const char *glob;
        enum jvm_role role;
    } known[] = {
        {"surefirebooter*.jar", ROLE_WORKER},
        {"org.apache.maven.surefire.booter.*", ROLE_WORKER},
        {"org.openjdk.jmh.runner.ForkedMain", ROLE_WORKER},
        {"org.codehaus.plexus.classworlds.*", ROLE_BUILD_TOOL},
        {"org.apache.maven.wrapper.*", ROLE_BUILD_TOOL},
        {"org.gradle.launcher.*", ROLE_BUILD_TOOL},
        {"org.gradle.wrapper.*", ROLE_BUILD_TOOL},
        {"gradle-wrapper.jar", ROLE_BUILD_TOOL},
        {"gradle-cli-main*.jar", ROLE_BUILD_TOOL},
        {"gradle-gradle-cli-main*.jar", ROLE_BUILD_TOOL},
        {"*org.gradle.*.GradleWorkerMain", ROLE_BUILD_TOOL},
        {"JavaProbe", ROLE_BUILD_TOOL},
        {"org.apache.tools.ant.launch.*", ROLE_BUILD_TOOL},
        {"sbt-launch*.jar", ROLE_BUILD_TOOL},
        {"org.jetbrains.kotlin.daemon.KotlinCompileDaemon", ROLE_BUILD_TOOL},
        {"com.sun.tools.javac.Main", ROLE_BUILD_TOOL},
        {"sun.tools.jar.Main", ROLE_BUILD_TOOL},
    };
    struct slice program = jvm_program(log), name = program;
    char text[256];
    if (slice_is_empty(log->command))
        return ROLE_NONE;
    take_after_last(&program, '/', &name); /* a folder, or a module */
    snprintf(text, sizeof text, "%.*s", (int)MIN_OF(slice_length(name), sizeof text - 1),
             name.start);
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        if (fnmatch(known[i].glob, text, 0) == 0)
            return slice_find(name, "GradleWorkerMain") &&
                           slice_find(log->command, GRADLE_TEST_WORKER)
                       ? ROLE_WORKER
                       : known[i].role;
    }
    return ROLE_PROGRAM;
}

static bool is_closed(struct slice text)
{
    return slice_find_line(text, "</tty>");
}

static const char *fault_in_ending(struct slice text, bool is_running)
{
    if (is_closed(text))
        return NULL;
    return is_running ? "it is still running, and a JVM writes its profile only when it ends; stop "
                        "it before the command ends"
                      : "it was killed (SIGKILL, or out of memory) or crashed before it could "
                        "write its profile; stop a JVM with SIGTERM or Ctrl-C";
}

const char *jvm_compiler_fault(struct slice text, const struct jvm_log *log, bool is_running)
{
    struct slice level;
    if (jvm_log_argument(log, "-XX:TieredStopAtLevel=", &level) && slice_peek(level) < '4')
        return "its own -XX:TieredStopAtLevel switches C2 off; leave that flag out";
    if (!jvm_log_flag(log, "LogCompilation", true))
        return "-XX:-LogCompilation switches the log off; leave that flag out";
    if (slice_find(text, "<start_compile_thread name='JVMCI"))
        return "it compiles with Graal, and not with C2";
    return fault_in_ending(text, is_running);
}

const char *jvm_fault(struct slice text, const struct jvm_log *log, bool is_running)
{
    struct slice level;
    if (jvm_log_argument(log, "-Xint", &level) && slice_is_empty(level))
        return "-Xint switches profiling off; leave that flag out";
    if (jvm_log_argument(log, "-XX:TieredStopAtLevel=", &level) && slice_peek(level) < '3')
        return "-XX:TieredStopAtLevel=0, 1 or 2 switches profiling off; leave that flag out (build "
               "tools and IDEs often set it)";
    if (!jvm_log_flag(log, "PrintMethodData", true))
        return "-XX:-PrintMethodData switches the dump off; leave that flag out";
    if (!jvm_log_flag(log, "UseCompiler", true))
        return "-XX:-UseCompiler switches profiling off; leave that flag out";
    if (is_closed(text) && !slice_find(text, FIRST_COUNTER) &&
        !jvm_log_flag(log, "TieredCompilation", true))
        return "-XX:-TieredCompilation switches level 3 profiling off; leave that flag out, or "
               "record with --tiered";
    return fault_in_ending(text, is_running);
}
