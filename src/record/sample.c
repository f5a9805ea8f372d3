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
    TRY(run.process.interrupted ? error_new("interrupted") : process_check(&run.process));
    TRY(recorder->collect_samples(&run, &tally));
    return time_tally_finish(&tally, options->family, samples);
}
