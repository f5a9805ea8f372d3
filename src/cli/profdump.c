#include "cli/command.h"

#include "base/output.h"
#include "cli/commands.h"
#include "cli/stream_dump.h"
#include "diff/rule.h"
#include "load/load.h"
#include "merge/merge.h"
#include "model/prune.h"
#include "packed/file.h"
#include "render/render.h"

enum { OPTION_FORMAT = OPTION_OWN, OPTION_TOP, OPTION_CHECK, OPTION_BUDGET, OPTION_PER };

struct settings {
    const char *format;
    uint64_t top;
    bool check, prunes;
    struct prune_options pruning;
};

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    (void)invocation;
    if (option == OPTION_TOP)
        return parse_positive("--top", argument, UINT32_MAX, &settings->top);
    settings->prunes |= option == OPTION_BUDGET;
    if (option == OPTION_BUDGET)
        return budget_parse(argument, &settings->pruning.budget);
    if (option == OPTION_FORMAT)
        settings->format = argument;
    else if (option == OPTION_PER)
        settings->pruning.per = argument;
    else
        settings->check = true;
    return NULL;
}

static struct error *check_file(const char *path, const struct invocation *invocation)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    TRY(load_file(path, &invocation->warnings, &profile));
    TRY(load_require_data(&profile, path));
    if (profile.header.nameless)
        return error_new("%s: the profile has no names, so its ids identify nothing", path);
    TRY(selection_apply(&invocation->selection, &profile));
    return require_selected(&profile, path);
}

static void check_all(struct invocation *invocation)
{
    FOR_EACH (path, invocation->operands) {
        struct error *error = check_file(*path, invocation);
        if (error) {
            command_say("%s", error_message(error));
            error_destroy(error);
            invocation->status = EXIT_TROUBLE;
        }
    }
}

/* `streamed` is NULL unless the profile may be printed as it is read. */
static struct error *load_operands(const struct invocation *invocation, struct profile *profile,
                                   bool *streamed)
{
    CLEANUP(input_deinit) struct input input = {0};
    const char *first = invocation->operands.items[0];
    if (invocation->operands.length > 1) {
        struct merge_options options = {.selection = invocation->selection,
                                        .threads = available_cores(),
                                        .warnings = &invocation->warnings};
        TRY(merge_paths(invocation->operands, &options, profile));
        return require_selected(profile, first);
    }
    TRY(input_open(&input, first));
    if (streamed && packed_is_current(input.text))
        TRY(stream_dump(&input, available_cores(), streamed));
    if (streamed && *streamed)
        return NULL;
    TRY(load_input(&input, &invocation->warnings, profile));
    if (!profile_has_data(profile))
        warn_user(&invocation->warnings, "%s: the profile has no counts or other data", first);
    if (!profile->methods.length)
        return NULL;
    TRY(selection_apply(&invocation->selection, profile));
    return require_selected(profile, first);
}

static struct error *run(void *context, struct invocation *invocation)
{
    const struct settings *settings = context;
    const struct output_format *format;
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(buffer_deinit) struct buffer summary = {0};
    if (!invocation->operands.length)
        return usage_error("name a profile, or - for standard input");
    if (settings->top && (settings->format || settings->prunes))
        return usage_error("--top prints text, so it takes no --format or --budget");
    if (settings->pruning.per && !settings->prunes)
        return usage_error("--per goes with --budget");
    TRY(output_format_choose(settings->format, invocation->output, "baseline", &format));
    if (settings->check) {
        check_all(invocation);
        return NULL;
    }
    bool streamed = false, may_stream = format->render == render_baseline && !settings->top &&
                                        !settings->prunes &&
                                        output_is_standard(invocation->output) &&
                                        selection_is_everything(&invocation->selection);
    TRY(load_operands(invocation, &profile, may_stream ? &streamed : NULL));
    if (streamed)
        return NULL;
    if (settings->prunes) {
        CLEANUP(profile_deinit) struct profile pruned = {0};
        TRY(profile_prune(&profile, invocation->operands.items[0], &settings->pruning, &pruned));
        return render_to_path(format, &pruned, invocation->output);
    }
    if (!settings->top)
        return render_to_path(format, &profile, invocation->output);
    TRY(render_summary(&summary, &profile, (size_t)settings->top, command_uses_color(invocation)));
    return output_write(invocation->output, &summary);
}

int profdump_main(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, OPTION_FORMAT},
                                            {"top", required_argument, NULL, OPTION_TOP},
                                            {"budget", required_argument, NULL, OPTION_BUDGET},
                                            {"per", required_argument, NULL, OPTION_PER},
                                            {"check", no_argument, NULL, OPTION_CHECK},
                                            {0}};
    static const struct command command = {
        .name = "profdump",
        .usage =
            "Usage: profdump [OPTION]... FILE...\n"
            "Print a profile as a baseline, or convert it. Several files are merged.\n\n"
            "      --format FORMAT     baseline, yaml, json, profb, jvmci, iprof or html\n"
            "      --top N             a summary with the first N of each ranking\n"
            "      --budget PERCENT    keep only what can matter at this budget, and sum the rest\n"
            "      --per GLOB          with --budget, also keep the methods that cost is divided "
            "by\n"
            "      --check             only check that each file is whole and has data\n",
        .examples = "Examples:\n"
                    "  profdump run.prof\n"
                    "  profdump --top 5 run.prof\n"
                    "  profdump --include 'com.example.*' -o app.baseline run.prof\n",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    return command_main(&command, &(struct settings){0}, argc, argv);
}
