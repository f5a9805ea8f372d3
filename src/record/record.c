#include "record/record.h"

#include "base/hash.h"
#include "model/combine.h"
#include "model/cost.h"
#include "model/kept_samples.h"
#include "model/run_facts.h"
#include "record/run.h"
#include "record/sample.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct error *recorded_family_parse(const char *name, const struct family **family)
{
    CLEANUP(buffer_deinit) struct buffer names = {0};
    *family = family_named(slice_of(name));
    if (*family && (*family)->recorder)
        return NULL;
    for (const struct family *const *each = families; *each; each++) {
        if ((*each)->recorder)
            put_format(&names, "%s%s", names.length ? " or " : "", (*each)->name);
    }
    return error_new("'%s' is no family that can be recorded; use %s", name, buffer_string(&names));
}

/* NULL unless a word of the command names the program of exactly one family's VM. */
static const struct family *family_in_command(name_list command)
{
    const struct family *named = NULL;
    for (const struct family *const *family = families; *family; family++) {
        bool is_named = false;
        FOR_EACH (word, command)
            is_named |= (*family)->recorder && strstr(*word, (*family)->recorder->program);
        if (is_named && named)
            return NULL;
        named = is_named ? *family : named;
    }
    return named;
}

/* A command that fails before any VM starts has said why itself, so advice needs evidence. */
static struct error *failure_without_vm(struct run *run, const struct family *chosen)
{
    struct error *error = process_check(&run->process);
    for (const struct family *const *family = families; *family; family++) {
        const char *reason =
            family_is_recorded(*family, chosen) && (*family)->recorder->explain_refusal
                ? (*family)->recorder->explain_refusal(run)
                : NULL;
        if (reason)
            error = error_append(error, "; %s", reason);
    }
    return error;
}

static struct error *no_vm_error(const struct run *run, const struct family *chosen)
{
    chosen = chosen ? chosen : family_in_command(run->options->command);
    struct error *error =
        error_new("%s left no profile: it started ", run->options->command.items[0]);
    const char *separator = "";
    for (const struct family *const *family = families; *family; family++) {
        if (!family_is_recorded(*family, chosen))
            continue;
        error = error_append(error, "%s%s", separator, (*family)->recorder->absence);
        separator = "; and ";
    }
    return error;
}

static void leave_out(struct run *run, const struct family *kept, const struct family *other,
                      enum presence presence)
{
    if (presence == RAN_BUILD_TOOL) {
        warn_user(run->options->warnings, "left out %s of a build tool; --family %s records it",
                  other->recorder->vm, other->name);
        return;
    }
    run->gaps |= 1U << GAP_OTHER_VM;
    warn_user(run->options->warnings,
              "the command started both %s and %s, and the profile is of %s; choose with "
              "--family %s or --family %s, or 'family' in a suite",
              kept->recorder->vm, other->recorder->vm, kept->recorder->vm, kept->name, other->name);
}

/*
 * A profile has one family: `earlier`, if other runs had one, or else the first in the table of
 * those that did the most. `found` stays NULL if that one did not run.
 */
static struct error *choose_family(struct run *run, const struct family *earlier,
                                   const struct family **found)
{
    CLEANUP(vector_release) VECTOR(enum presence) presences = {0};
    enum presence most = RAN_NOTHING;
    for (const struct family *const *family = families; *family; family++) {
        enum presence presence = RAN_NOTHING;
        if (family_is_recorded(*family, run->options->family))
            TRY((*family)->recorder->survey(run, &presence));
        TRY_ALLOCATE(VECTOR_PUSH(&presences, presence));
        if (presence > most && family_is_recorded(*family, earlier)) {
            most = presence;
            *found = *family;
        }
    }
    for (size_t i = 0; *found && i < presences.length && families[i]; i++) {
        if (presences.items[i] != RAN_NOTHING && families[i] != *found)
            leave_out(run, *found, families[i], presences.items[i]);
    }
    return NULL;
}

/* With its NUL, so that "a b" differs from "ab". */
static uint64_t digest_word(const char *word, uint64_t digest)
{
    return hash_bytes(word, strlen(word) + 1, digest);
}

/* Call it while the variables have the user's values. */
static uint64_t digest_command(const struct record_options *options,
                               const struct recorder *recorder)
{
    uint64_t digest = options->command.length;
    FOR_EACH (word, options->command)
        digest = digest_word(*word, digest);
    for (const char *const *name = recorder->option_variables; *name; name++) {
        const char *value = getenv(*name);
        digest = digest_word(value ? value : "", digest);
    }
    FOR_EACH (setting, options->settings)
        digest = digest_word(*setting, digest);
    return digest;
}

