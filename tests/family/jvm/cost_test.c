/* What is counted for the cost estimate when a dump is loaded. */
#include "support/costs.h"

#include "model/charge.h"
#include "model/describe.h"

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

TEST(calls_that_were_counted_without_a_type_are_bound)
{
    const char *four_rows =
        "0 invokeinterface 7 <Tone.play()V>\n 0 bci: 0 VirtualCallData count(0) "
        "entries(4)\n 'A'(1 0.2)\n 'B'(1 0.2)\n 'C'(1 0.2)\n 'D'(1 0.2)\n";
    const struct profile *profile =
        dump(interface_call(700, 3, " 'A'(100 0.1)\n 'B'(100 0.1)\n 'C'(100 0.1)\n"),
             method("Wide::rows()V", 4, 0, formatted("%s5 return\n", four_rows)));
    assert_section(profile, M, SECTION_COST, "itable@0 300");
    assert_section(profile, M, SECTION_DISPATCH, "bound@0 700, table@0 300");
    struct buffer mix = {0};
    put_site_mix(&mix, method_named(profile, M)->sites.items);
    ck_assert_str_eq(buffer_string(&mix), "A 33.3% | B 33.3% | C 33.3%");
    buffer_deinit(&mix);
}
END_TEST

#define HELPER "Help.run(long,Tone)void"
#define LAMBDA "1 invokedynamic bsm=9 7 <play()LTone;>\n"
#define CALL_HELPER(name)                                                                          \
    "20 invokestatic 7 <Help." name "(JLTone;)V>\n 0 bci: 20 CounterData count(300000)\n23 "       \
    "return\n"

/* It calls its second parameter, which has three types. */
static const char *helper(unsigned calls, unsigned turns, const char *start, unsigned size)
{
    return method("static Help::run(JLTone;)V", calls, turns,
                  formatted("%s2 aload_2\n3 invokeinterface 7 <Tone.play()V>\n 0 bci: 3 "
                            "VirtualCallData count(0) entries(3)\n 'A'(9 0.3)\n 'B'(9 0.3)\n"
                            " 'C'(9 0.3)\n%u return\n",
                            start, size));
}

static const char *passing(const char *argument)
{
    return ring(300000, 0, formatted("0 lconst_0\n%s" CALL_HELPER("run"), argument));
}

#define assert_dispatch(callers, callee, expected)                                                 \
    assert_section(dump(callers, callee), HELPER, SECTION_DISPATCH, expected)

TEST(a_receiver_that_the_inlining_caller_made_is_bound)
{
    const char *small = helper(300000, 0, "", 8);
    assert_section(dump(passing(LAMBDA), small), HELPER, SECTION_COST, "");
    assert_dispatch(passing(LAMBDA), small, "bound@3 300000");
    assert_dispatch(passing("1 fast_aldc \"text\"\n3 checkcast 2 <Tone>\n"), small,
                    "bound@3 300000");
    assert_dispatch(passing("1 new 3 <A>\n4 dup\n5 iload_1\n6 iconst_1\n7 iadd\n"
                            "8 invokespecial 4 <A.<init>(I)V>\n11 astore #4\n13 aload #4\n"),
                    small, "bound@3 300000");
}
END_TEST

TEST(a_declared_type_binds_the_call_if_it_leaves_one_target)
{
    const char *small = helper(300000, 0, "", 8);
    assert_dispatch(passing("1 getstatic 3 <Bell.tone:LTone;>\n"), small, "table@3 300000");
    assert_dispatch(passing("1 getstatic 3 <Bell.tone:LA;>\n"), small, "bound@3 300000");
    assert_dispatch(passing("1 getstatic 3 <Bell.tones/[LA;>\n4 iload_1\n5 aaload\n"), small,
                    "bound@3 300000");
}
END_TEST

TEST(only_the_calls_of_callers_that_know_the_receiver_are_bound)
{
    assert_dispatch(passing(LAMBDA), helper(400000, 0, "", 8), "bound@3 300000, table@3 100000");
}
END_TEST

