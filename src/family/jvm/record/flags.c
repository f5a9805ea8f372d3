#include "family/jvm/record/flags.h"

#include "family/jvm/classes/hierarchy.h"

#define LOG_FLAGS "-XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput -XX:-DisplayVMOutput"
#define DUMP_FLAGS LOG_FLAGS " -XX:+PrintMethodData"

/*
 * A class that is unloaded before the JVM ends is missing from the dump. From JDK 17, stopping at
 * level 3 shrinks the code cache from 240 MB to 48 MB, and code that does not fit is not profiled.
 */
void put_default_flags(struct buffer *out, enum run_kind kind)
{
    if (kind != RUN_COMPILER)
        put_string(out, "-XX:-ClassUnloading ");
    if (kind == RUN_REPEATABLE)
        put_string(out, "-XX:ReservedCodeCacheSize=240m ");
}

/*
 * The JVM splits JAVA_TOOL_OPTIONS at blanks, and removes one level of quotes. -Xlog then splits
 * its own text at colons, unless they are inside double quotes that survived the first step.
 */
void put_run_flags(struct buffer *out, enum run_kind kind, const char *folder)
{
    static const char *const flags[] = {
        [RUN_REPEATABLE] = DUMP_FLAGS " -XX:TieredStopAtLevel=3 -Xbatch -XX:TypeProfileWidth=8",
        [RUN_TIERED] = DUMP_FLAGS,
        [RUN_COMPILER] = LOG_FLAGS " -XX:+LogCompilation -Xbatch",
    };
    const char *quote = strchr(folder, ':') ? "'\"'" : "";
    put_format(out, "%s -XX:LogFile=\"%s/%%p.log\"", flags[kind], folder);
    if (kind != RUN_COMPILER)
        put_format(out, " " CLASS_LOG_OPTION "%s\"%s/classes-%%p\"%s" CLASS_LOG_SUFFIX, quote,
                   folder, quote);
}
