#include "cli/command.h"

#include "base/output.h"
#include "cli/commands.h"
#include "record/sample.h"
#include "render/render.h"

enum {
    OPTION_FORMAT = OPTION_OWN,
    OPTION_RUNS,
    OPTION_FAMILY,
    OPTION_TIERED,
    OPTION_COMPILER,
    OPTION_ALL_JVMS,
    OPTION_NO_SAMPLES,
    OPTION_SKIP_BAD,
    OPTION_PID,
    OPTION_SECONDS
};

enum { DEFAULT_SECONDS = 5, MOST_SECONDS = 86400 };

struct settings {
    const char *format;
    struct record_options options;
    uint64_t pid, seconds;
    bool has_seconds, needs_command;
};

static struct error *take_seconds(struct settings *settings, const char *argument)
{
    struct slice rest = slice_of(argument);
    settings->has_seconds = true;
    if (take_unsigned(&rest, &settings->seconds) && slice_is_empty(rest) &&
        settings->seconds <= MOST_SECONDS)
        return NULL;
    return usage_error("--seconds takes a whole number from 0 to %d, not '%s'", MOST_SECONDS,
                       argument);
}

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    (void)invocation;
    if (option == OPTION_PID)
        return parse_positive("--pid", argument, INT32_MAX, &settings->pid);
    if (option == OPTION_SECONDS)
        return take_seconds(settings, argument);
    settings->needs_command |= option != OPTION_FORMAT && option != OPTION_NO_SAMPLES;
    if (option == OPTION_RUNS)
        return parse_positive("--runs", argument, UINT16_MAX, &settings->options.runs);
    if (option == OPTION_FAMILY)
        return recorded_family_parse(argument, &settings->options.family);
    if (option == OPTION_FORMAT)
        settings->format = argument;
    settings->options.tiered |= option == OPTION_TIERED;
    settings->options.compiler |= option == OPTION_COMPILER;
    settings->options.keeps_build_tools |= option == OPTION_ALL_JVMS;
    settings->options.keeps_samples &= option != OPTION_NO_SAMPLES;
    settings->options.skip_bad |= option == OPTION_SKIP_BAD;
    return NULL;
}

static struct error *read_running(const struct settings *settings, struct invocation *invocation,
                                  struct profile *profile)
{
    uint64_t usual_seconds = settings->options.keeps_samples ? DEFAULT_SECONDS : 0;
    const struct running_options options = {.id = (pid_t)settings->pid,
                                            .seconds = settings->has_seconds ? settings->seconds
                                                                             : usual_seconds,
                                            .selection = invocation->selection,
                                            .warnings = &invocation->warnings};
    const char *name = arena_format(&invocation->arena, "process %d", (int)options.id);
    TRY_ALLOCATE(name);
    TRY(append_argument(invocation, &profile->origin, name));
    TRY(record_running(&options, profile));
    return require_selected(profile, name);
}

static struct error *run_command(struct settings *settings, struct invocation *invocation,
                                 struct profile *profile)
{
    settings->options.command = invocation->operands;
    settings->options.selection = invocation->selection;
    settings->options.warnings = &invocation->warnings;
    TRY(record_command(&settings->options, profile));
    profile->origin = invocation->operands;
    return require_selected(profile, invocation->operands.items[0]);
}

static struct error *run(void *context, struct invocation *invocation)
{
    struct settings *settings = context;
    const struct output_format *format;
    CLEANUP(profile_deinit) struct profile profile = {0};
    if (!invocation->output)
        return usage_error("name the output with -o");
    if (settings->pid && (invocation->operands.length || settings->needs_command))
        return usage_error("--pid reads a JVM that is running, so it takes no command, and no "
                           "option for running one");
    if (!settings->pid && settings->has_seconds)
        return usage_error("--seconds needs --pid");
    if (!settings->pid && !invocation->operands.length)
        return usage_error("name the command to run, after --");
    TRY(output_format_choose(settings->format, invocation->output, "yaml", &format));
    TRY(output_check(invocation->output));
    TRY(settings->pid ? read_running(settings, invocation, &profile)
                      : run_command(settings, invocation, &profile));
    return render_to_path(format, &profile, invocation->output);
}

int profrecord_main(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, OPTION_FORMAT},
                                            {"runs", required_argument, NULL, OPTION_RUNS},
                                            {"family", required_argument, NULL, OPTION_FAMILY},
                                            {"tiered", no_argument, NULL, OPTION_TIERED},
                                            {"compiler", no_argument, NULL, OPTION_COMPILER},
                                            {"all-jvms", no_argument, NULL, OPTION_ALL_JVMS},
                                            {"no-samples", no_argument, NULL, OPTION_NO_SAMPLES},
                                            {"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
                                            {"pid", required_argument, NULL, OPTION_PID},
                                            {"seconds", required_argument, NULL, OPTION_SECONDS},
                                            {0}};
    static const struct command command = {
        .name = "profrecord",
        .usage =
            "Usage: profrecord -o OUT [OPTION]... -- COMMAND...\n"
            "  or:  profrecord -o OUT --pid PID [--seconds N]\n"
            "Run java or node, or anything that starts them, and write the merged profile.\n"
            "The command runs twice: once to count, and once without its output to sample time.\n\n"
            "      --no-samples        run it only once\n"
            "      --runs N            run it N times, and keep the spread between runs\n"
            "      --family FAMILY     jvm or v8, for a command that starts both\n"
            "      --tiered            leave the JIT as in production; counts are not repeatable\n"
            "      --compiler          add a run under the real JIT, and store what C2 decided\n"
            "      --all-jvms          keep the JVMs of build tools too\n"
            "      --skip-bad          name a VM that left no profile, and go on\n"
            "      --pid PID           read a JVM that is running, without stopping it\n"
            "      --seconds N         with --pid, sample its time for that long (default 5)\n"
            "      --format FORMAT     yaml, profb, json, baseline, jvmci or html\n",
        .examples =
            "Examples:\n"
            "  profrecord -o run.prof -- java -cp classes Main\n"
            "  profrecord -o run.prof -- npm test\n"
            "  profrecord -o production.prof --pid 4242\n"
            "  profrecord -o app.baseline --runs 5 --include 'com.example.*' -- mvn -q test\n",
        .short_options = "+",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    struct settings settings = {.options = {.runs = 1, .keeps_samples = recordings_keep_samples()}};
    return command_main(&command, &settings, argc, argv);
}
