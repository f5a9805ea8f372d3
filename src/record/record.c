#include "record/record.h"

#include "model/combine.h"

struct error *record_command(const struct record_options *options, struct profile *profile)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    unsigned notes = 0;
    const struct family *const *family = families;
    while (!(*family)->recorder)
        family++;
    for (bool interrupted = false; !interrupted && profile->header.runs < options->runs;)
        TRY((*family)->recorder->run(options, &signals, profile, &interrupted));
    while (signals_wait(&signals, 0, NULL)) /* a second Ctrl-C must not lose the profile */
        continue;
    return combine_equal_records(profile, &notes);
}
