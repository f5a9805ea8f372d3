#include "support/profiles.h"

#include "family/v8/record/wraps.h"
#include "family/v8/script/coverage.h"

enum { TICKS_A_SECOND = 20, TICK_MICROSECONDS = 50000 };

/* A thread whose counts take 5 ns each, so that 2^32 of them take 21 seconds. */
static const struct thread {
    const char *written; /* the count of its loop */
    int seconds_counting, seconds_elsewhere;
    int load; /* how much longer its work took on the wall clock */
    bool is_timed, has_wrapped;
} threads[] = {
    {"1000000000", 5, 1, 1, true, false},
    {"-1294967296", 15, 1, 1, true, false},
    {"-1294967296", 15, 1, 3, true, false},
    {"1000000000", 5, 100, 1, true, false},
    {"5", 22, 1, 1, true, true},
    {"5", 22, 1, 3, true, true},
    {"-1294967296", 37, 1, 1, true, true},
    {"5", 22, 1, 1, false, true},
    {"5", 1, 100, 1, false, false},
};

static void put_ticks(struct buffer *log, int *ticks, int seconds, const char *address)
{
    for (int i = 0; i < seconds * TICKS_A_SECOND; i++)
        put_format(log, "tick,%s,%d,0,0x0,0,0x1\n", address, ++*ticks * TICK_MICROSECONDS);
}

TEST_LOOP(time_in_counting_that_the_counts_do_not_explain_is_a_wrap, LENGTH_OF(threads))
{
    const struct thread *thread = &threads[_i];
    CLEANUP(buffer_deinit) struct buffer text = {0};
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    int ticks = 0, seconds = thread->seconds_counting + thread->seconds_elsewhere;
    put_string(&text, "v8-version,11,3,244,8,-node.38,0\nshared-library-end\n"
                      "code-creation,Builtin,2,1,0x1000,92,IncBlockCounter\n"
                      "script-source,1,/a.js,f()\n");
    put_ticks(&text, &ticks, thread->seconds_counting * thread->load, "0x1010");
    put_ticks(&text, &ticks, thread->seconds_elsewhere * thread->load, "0x2000");
    if (thread->is_timed) {
        put_format(&text, "script-source,2,proftools-preload-clock-%d000000-0,0\n", seconds);
        put_ticks(&text, &ticks, 1, "0x1010");
        put_format(&text, "script-source,3,proftools-preload-clock-%d000000-200000000,0\n",
                   seconds + 1);
    }
    const char *coverage =
        formatted("{\"result\": [{\"scriptId\": \"1\", \"functions\": [{\"functionName\": \"\", "
                  "\"ranges\": [{\"startOffset\": 0, \"endOffset\": 3, \"count\": %s}]}]}]}",
                  thread->written);
    assert_ok(v8_log_read(&(struct input){"log", .text = buffer_slice(&text)}, &log));
    log.scripts.items[0]->tree = "3 0 0 1 1 0 0 0 1 16 0 -1 0 1 0 0 -1";
    assert_ok(coverage_add(&(struct input){"coverage", .text = slice_of(coverage)}, &log));
    ck_assert(counter_has_wrapped(&log) == thread->has_wrapped);
    if (*thread->written == '-')
        ck_assert_uint_eq(log.scripts.items[0]->covered->calls, 3000000000);
}
END_TEST
