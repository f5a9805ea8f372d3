#include "record/sample.h"

#include "record/run.h"

struct error *sample_command(const struct record_options *options, struct profile *samples)
{
    const struct recorder *recorder = options->family->recorder;
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(run_deinit) struct run run = {.options = options, .signals = &signals};
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    TRY(run_begin(&run));
    TRY(recorder->prepare_sampling(&run));
    TRY(run_execute(&run));
    if (run.process.interrupted)
        return error_new("interrupted");
    /* A VM that cannot load the sampler fails the command, and only its recorder can say so. */
    struct error *failure = process_check(&run.process);
    struct error *error = recorder->collect_samples(&run, &tally);
    if (failure && error)
        failure = error_append(failure, "; %s", error_message(error));
    if (failure)
        error_destroy(error);
    TRY(failure ? failure : error);
    return time_tally_finish(&tally, options->family, samples);
}