TEST(a_receiver_is_followed_through_another_inlined_method)
{
    const char *outer = ring(300000, 0, "0 lconst_0\n" LAMBDA CALL_HELPER("pass")),
               *middle = method("static Help::pass(JLTone;)V", 300000, 0,
                                "0 lload_0\n1 aload_2\n" CALL_HELPER("run"));
    assert_dispatch(formatted("%s%s", outer, middle), helper(300000, 0, "", 8), "bound@3 300000");
}
END_TEST

TEST(a_helper_that_is_too_big_or_replaces_its_parameter_keeps_the_table)
{
    assert_dispatch(passing(LAMBDA), helper(300000, 0, "", 400), "table@3 300000");
    assert_dispatch(passing(LAMBDA), helper(300000, 0, "0 aaload\n1 astore_2\n", 8),
                    "table@3 300000");
}
END_TEST

TEST(a_value_is_forgotten_where_paths_meet)
{
    assert_dispatch(passing(IF(1, 18, 300000, 0) "4 aload_1\n" GOTO(5, 20, 0) "18 ldc \"text\"\n"),
                    helper(300000, 0, "", 8), "table@3 300000");
}
END_TEST

TEST(a_helper_with_a_hot_loop_runs_alone_at_first)
{
    const struct profile *profile = dump(passing(LAMBDA), helper(300000, 900000, "", 8));
    assert_section(profile, HELPER, SECTION_DISPATCH, "bound@3 800000, table@3 400000");
}
END_TEST

TEST(this_is_known_behind_the_type_test_of_a_caller)
{
    const char *caller = interface_call(0, 1, " 'A'(1000 1.0)\n"),
               *callee = method("A::play()V", 1000, 0,
                                "0 aload_0\n1 invokeinterface 7 <Tone.stop()V>\n 0 bci: 1 "
                                "VirtualCallData count(0) entries(2)\n 'A'(9 0.5)\n 'B'(9 0.5)\n"
                                "6 return\n");
    assert_section(dump(caller, callee), "A.play()void", SECTION_DISPATCH, "bound@1 1000");
}
END_TEST

TEST(a_long_array_of_constant_length_costs_its_bytes)
{
    assert_cost(ring(10, 0, "0 sipush 164\n3 newarray long\n5 return\n"),
                "array@3 10, cleared@3 8000");
    assert_cost(ring(10, 0, "0 ldc 164\n2 anewarray Tone\n5 return\n"),
                "array@2 10, cleared@2 4000");
    assert_cost(ring(10, 0, "0 bipush 64\n2 newarray long\n4 return\n"), "array@2 10");
}
END_TEST

TEST(a_copy_of_constant_length_costs_its_bytes)
{
    assert_cost(ring(10, 0,
                     "0 getstatic 3 <Bell.notes:[C>\n3 iconst_0\n4 aload_1\n5 iconst_0\n"
                     "6 sipush 164\n9 invokestatic 7 <java/lang/System.arraycopy("
                     "Ljava/lang/Object;ILjava/lang/Object;II)V>\n"
                     " 0 bci: 9 CounterData count(10)\n12 return\n"),
                "copied@9 2000");
}
END_TEST

TEST(a_test_that_never_found_null_is_free)
{
    const char *body = "0 ifnull 4\n 0 bci: 0 BranchData taken(%u) displacement(8)\n"
                       " not taken(%u)\n3 return\n4 return\n";
    assert_cost(ring(10, 0, formatted(body, 0, 10)), "");
    assert_cost(ring(10, 0, formatted(body, 1, 9)), "bytecodes 10");
}
END_TEST

TEST(reading_a_field_or_a_length_is_free)
{
    assert_cost(ring(10, 0,
                     "0 getstatic 2 <Bell.all/[I>\n3 arraylength\n4 fast_igetfield 3 <Bell.n/I>\n"
                     "7 fast_iputfield 3 <Bell.n/I>\n10 return\n"),
                "bytecodes 10");
}
END_TEST

#define CALL(bci, kind, target)                                                                    \
#bci " invoke" kind " 7 <" target ">\n 0 bci: " #bci " CounterData count(1000)\n"
#define CATCHES(bci) #bci " astore_1\n90 return\n"

