/* What the five commands share: common options, messages and exit statuses. */
#pragma once

#include "model/selection.h"

#include <getopt.h>

enum { EXIT_SAME = 0, EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

/* A command numbers its own long options from OPTION_OWN. */
enum { OPTION_VERSION = 256, OPTION_INCLUDE, OPTION_EXCLUDE, OPTION_COLOR, OPTION_OWN };

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* One run of a command, with the options that every command takes. */
struct invocation {
    const char *output; /* -o, or NULL */
    struct selection selection;
    enum color_choice color;
    name_list operands;       /* followed by NULL */
    struct warnings warnings; /* prints "command: warning: ..." */
    struct arena arena;       /* lasts as long as the command */
    int status;               /* the exit status unless run() fails; starts as EXIT_SAME */
};

struct command {
    const char *name;
    const char *usage;                 /* --help: the synopsis and the command's own options */
    const char *examples;              /* --help: after the common options */
    const char *short_options;         /* its own; a leading '+' stops at the first operand */
    const struct option *long_options; /* its own; ends with {0} */
    struct error *(*take_option)(void *settings, struct invocation *invocation, int option,
                                 const char *argument);
    struct error *(*run)(void *settings, struct invocation *invocation);
};

/* Parses the options, runs the command, prints any error, and returns the exit status. */
int command_main(const struct command *command, void *settings, int argc, char **argv);

/* Prints "command: ..." on standard error, escaped. */
PRINTF_LIKE(1) void command_say(const char *format, ...);

/* An error that also points to --help. */
NEW_ERROR PRINTF_LIKE(1) struct error *usage_error(const char *format, ...);

/* A whole number from 1 to `most`, as the argument of `option` ("--runs"). */
MUST_CHECK struct error *parse_positive(const char *option, const char *argument, uint64_t most,
                                        uint64_t *value);

/* For an option that may be repeated. */
MUST_CHECK struct error *append_argument(struct invocation *invocation, name_list *list,
                                         const char *argument);

/* Whether results should be in colour, going by --color, NO_COLOR, -o and the terminal. */
bool command_uses_color(const struct invocation *invocation);

enum { MOST_JOBS = 1024 };

/* An error that names `path` if --include and --exclude have left no method. */
MUST_CHECK struct error *require_selected(const struct profile *profile, const char *path);
