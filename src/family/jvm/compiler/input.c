/* A user's own -XX:+LogCompilation file as an input format. */
#include "family/jvm/compiler/decisions.h"
#include "family/jvm/hotspot/dump.h"
#include "load/format.h"
#include "model/validate.h"

#define NO_THREADS                                                                                 \
    "a JVM adds its compilations to the log only when it ends, and this one was killed or is "     \
    "still running"

static bool recognises(struct slice text)
{
    return (slice_starts_with(text, "<?xml") || slice_starts_with(text, "<hotspot_log ")) &&
           slice_find_line(text, "<hotspot_log ") &&
           (slice_find_line(text, "<task_queued ") || slice_find_line(text, "<compilation_log "));
}

static struct error *load_alone(struct input *input, const struct compiler_log *log,
                                struct profile *profile)
{
    CLEANUP(builder_deinit) struct builder builder = {.input = input, .profile = profile};
    struct jvm_log header = jvm_log_read_header(input->text);
    TRY(dump_read_log_header(&builder, &header));
    TRY(producer_add(&profile->arena, &profile->header.producer.sources, SOURCE_COMPILER_LOG));
    TRY(decisions_list(log, profile));
    if (!profile->methods.length)
        return input_error(input, input->text.end, "the log holds no compilation by C2: %s",
                           !log->has_threads ? NO_THREADS
                           : !log->is_whole  ? "it is cut off before the first one ends"
                                             : "the run was too short, or its flags left C2 out");
    FOR_EACH (info, profile->methods)
        TRY(validate_info(&profile->header, info));
    profile_sort(profile);
    return NULL;
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    CLEANUP(compiler_log_deinit) struct compiler_log log = {0};
    TRY(compiler_log_read(input, &log)); /* first, since reading a dump rewrites the input */
    if (hotspot_input.recognises(input->text)) {
        TRY(hotspot_input.load(input, warnings, profile));
        if (log.has_threads)
            TRY(decisions_apply(&log, DECISIONS_ALL, profile));
    } else {
        TRY(load_alone(input, &log, profile));
    }
    if (!log.is_whole)
        warn_user(warnings, "%s: the log is cut off: %s", input->name,
                  log.has_threads ? "only the compilations that are whole were read" : NO_THREADS);
    return NULL;
}

const struct input_format compiler_log_input = {MARK_AMID_OUTPUT, recognises, load};
