#include "record/sample.h"

#include "record/run.h"

static struct error *sample_run(const struct record_options *options,
                                const struct held_signals *signals, struct time_tally *tally)
{
    const struct recorder *recorder = options->family->recorder;
    CLEANUP(run_deinit) struct run run = {.options = options, .signals = signals};
    TRY(run_begin(&run));
    TRY(recorder->prepare_sampling(&run));
    TRY(run_execute(&run));
    if (run.process.interrupted)
        return error_new("interrupted");
    /* A VM that cannot load the sampler fails the command, and only its recorder can say so. */
    struct error *failure = process_check(&run.process);
    struct error *error = recorder->collect_samples(&run, tally);
    if (failure && error)
        failure = error_append(failure, "; %s", error_message(error));
    if (failure)
        error_destroy(error);
    return failure ? failure : error;
}

struct error *sample_command(const struct record_options *options, struct profile *samples)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    uint64_t runs = MAX_OF(options->runs, 1);
    for (uint64_t run = 0; run < runs; run++)
        TRY(sample_run(options, &signals, &tally));
    TRY(time_tally_finish(&tally, options->family, samples));
    samples->header.runs = runs;
    return NULL;
}
