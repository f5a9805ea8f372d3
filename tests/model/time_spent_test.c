#include "support/times.h"

#include "support/test.h"

#define OWN(method, line)                                                                          \
    {                                                                                              \
        method, line, true                                                                         \
    }
#define OTHER(method)                                                                              \
    {                                                                                              \
        method, 99, false                                                                          \
    }

static struct {
    struct stack_frame frames[6];
    const char *expected;
} stacks[] = {
    {{{0}}, "-:- running - 7\n"},
    {{OTHER("get"), OTHER("run")}, "-:- running - 7\n"},
    {{OWN("f", WHOLE)}, "f:- running - 7\n"},
    /* The name is of the function that the line calls, and not of the innermost. */
    {{OTHER("hash"), OTHER("get"), OWN("f", 3)}, "f:3 running get 7\n"},
    {{OWN("equals", 2), OTHER("get"), OWN("f", 3), OWN("main", 4)},
     "equals:2 running - 7\nf:3 callee equals 7\nmain:4 callee f 7\n"},
    /* Recursion counts once, at the outermost call. */
    {{OWN("f", 1), OWN("f", 2), OWN("f", 2), OWN("main", 4)},
     "f:1 running - 7\nmain:4 callee f 7\n"},
    {{OWN("g", 1), OWN("f", 2), OWN("g", 3), OWN("f", 5), OWN("main", 4)},
     "f:5 callee g 7\ng:1 running - 7\nmain:4 callee f 7\n"},
};

TEST_LOOP(a_sample_goes_to_its_innermost_included_line, LENGTH_OF(stacks))
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    sampled_stack stack = {stacks[_i].frames, 0};
    while (stack.items[stack.length].method)
        stack.length++;
    assert_ok(time_tally_add(&tally, stack, KEY_RUNNING, 7));
    const char *listed = times_listed(&tally);
    ck_assert_str_eq(listed, stacks[_i].expected);
}
END_TEST

TEST(samples_add_up_by_line_and_key_under_copied_names)
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    char name[] = "f";
    struct stack_frame frame = OWN(name, 1);
    sampled_stack stack = {&frame, 1};
    assert_ok(time_tally_add(&tally, stack, KEY_RUNNING, 1));
    assert_ok(time_tally_add(&tally, stack, KEY_LOCK, 2));
    name[0] = 'a';
    assert_ok(time_tally_add(&tally, stack, KEY_RUNNING, 4));
    frame.method = "f";
    assert_ok(time_tally_add(&tally, stack, KEY_RUNNING, 8));
    frame.line = 2;
    assert_ok(time_tally_add(&tally, stack, KEY_RUNNING, 16));
    const char *listed = times_listed(&tally);
    ck_assert_str_eq(listed, "a:1 running - 4\nf:1 lock - 2\nf:1 running - 9\nf:2 running - 16\n");
}
END_TEST

TEST(no_samples_make_an_empty_profile)
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    ck_assert(!*times_listed(&tally));
}
END_TEST
