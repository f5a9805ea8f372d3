#include "cli/command.h"

#include "base/output.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "merge/inputs.h"
#include "packed/header.h"
#include "packed/writer.h"
#include "record/process.h"
#include "render/render.h"

enum { OPTION_FORMAT = OPTION_OWN, OPTION_WEIGHTED, OPTION_SKIP_BAD };

struct settings {
    const char *format;
    uint64_t threads;
    bool skip_bad;
    VECTOR(const char *) weighted, lists;
};

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    (void)invocation;
    if (option == 'j')
        return parse_positive("-j", argument, MOST_JOBS, &settings->threads);
    if (option == OPTION_FORMAT)
        settings->format = argument;
    else if (option == OPTION_SKIP_BAD)
        settings->skip_bad = true;
    else
        TRY_ALLOCATE(VECTOR_PUSH(option == 'f' ? &settings->lists : &settings->weighted, argument));
    return NULL;
}

static void show_progress(size_t done, size_t total)
{
    progress_show("merging %zu of %zu", done, total);
}

static struct error *write_packed(const struct merge_inputs *inputs,
                                  const struct merge_options *options)
{
    CLEANUP(buffer_deinit) struct buffer packed = {0};
    CLEANUP(profile_deinit) struct profile empty = {0};
    struct packed_file file;
    size_t record_count;
    TRY(merge_to_packed(inputs->files.items, inputs->files.length, options, &packed));
    TRY(packed_file_open(&file, inputs->output, buffer_slice(&packed)));
    TRY(packed_read_header(&file, &empty.arena, &empty.header, &record_count));
    if (!record_count)
        return require_selected(&empty, inputs->files.items[0].path);
    progress_clear();
    return output_write(inputs->output, &packed);
}

static struct error *run(void *context, struct invocation *invocation)
{
    const struct settings *settings = context;
    const struct output_format *format;
    CLEANUP(merge_inputs_deinit) struct merge_inputs inputs = {.output = invocation->output};
    CLEANUP(profile_deinit) struct profile profile = {0};
    if (!invocation->output)
        return usage_error("name the output with -o");
    TRY(output_format_choose(settings->format, invocation->output, "yaml", &format));
    TRY(output_check(invocation->output));
    FOR_EACH (path, invocation->operands)
        TRY(merge_inputs_add(&inputs, *path, 1));
    FOR_EACH (text, settings->weighted)
        TRY(merge_inputs_add_weighted(&inputs, *text));
    FOR_EACH (path, settings->lists)
        TRY(merge_inputs_add_list(&inputs, *path));
    if (!inputs.files.length)
        return usage_error("name at least one input");
    struct merge_options options = {invocation->selection, (unsigned)settings->threads,
                                    settings->skip_bad, &invocation->warnings, show_progress};
    if (format->render == render_profb)
        return write_packed(&inputs, &options);
    TRY(merge_files(inputs.files.items, inputs.files.length, &options, &profile));
    TRY(require_selected(&profile, inputs.files.items[0].path));
    progress_clear();
    profile.origin = invocation->operands;
    return render_to_path(format, &profile, invocation->output);
}

int profmerge_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"weighted-input", required_argument, NULL, OPTION_WEIGHTED},
        {"input-files", required_argument, NULL, 'f'},
        {"jobs", required_argument, NULL, 'j'},
        {"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
        {0}};
    static const struct command command = {
        .name = "profmerge",
        .usage = "Usage: profmerge -o OUT [OPTION]... INPUT...\n"
                 "Combine runs into one profile. An input is a file or a folder.\n\n"
                 "      --weighted-input W,FILE\n"
                 "                          count FILE W times; repeatable\n"
                 "  -f, --input-files LIST  read FILE or W,FILE from each line of LIST\n"
                 "  -j, --jobs N            use N threads (default: the cores available)\n"
                 "      --skip-bad          name an input that does not load, and go on\n"
                 "      --format FORMAT     yaml, profb, json, baseline, jvmci, iprof or html\n",
        .examples = "Examples:\n"
                    "  profmerge -o all.prof monday.prof tuesday.prof\n"
                    "  profmerge -o fleet.profb --skip-bad runs/\n"
                    "  profmerge -o app.iprof --weighted-input 3,peak.iprof night.iprof\n",
        .short_options = "f:j:",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    struct settings settings = {.threads = available_cores()};
    int status = command_main(&command, &settings, argc, argv);
    vector_release(&settings.weighted);
    vector_release(&settings.lists);
    return status;
}
