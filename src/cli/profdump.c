#include "cli/command.h"

#include "base/output.h"
#include "cli/commands.h"
#include "cli/stream_dump.h"
#include "findings/rule.h"
#include "load/load.h"
#include "merge/merge.h"
#include "model/prune.h"
#include "model/run_facts.h"
#include "packed/file.h"
#include "record/process.h"
#include "render/render.h"
#include "render/view.h"

enum {
    OPTION_FORMAT = OPTION_OWN,
    OPTION_TOP,
    OPTION_COSTS,
    OPTION_EXPLAIN,
    OPTION_CHECK,
    OPTION_PARTIAL,
    OPTION_BUDGET,
    OPTION_PER,
    OPTION_CLASSPATH,
    OPTION_SOURCE_PATH
};

struct settings {
    const char *format, *explain;
    uint64_t top, costs;
    bool check, partial, prunes;
    struct prune_options pruning;
    struct search_paths paths;
};

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    switch (option) {
    case OPTION_TOP:
        return parse_positive("--top", argument, UINT32_MAX, &settings->top);
    case OPTION_COSTS:
        return parse_positive("--costs", argument, UINT32_MAX, &settings->costs);
    case OPTION_BUDGET:
        settings->prunes = true;
        return budget_parse(argument, &settings->pruning.budget);
    case OPTION_CLASSPATH:
        return append_argument(invocation, &settings->paths.classes, argument);
    case OPTION_SOURCE_PATH:
        return append_argument(invocation, &settings->paths.sources, argument);
    case OPTION_CHECK:
    case OPTION_PARTIAL:
        *(option == OPTION_CHECK ? &settings->check : &settings->partial) = true;
        return NULL;
    default:
        *(option == OPTION_FORMAT ? &settings->format
          : option == OPTION_PER  ? &settings->pruning.per
                                  : &settings->explain) = argument;
        return NULL;
    }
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
static struct error *load_operands(const struct invocation *invocation, bool may_be_partial,
                                   struct profile *profile, bool *streamed)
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
    input.may_be_partial = may_be_partial;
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

/* Sets `format`, or else `show` for what is no conversion. */
static struct error *choose_output(const struct settings *settings, const char *path,
                                   const struct output_format **format, view_renderer **show)
{
    bool is_text = !settings->format || !strcmp(settings->format, "text");
    if (!!settings->top + !!settings->costs + !!settings->explain + settings->prunes > 1)
        return usage_error("choose one of --top, --costs, --explain and --budget");
    if ((settings->top || settings->explain) && !is_text)
        return usage_error("--top and --explain print text, so they take no --format");
    if (settings->pruning.per && !settings->prunes)
        return usage_error("--per goes with --budget");
    *show = settings->top ? render_summary : settings->explain ? render_explanation : NULL;
    if (settings->costs)
        return costs_renderer_choose(settings->format, path, show);
    TRY(*show ? NULL : output_format_choose(settings->format, path, "baseline", format));
    if (*format && (*format)->render == render_profile_html && !settings->prunes)
        *show = render_profile_page;
    return NULL;
}

static struct error *show_profile(const struct settings *settings,
                                  const struct invocation *invocation, view_renderer *show,
                                  const struct profile *profile)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    CLEANUP(view_deinit)
    struct view view = {profile, (size_t)(settings->top + settings->costs), settings->explain,
                        .color = command_uses_color(invocation)};
    struct search_paths paths = settings->paths;
    struct cost cost = cost_of_profile(profile);
    bool lacks_cost = settings->costs && !profile_is_live(&profile->header) &&
                      !(profile_has_cost(&profile->header) && cost_total(&cost) > 0);
    if (lacks_cost && profile_gaps(profile) & 1U << GAP_UNPARSED)
        return no_cost_error(profile, invocation->operands.items[0]);
    if (lacks_cost)
        return error_new("%s: it has no cost data; record it with profrecord, or use --top",
                         invocation->operands.items[0]);
    paths.insists = (settings->costs || settings->explain) && !profile_is_live(&profile->header);
    TRY(view_open(&view, &paths, &invocation->warnings));
    TRY(show(&out, &view));
    return output_write(invocation->output, &out);
}

static struct error *run(void *context, struct invocation *invocation)
{
    const struct settings *settings = context;
    const struct output_format *format = NULL;
    view_renderer *show = NULL;
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(profile_deinit) struct profile pruned = {0};
    if (!invocation->operands.length)
        return usage_error("name a profile, or - for standard input");
    if (settings->partial && (settings->check || invocation->operands.length > 1))
        return usage_error("--partial converts one file; then check, merge or compare the result");
    TRY(choose_output(settings, invocation->output, &format, &show));
    if (settings->check) {
        check_all(invocation);
        return NULL;
    }
    bool streamed = false, may_stream = format && format->render == render_baseline &&
                                        !settings->prunes &&
                                        output_is_standard(invocation->output) &&
                                        selection_is_everything(&invocation->selection);
    TRY(load_operands(invocation, settings->partial, &profile, may_stream ? &streamed : NULL));
    if (streamed)
        return NULL;
    profile.origin = pruned.origin = invocation->operands;
    if (show)
        return show_profile(settings, invocation, show, &profile);
    if (settings->prunes)
        TRY(profile_prune(&profile, invocation->operands.items[0], &settings->pruning, &pruned));
    return render_to_path(format, settings->prunes ? &pruned : &profile, invocation->output);
}

int profdump_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"top", required_argument, NULL, OPTION_TOP},
        {"costs", required_argument, NULL, OPTION_COSTS},
        {"explain", required_argument, NULL, OPTION_EXPLAIN},
        {"classpath", required_argument, NULL, OPTION_CLASSPATH},
        {"source-path", required_argument, NULL, OPTION_SOURCE_PATH},
        {"budget", required_argument, NULL, OPTION_BUDGET},
        {"per", required_argument, NULL, OPTION_PER},
        {"partial", no_argument, NULL, OPTION_PARTIAL},
        {"check", no_argument, NULL, OPTION_CHECK},
        {0}};
    static const struct command command = {
        .name = "profdump",
        .usage =
            "Usage: profdump [OPTION]... FILE...\n"
            "Print a profile as a baseline, or convert it. Several files are merged.\n\n"
            "      --format FORMAT     baseline, yaml, json, profb, jvmci, iprof or html\n"
            "      --costs N           the N costliest things that the JIT cannot do well, as\n"
            "                          text, json, markdown or html\n"
            "      --explain GLOB      the methods' source with counts and types, their callers,\n"
            "                          and where each type is created\n"
            "      --classpath PATHS   folders and jars with the classes, for source lines\n"
            "      --source-path PATHS folders with their sources\n"
            "      --top N             a summary with the first N of each ranking\n"
            "      --budget PERCENT    keep only what can matter at this budget, and sum the rest\n"
            "      --per GLOB          with --budget, also keep the methods that cost is divided "
            "by\n"
            "      --partial           read a part of a HotSpot dump, such as one pasted method\n"
            "      --check             only check that each file is whole and has data\n",
        .examples = "Examples:\n"
                    "  profdump run.prof\n"
                    "  profdump --costs 10 run.prof\n"
                    "  profdump --explain 'com.example.Lexer.next*' run.prof\n"
                    "  profdump --include 'com.example.*' -o app.baseline run.prof\n",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    return command_main(&command, &(struct settings){0}, argc, argv);
}
