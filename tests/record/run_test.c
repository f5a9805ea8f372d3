#include "support/profiles.h"

#include "record/run.h"

/* It holds a VM's log, ignores SIGTERM, and stands behind a shell that does not. */
static const char deaf_vm[] = "sh -c 'trap \"\" TERM; exec sleep 30 3>\"$LOG$$\"'; true";

TEST(an_overdue_command_leaves_no_vm_behind)
{
    const char *command[] = {"sh", "-c", deaf_vm, NULL};
    const char *prefix = families[0]->recorder->log_prefix;
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    struct record_options options = {.command = {command, 3}};
    CLEANUP(run_deinit) struct run run = {.options = &options, .signals = &signals};
    CLEANUP(vector_release) run_file_list logs = {0};
    assert_ok(run_begin(&run));
    assert_ok(run_set_variable(&run, "LOG", formatted("%s/%s", run.folder, prefix)));
    run.stop_at = seconds_now() + 1;
    assert_ok(run_execute(&run));
    ck_assert(run.is_overdue);
    assert_ok(run_list_files(&run, prefix, &logs));
    ck_assert_uint_eq(logs.length, 1);
    run_wait_for(&run, logs.items);
    ck_assert(!run_file_is_open(logs.items));
}
END_TEST