static struct error *collect(struct run *run, const struct family *found, struct profile *profile)
{
    unsigned notes = 0;
    TRY(found->recorder->collect(run, profile));
    TRY(combine_equal_records(profile, &notes));
    combine_as_one_run(profile);
    for (enum gap gap = 0; gap < GAP_COUNT; gap++)
        TRY(run->gaps & 1U << gap ? profile_note_gap(profile, gap) : NULL);
    if (profile_has_cost(&profile->header)) {
        TRY(profile_note_estimate(profile));
        TRY(profile_note_run_cost(profile, run->options->per));
    }
    TRY(loaded_code_note(&run->loaded, profile));
    return profile_note_digest(profile, KEY_COMMAND, digest_command(run->options, found->recorder));
}

/* A VM that cannot write looks as if it had been killed, or had never started. */
static struct error *blame_full_folder(const struct run *run, struct error *error)
{
    if (!error || !run->folder_errno || error_is_no_memory(error))
        return error;
    error_destroy(error);
    errno = run->folder_errno;
    return error_append(
        error_system("%s: the temporary folder has no room for the profile", run->folder),
        "; set TMPDIR to another");
}

/* A reader that has gone, as after `| head`, must not cost the recording. */
static void print_messages(struct run *run, const struct family *chosen)
{
    for (const struct family *const *family = families; *family; family++) {
        if (!family_is_recorded(*family, chosen) || !(*family)->recorder->print_messages)
            continue;
        struct error *error = (*family)->recorder->print_messages(run);
        if (error)
            warn_user(run->options->warnings, "the VM's own output is lost: %s",
                      error_message(error));
        error_destroy(error);
    }
}

static struct error *record_run(struct run *run, const struct family **chosen,
                                struct profile *profile)
{
    TRY(run_begin(run));
    for (const struct family *const *family = families; *family; family++)
        TRY(family_is_recorded(*family, run->options->family) ? (*family)->recorder->prepare(run)
                                                              : NULL);
    TRY(run_execute(run));
    print_messages(run, run->options->family);
    const struct family *found = NULL;
    struct error *error = choose_family(run, *chosen, &found);
    bool has_failed = !run->process.interrupted && run->process.status;
    if (!error && !found && has_failed && !run->folder_errno)
        return failure_without_vm(run, *chosen);
    struct error *failure = has_failed ? process_check(&run->process) : NULL;
    if (!error)
        error = found ? collect(run, *chosen = found, profile) : no_vm_error(run, *chosen);
    error = blame_full_folder(run, error);
    if (failure && error)
        failure = error_append(failure, "; %s", error_message(error));
    if (failure)
        error_destroy(error);
    return failure ? failure : error;
}

struct error *record_command(const struct record_options *options, struct profile *profile)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    unsigned notes = 0;
    const struct family *chosen = options->family;
    CLEANUP(carried_state_deinit) struct carried_state carried = {0};
    for (bool interrupted = false; !interrupted && profile->header.runs < options->runs;) {
        CLEANUP(run_deinit)
        struct run run = {
            .options = options, .signals = &signals, .carried = &carried, .is_watched = true};
        CLEANUP(profile_deinit) struct profile latest = {0};
        CLEANUP(repeat_watch_deinit) struct repeat_watch watch = repeat_watch_start();
        struct error *error = record_run(&run, &chosen, &latest);
        repeat_watch_stop(&watch);
        if (run.has_unseen_work) /* or it would pass for an idle server */
            watch.processor_seconds = watch.seconds;
        interrupted = run.process.interrupted;
        /* Beside runs that reached their end, one that was cut short would only skew the counts. */
        if (interrupted && profile->header.runs) {
            error_destroy(error);
            warn_user(options->warnings, "run %" PRIu64 " was stopped, and is left out",
                      profile->header.runs + 1);
            break;
        }
        TRY(error);
        if (options->keeps_samples && !interrupted &&
            (!profile->header.runs || profile_has_samples(&profile->header)))
            TRY(sample_again(&run, &watch, &latest, &interrupted));
        TRY(combine_append(profile, &latest));
    }
    while (signals_wait(&signals, 0, NULL)) /* a second Ctrl-C must not lose the profile */
        continue;
    return combine_equal_records(profile, &notes);
}

struct error *record_running(const struct running_options *options, struct profile *profile)
{
    const struct family *const *family = families;
    while (*family && !((*family)->recorder && (*family)->recorder->read_running))
        family++;
    struct error *error = *family ? (*family)->recorder->read_running(options, profile)
                                  : error_new("no family can read a running VM");
    return error ? error_wrap(error, "process %d", (int)options->id) : NULL;
}
