#include "cli/command.h"

#include "base/escape.h"
#include "base/output.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct option common_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"include", required_argument, NULL, OPTION_INCLUDE},
    {"exclude", required_argument, NULL, OPTION_EXCLUDE},
    {"color", optional_argument, NULL, OPTION_COLOR},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

static const char common_usage[] =
    "  -o, --output FILE       write to FILE, gzipped if it ends in .gz; - is standard output\n"
    "      --include GLOB      only methods whose full name matches; repeatable\n"
    "      --exclude GLOB      leave out methods whose full name matches; repeatable\n"
    "      --color[=WHEN]      auto, always or never\n"
    "  -h, --help              show this help\n"
    "      --version           show the version\n";

static const char *command_name = "proftools";

void command_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *message = error_from_list(format, arguments);
    va_end(arguments);
    CLEANUP(buffer_deinit) struct buffer line = {0};
    /* A newline in a name must not start a line that a CI system would obey. */
    struct slice rest = slice_of(error_message(message)), part;
    while (take_until(&rest, "\n", &part)) {
        put_escaped_lines(&line, part);
        put_format(&line, "\n%s: ", command_name);
    }
    put_escaped_lines(&line, rest);
    error_destroy(message);
    flockfile(stderr);
    progress_clear();
    fprintf(stderr, "%s: %s\n", command_name, line.failed ? "out of memory" : buffer_string(&line));
    funlockfile(stderr);
}

static void report_warning(void *context, const char *message)
{
    (void)context;
    command_say("warning: %s", message);
}

struct error *usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *cause = error_from_list(format, arguments);
    va_end(arguments);
    struct error *error = error_new("%s; see '%s --help'", error_message(cause), command_name);
    error_destroy(cause);
    return error;
}

struct error *parse_positive(const char *option, const char *argument, uint64_t most,
                             uint64_t *value)
{
    struct slice text = slice_of(argument);
    if (take_unsigned(&text, value) && slice_is_empty(text) && *value >= 1 && *value <= most)
        return NULL;
    return usage_error("%s takes a whole number from 1 to %" PRIu64 ", not '%s'", option, most,
                       argument);
}

struct error *append_argument(struct invocation *invocation, name_list *list, const char *argument)
{
    const char **items = arena_allocate(&invocation->arena, list->length + 1, sizeof *items);
    TRY_ALLOCATE(items);
    for (size_t i = 0; i < list->length; i++)
        items[i] = list->items[i];
    items[list->length++] = argument;
    list->items = items;
    return NULL;
}

bool command_uses_color(const struct invocation *invocation)
{
    if (invocation->color != COLOR_AUTO)
        return invocation->color == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return output_is_standard(invocation->output) && isatty(STDOUT_FILENO) &&
           !(no_color && *no_color) && !(terminal && !strcmp(terminal, "dumb"));
}

struct error *require_selected(const struct profile *profile, const char *path)
{
    if (profile->methods.length)
        return NULL;
    return error_new("%s: no method matches --include and --exclude; a glob must match the whole "
                     "name, as in 'com.example.*'",
                     path);
}

static struct error *take_color(struct invocation *invocation, const char *when)
{
    static const char *const names[] = {"auto", "always", "never"};
    for (unsigned choice = 0; choice < LENGTH_OF(names); choice++) {
        if (!strcmp(when ? when : "always", names[choice])) {
            invocation->color = (enum color_choice)choice;
            return NULL;
        }
    }
    return usage_error("--color takes auto, always or never, not '%s'", when);
}

static struct error *print_about(const struct command *command, int option)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    if (option == OPTION_VERSION)
        put_format(&text, "%s (proftools) %s\n", command->name, PROFTOOLS_VERSION);
    else
        put_format(&text, "%s%s%s%s", command->usage, common_usage,
                   command->examples[0] == '\n' ? "" : "\n", command->examples);
    return output_write(NULL, &text);
}

static struct option *all_long_options(const struct command *command, struct arena *arena)
{
    size_t own = 0;
    while (command->long_options && command->long_options[own].name)
        own++;
    struct option *all = arena_allocate(arena, own + LENGTH_OF(common_options), sizeof *all);
    if (all && own)
        memcpy(all, command->long_options, own * sizeof *all);
    if (all)
        memcpy(all + own, common_options, sizeof common_options);
    return all;
}

static struct error *option_error(int option, const char *word)
{
    if (option == ':')
        return usage_error("%s needs an argument", word);
    if (optopt > 0 && optopt < OPTION_VERSION && strncmp(word, "--", 2) != 0)
        return usage_error("unknown option -%c", optopt);
    return usage_error("unknown or ambiguous option %s", word);
}

static struct error *parse_and_run(const struct command *command, void *settings,
                                   struct invocation *invocation, int argc, char **argv)
{
    struct arena *arena = &invocation->arena;
    name_list *include = &invocation->selection.include, *exclude = &invocation->selection.exclude;
    const char *own = command->short_options ? command->short_options : "";
    bool in_order = own[0] == '+';
    const char *short_options =
        arena_format(arena, "%s:o:h%s", in_order ? "+" : "", own + in_order);
    const struct option *long_options = all_long_options(command, arena);
    include->items = arena_allocate(arena, (size_t)argc, sizeof *include->items);
    exclude->items = arena_allocate(arena, (size_t)argc, sizeof *exclude->items);
    TRY_ALLOCATE(short_options && long_options && include->items && exclude->items);
    optind = 0; /* so that a test can run several commands in one process */
    for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;) {
        if (option == 'h' || option == OPTION_VERSION)
            return print_about(command, option);
        if (option == '?' || option == ':')
            return option_error(option, argv[optind - 1]);
        if (option == 'o')
            invocation->output = optarg;
        else if (option == OPTION_INCLUDE)
            include->items[include->length++] = optarg;
        else if (option == OPTION_EXCLUDE)
            exclude->items[exclude->length++] = optarg;
        else if (option == OPTION_COLOR)
            TRY(take_color(invocation, optarg));
        else
            TRY(command->take_option(settings, invocation, option, optarg));
    }
    invocation->operands = (name_list){(const char **)argv + optind, (size_t)(argc - optind)};
    char subject[PATH_MAX];
    snprintf(subject, sizeof subject, "%s%s", optind < argc ? argv[optind] : "",
             argc - optind > 1 ? " and the rest" : "");
    struct error *error = command->run(settings, invocation);
    return *subject ? error_name_file(error, subject) : error;
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

int command_main(const struct command *command, void *settings, int argc, char **argv)
{
    command_name = command->name;
    /* A closed pipe ends the command quietly, even if its parent ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
    /* A file size limit is an error to report. Unlike SIG_IGN, children do not inherit this. */
    signal(SIGXFSZ, do_nothing);
    struct invocation invocation = {.warnings.report = report_warning};
    struct error *error = parse_and_run(command, settings, &invocation, argc, argv);
    progress_clear();
    if (error) {
        command_say("%s", error_message(error));
        error_destroy(error);
        invocation.status = EXIT_TROUBLE;
    }
    arena_deinit(&invocation.arena);
    return invocation.status;
}
