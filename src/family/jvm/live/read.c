#include "family/jvm/live/read.h"

#include "family/jvm/live/snapshot.h"
#include "family/jvm/live/stacks.h"
#include "family/jvm/live/target.h"
#include "family/jvm/record/threads.h"
#include "model/kept_samples.h"

#include <errno.h>
#include <sys/utsname.h>

/* The most words to read from the JVM's memory. Reading javac takes about a hundredth of that. */
#define ALLOWANCE (UINT64_C(1) << 30)

static void warn_of_refusals(const struct sampler *sampler, const struct warnings *warnings)
{
    bool is_forbidden = sampler->refusal == EACCES || sampler->refusal == EPERM;
    if (sampler->refused && sampler->watched)
        warn_user(warnings, "the time of %zu of %zu threads is not sampled: %s; see ulimit -l",
                  sampler->refused, sampler->refused + sampler->watched,
                  strerror(sampler->refusal));
    else if (sampler->refused)
        warn_user(warnings,
                  "time is not sampled, so only the counts of the warm-up rank the "
                  "code: perf_event_open: %s%s",
                  strerror(sampler->refusal),
                  is_forbidden ? "; it takes CAP_PERFMON, or the JVM's own user and "
                                 "kernel.perf_event_paranoid=2 or less"
                               : "");
}

/* Ctrl-C ends it early. `samples` stays {0} if the system allows none. */
static struct error *watch(const struct running_options *options, const struct target *target,
                           struct vm *vm, struct profile *samples)
{
    CLEANUP(signals_release) struct held_signals signals;
    CLEANUP(sampler_deinit) struct sampler sampler = {options->id, .kinds = &jvm_threads};
    CLEANUP(live_stacks_deinit)
    struct live_stacks stacks = {&options->selection, .reader.symbols.vm = vm};
    signals_hold(&signals);
    double end = seconds_now() + (double)options->seconds;
    TRY(sampler_poll(&sampler));
    for (bool is_over = !sampler.watched; !is_over;) {
        int signal_number = signals_wait(&signals, SAMPLER_SECONDS, NULL);
        TRY(sampler_poll(&sampler));
        remote_refresh(&vm->remote);
        vm->remote.allowance = ALLOWANCE;
        FOR_EACH (sample, sampler.samples)
            TRY(live_stacks_add(&stacks, *sample));
        sampler.samples.length = 0;
        is_over = (signal_number && signal_number != SIGCHLD) || sampler.has_ended ||
                  target->refusal || seconds_now() >= end;
    }
    warn_of_refusals(&sampler, options->warnings);
    if (sampler.watched && !stacks.stacks.length)
        warn_user(options->warnings, "the JVM was idle, so no time was sampled");
    return stacks.stacks.length ? live_stacks_finish(&stacks, samples) : NULL;
}

static struct error *read_target(const struct running_options *options, struct target *target,
                                 struct profile *profile)
{
    CLEANUP(vm_deinit)
    struct vm vm = {.remote = {target_read_page, target, .allowance = ALLOWANCE}};
    CLEANUP(profile_deinit) struct profile samples = {0};
    struct utsname system;
    uint64_t library;
    TRY(target_find_library(target, &library));
    TRY(vm_open(&vm, library));
    TRY(options->seconds ? watch(options, target, &vm, &samples) : NULL);
    if (!uname(&system))
        TRY(producer_add(&profile->arena, &profile->header.producer.architectures,
                         architecture_name(system.machine)));
    TRY(snapshot_take(&vm, options->warnings, profile));
    TRY(selection_apply(&options->selection, profile));
    return samples.header.runs ? profile_keep_samples(profile, &samples) : NULL;
}

struct error *jvm_read_running(const struct running_options *options, struct profile *profile)
{
    struct target target = {.id = options->id};
    struct error *error = read_target(options, &target, profile);
    return error ? target_blame(&target, error) : NULL;
}
