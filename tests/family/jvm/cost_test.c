/* What is counted for the cost estimate when a dump is loaded. */
#include "support/costs.h"

#define RULE "------------------------------------------------------------------------\n"
#define M "Bell.ring()void"
#define IF(bci, target, taken, not_taken)                                                          \
#bci " ifeq " #target "\n 0 bci: " #bci " BranchData taken(" #taken ") displacement(8)\n"      \
         " not taken(" #not_taken ")\n"
#define GOTO(bci, target, taken)                                                                   \
#bci " goto " #target "\n 0 bci: " #bci " JumpData taken(" #taken ") displacement(8)\n"
#define STATIC_CALL(bci, count)                                                                    \
#bci " invokestatic 7 <Tone.play()V>\n 0 bci: " #bci " CounterData count(" #count ")\n"

static const char *method(const char *name, unsigned calls, unsigned turns, const char *body)
{
    return formatted(RULE "%s\n  interpreter_invocation_count: %u\n  invocation_counter: %u\n"
                          "  backedge_counter: %u\n  mdo size: 400 bytes\n\n%s",
                     name, calls, calls, turns, body);
}

static const char *ring(unsigned calls, unsigned turns, const char *body)
{
    return method("Bell::ring()V", calls, turns, body);
}

static struct profile *dump(const char *first, const char *second)
{
    return loaded(formatted("%s%s" RULE "Total MDO size: 1 bytes\n", first, second));
}

#define assert_cost(methods, expected) assert_section(dump(methods, ""), M, SECTION_COST, expected)

/* Allocations show how often each block ran. */
#define LOOP(exits, turns)                                                                         \
    "0 newarray int\n2 iload_0\n" IF(3, 11, exits, turns) "6 newarray int\n" GOTO(                 \
        8, 2, turns) "11 newarray int\n13 return\n"

TEST(a_loop_runs_once_for_each_turn)
{
    assert_cost(ring(10, 1000, LOOP(10, 1000)),
                "bytecodes 1010, array@0 10, array@6 1000, array@11 10");
}
END_TEST

TEST(counts_that_began_late_are_scaled_to_all_calls_and_turns)
{
    assert_cost(ring(20, 2000, LOOP(10, 1000)),
                "bytecodes 2020, array@0 20, array@6 2000, array@11 20");
}
END_TEST

TEST(a_loop_that_was_entered_before_counting_began_is_scaled_by_its_turns)
{
    assert_cost(ring(1, 2999, LOOP(0, 1000)), "bytecodes 3000, array@6 3000");
}
END_TEST

TEST(a_method_that_never_counted_has_a_typical_cost)
{
    assert_cost(ring(3, 7, LOOP(0, 0)), "bytecodes 40");
}
END_TEST

TEST(each_arm_of_a_switch_has_its_count_and_may_fall_through)
{
    assert_cost(ring(321, 0,
                     "0 fast_linearswitch 33 2  5:28, 70:30\n 0 bci: 0 MultiBranchData "
                     "default_count(1) displacement(8)\n count(20) displacement(8)\n"
                     " count(300) displacement(8)\n28 newarray int\n30 newarray int\n32 return\n"
                     "33 newarray int\n35 return\n"),
                "bytecodes 321, array@28 20, array@30 320, array@33 1");
}
END_TEST

TEST(a_handler_is_counted_by_its_call_or_its_jump)
{
    assert_cost(ring(1000, 0, "0 iadd\n1 return\n2 astore_1\n" STATIC_CALL(3, 200) "6 athrow\n"),
                "bytecodes 1000, catch@2 200, throw@6 200");
    assert_cost(ring(1000, 0,
                     STATIC_CALL(0, 1000)
                         GOTO(3, 10, 100) "6 astore_1\n" GOTO(7, 10, 900) "10 return\n"),
                "catch@6 900");
    assert_cost(ring(1000, 0,
                     STATIC_CALL(0, 1000)
                         GOTO(3, 10, 0) "6 astore_1\n" GOTO(7, 10, 1000) "10 return\n"),
                "catch@6 1000");
}
END_TEST

TEST(exceptions_from_the_vm_go_to_a_handler_without_a_count)
{
    assert_section(dump(ring(1000, 0, "0 iaload\n1 return\n2 astore_1\n3 return\n"),
                        method("java.lang.NullPointerException::<init>()V", 200, 0, "0 return\n")),
                   M, SECTION_COST, "bytecodes 1000, implicit@2 200");
}
END_TEST

TEST(a_huge_method_pays_for_every_bytecode_as_interpreted)
{
    assert_cost(ring(10, 0, "0 iload_0\n1 iadd\n7999 return\n"), "bytecodes 10");
    assert_cost(ring(10, 0, "0 iload_0\n1 iadd\n8000 return\n"), "interpreted 30");
}
END_TEST

TEST(a_callee_past_the_limit_costs_each_call_and_knows_its_caller)
{
    const char *caller = ring(500, 0, STATIC_CALL(0, 500) "3 return\n");
    const struct profile *big = dump(caller, method("Tone::play()V", 500, 0, "325 return\n"));
    assert_section(big, M, SECTION_COST, "too_big@0 Tone.play()void 500");
    assert_section(big, "Tone.play()void", SECTION_CALLERS, "calls@0 " M " 500");
    assert_section(dump(caller, method("Tone::play()V", 500, 0, "324 return\n")), M, SECTION_COST,
                   "");
}
END_TEST

static const char *interface_call(unsigned others, unsigned rows, const char *types)
{
    return ring(1000, 0,
                formatted("0 invokeinterface 7 <Tone.play()V>\n 0 bci: 0 VirtualCallData count(%u) "
                          "entries(%u)\n%s5 return\n",
                          others, rows, types));
}

TEST(a_call_pays_for_what_is_not_its_first_inlined_receiver)
{
    assert_cost(interface_call(0, 1, " 'A'(1000 1.0)\n"), "");
    assert_cost(interface_call(0, 2, " 'A'(900 0.9)\n 'B'(100 0.1)\n"), "guard@0 200");
    assert_cost(interface_call(30, 2, " 'A'(950 0.9)\n 'B'(20 0.1)\n"), "itable@0 50");
    assert_cost(interface_call(300, 2, " 'A'(400 0.4)\n 'B'(300 0.3)\n"), "itable@0 1000");
}
END_TEST

TEST(copies_of_a_class_do_not_add_up_to_a_table_call)
{
    const struct profile *profile = dump(interface_call(0, 2, " 'A'(500 0.5)\n 'B'(500 0.5)\n"),
                                         interface_call(0, 1, " 'C'(1000 1.0)\n"));
    assert_section(profile, M, SECTION_COST, "guard@0 1000");
    assert_section(profile, M, SECTION_DISPATCH, "two@0 1000");
}
END_TEST