static const char *thrower(unsigned last_bci)
{
    return method("Tone::play()V", 1000, 0,
                  formatted(IF(0, 4, 800, 200) "3 athrow\n%u return\n", last_bci));
}

TEST(a_throw_to_a_later_handler_of_its_method_is_a_jump)
{
    assert_cost(
        ring(1000, 0, IF(0, 8, 800, 200) "3 athrow\n4 astore_1\n" GOTO(5, 8, 200) "8 return\n"),
        "bytecodes 1000");
    assert_cost(
        ring(1000, 0, IF(0, 8, 800, 200) "3 athrow\n4 astore_1\n" GOTO(5, 8, 50) "8 return\n"),
        "bytecodes 1000, throw@3 150");
}
END_TEST

TEST(a_throw_is_a_jump_only_if_the_catching_caller_inlines_it)
{
    const char *catcher = ring(1000, 0, STATIC_CALL(0, 1000) "3 return\n" CATCHES(4));
    assert_section(dump(catcher, thrower(4)), "Tone.play()void", SECTION_COST, "bytecodes 1000");
    assert_section(dump(catcher, thrower(400)), "Tone.play()void", SECTION_COST,
                   "bytecodes 1000, throw@3 200");
    assert_section(dump(ring(1000, 0, STATIC_CALL(0, 1000) "3 return\n"), thrower(4)),
                   "Tone.play()void", SECTION_COST, "bytecodes 1000, throw@3 200");
}
END_TEST

#define THROWABLE "java.lang.Throwable.<init>()void"

/* The VM makes 1,000 exceptions, and Bell.make() as many of another class. */
static struct profile *null_and_explicit_exceptions(void)
{
    const char *constructs = CALL(0, "special", "java/lang/Throwable.<init>()V") "3 return\n";
    return dump(
        formatted("%s%s", ring(4000, 0, "0 iaload\n1 return\n" CATCHES(2)),
                  method("Bell::make()V", 1000, 0, constructs)),
        formatted("%s%s", method("java.lang.NullPointerException::<init>()V", 1000, 0, constructs),
                  method("java.lang.Throwable::<init>()V", 2000, 0,
                         "0 invokevirtual 7 <java/lang/Throwable.fillInStackTrace(I)Ljava/lang/"
                         "Throwable;>\n3 return\n")));
}

TEST(exceptions_from_the_vm_have_no_stack_trace_and_the_others_keep_theirs)
{
    struct profile *profile = null_and_explicit_exceptions();
    bool is_kept[4];
    assert_section(profile, M, SECTION_COST, "bytecodes 4000, implicit@2 1000");
    assert_section(profile, THROWABLE, SECTION_COST, "trace@0 1000");
    ck_assert_uint_eq(profile->methods.length, LENGTH_OF(is_kept));
    for (size_t i = 0; i < LENGTH_OF(is_kept); i++)
        is_kept[i] = !strncmp(profile->methods.items[i].name, "Bell", 4);
    assert_ok(charge_left_out(profile, is_kept));
    assert_section(profile, "Bell.make()void", SECTION_OUTSIDE, "trace@0 1000");
    ck_assert_str_eq(entries_of(profile->header.sections, SECTION_UNTRACED), "");
}
END_TEST

#define NEW_TONE "0 new 2 <Tone>\n3 dup\n" CALL(4, "special", "Tone.<init>()V")
#define PASS(bci) CALL(bci, "static", "Tone.use(JLTone;)V")
#define READ "0 aload_2\n1 getfield 3 <Tone.n/I>\n"

/* What Bell.ring() does with a new Tone, the code of Tone.use(), and the key of the allocation. */
static const char *const uses[][3] = {
    {"7 getfield 3 <Tone.n/I>\n", "", "local"},
    {"7 putstatic 3 <Tone.last/LTone;>\n", "", "object"},
    {"7 astore #4\n9 lconst_0\n10 aload #4\n" PASS(12), READ "4 return\n", "local"},
    {"7 astore_1\n9 lconst_0\n10 aload_1\n" PASS(12), READ "40 return\n", "object"},
    {"7 astore_1\n9 lconst_0\n10 aload_1\n" PASS(12),
     "0 aload_3\n1 aload_2\n2 putfield 3 <Tone.next/LTone;>\n5 return\n", "object"},
    {"7 astore_1\n8 aconst_null\n9 astore_1\n10 aload_1\n11 getfield 3 <Tone.n/I>\n", "", "object"},
};

