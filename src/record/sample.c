#include "record/sample.h"

#include "model/kept_samples.h"
#include "record/run.h"

#include <stdlib.h>

bool recordings_keep_samples(void)
{
    const char *setting = getenv("PROFTOOLS_SAMPLES");
    return !setting || strcmp(setting, "0") != 0;
}

static struct error *sample_run(struct run *run, struct time_tally *tally)
{
    const struct recorder *recorder = run->options->family->recorder;
    struct pace pace = {0};
    run->pace = &pace;
    TRY(run_begin(run));
    TRY(recorder->prepare_sampling(run));
    struct error *failure = run_execute(run);
    run->pace = NULL;
    TRY(failure);
    if (run->process.interrupted)
        return error_new("interrupted");
    if (run->is_overdue)
        return error_new("it did not end by itself");
    /* A VM that cannot load the sampler fails the command, and only its recorder can say so. */
    failure = process_check(&run->process);
    struct error *error = recorder->collect_samples(run, tally);
    if (failure && error)
        failure = error_append(failure, "; %s", error_message(error));
    if (failure)
        error_destroy(error);
    TRY(failure ? failure : error);
    return pace_note(&pace, tally);
}

struct error *sample_command(const struct record_options *options, struct profile *samples)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    CLEANUP(carried_state_deinit) struct carried_state carried = {0};
    uint64_t runs = MAX_OF(options->runs, 1);
    for (uint64_t count = 0; count < runs; count++) {
        CLEANUP(run_deinit)
        struct run run = {.options = options, .signals = &signals, .carried = &carried};
        TRY(sample_run(&run, &tally));
    }
    TRY(time_tally_finish(&tally, options->family, samples));
    samples->header.runs = runs;
    return NULL;
}

struct error *sample_again(const struct run *counted, const struct repeat_watch *first,
                           struct profile *profile, bool *interrupted)
{
    const double patience = 3, spare_seconds = 10;
    const struct record_options *options = counted->options;
    struct record_options again = *options;
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    CLEANUP(profile_deinit) struct profile samples = {0};
    CLEANUP(run_deinit)
    struct run run = {.options = &again,
                      .signals = counted->signals,
                      .carried = counted->carried,
                      .is_quiet = true,
                      .has_no_input = first->offset < 0,
                      .stop_at = seconds_now() + first->seconds * patience + spare_seconds};
    again.family = profile->header.family;
    again.warnings = NULL; /* the first run gave them */
    const char *obstacle = repeat_prepare(first);
    struct error *error = obstacle ? error_new("%s", obstacle) : sample_run(&run, &tally);
    *interrupted = run.process.interrupted;
    if (error && !error_is_no_memory(error)) {
        warn_user(options->warnings,
                  "the profile has counts but no samples of time, which take a second run of the "
                  "command: %s",
                  error_message(error));
        error_destroy(error);
        return NULL;
    }
    TRY(error ? error : time_tally_finish(&tally, again.family, &samples));
    return profile_keep_samples(profile, &samples);
}