static const char *tone_constructor(void)
{
    return method(
        "Tone::<init>()V", 1000, 0,
        "0 aload_0\n" CALL(
            1, "special",
            "java/lang/Object.<init>()V") "4 aload_0\n"
                                          "5 iconst_1\n6 putfield 3 <Tone.n/I>\n9 return\n");
}

TEST_LOOP(an_object_that_plainly_stays_local_is_free, LENGTH_OF(uses))
{
    const char *use = *uses[_i][1] ? method("Tone::use(JLTone;)V", 1000, 0, uses[_i][1]) : "";
    const struct profile *profile =
        dump(ring(1000, 0, formatted(NEW_TONE "%s20 return\n", uses[_i][0])),
             formatted("%s%s", tone_constructor(), use));
    section_list costs = sections_at(method_named(profile, M)->sections, SECTION_COST, 0);
    ck_assert_str_eq(entries_of(costs, SECTION_COST), formatted("%s@0 Tone 1000", uses[_i][2]));
    assert_section(profile, "Tone.<init>()void", SECTION_COST, "");
}
END_TEST

TEST(an_object_stays_if_a_jump_can_skip_the_store_to_its_local)
{
    assert_section(
        dump(ring(2000, 0,
                  IF(0, 11, 1000, 1000) "3 new 2 <Tone>\n6 dup\n" CALL(
                      7, "special", "Tone.<init>()V") "10 astore_1\n11 aload_1\n12 getfield 3 "
                                                      "<Tone.n/I>\n15 return\n"),
             tone_constructor()),
        M, SECTION_COST, "bytecodes 2000, object@3 Tone 1000");
}
END_TEST

TEST(a_returned_object_is_free_for_the_callers_that_only_read_it)
{
    const char *caller =
        ring(1000, 0,
             CALL(0, "static", "Tone.of()LTone;") "3 getfield 3 <Tone.n/I>\n" CALL(
                 6, "static", "Tone.of()LTone;") "9 putstatic 4 <Tone.last/LTone;>\n12 return\n");
    const char *factory = method(
        "Tone::of()LTone;", 2000, 0,
        "0 new 2 <Tone>\n3 dup\n4 invokespecial 7 <java/lang/Object.<init>()V>\n7 areturn\n");
    assert_section(dump(caller, factory), "Tone.of()Tone", SECTION_COST,
                   "local@0 Tone 1000, object@0 Tone 1000");
}
END_TEST

#define STEP_CALL_OF                                                                               \
    "0 invokestatic 7 <Step.s%d()V>\n 0 bci: 0 CounterData count(5000)\n%d return\n"

/* Bell.ring() calls Step.s1(), which calls s2(), and so on. Each has `size` bytes. */
static struct profile *chain(int length, int size)
{
    const char *steps = "";
    for (int i = 1; i <= length; i++)
        steps = formatted(
            "%s%s", steps,
            method(formatted("static Step::s%d()V", i), 5000, 0,
                   i < length ? formatted(STEP_CALL_OF, i + 1, size - 1) : "0 iadd\n1 return\n"));
    return dump(ring(5000, 0, formatted(STEP_CALL_OF, 1, 3)), steps);
}

TEST(the_seventeenth_call_beneath_a_compiled_method_is_not_inlined)
{
    assert_section(chain(16, 4), "Step.s15()void", SECTION_COST, "");
    const struct profile *profile = chain(35, 4);
    for (int i = 1; i < 35; i++)
        assert_section(profile, formatted("Step.s%d()void", i), SECTION_COST,
                       i == 16 || i == 33 ? "too_deep@0 5000" : "");
}
END_TEST

TEST(a_chain_of_large_methods_is_taken_to_break_before_it_is_too_deep)
{
    assert_section(chain(18, 100), "Step.s16()void", SECTION_COST, "");
}
END_TEST
