/* Which changes stand beneath another, and the order of the rest. */
#include "support/diffs.h"

static const char *leaf(const char *name, unsigned invocations)
{
    return method_with(name, invocations, "");
}

/* A branch that guards a call of C.g. */
static const char *guarded_call(unsigned taken, unsigned calls)
{
    return joined(
        method_with("a.B.f()void", 100000,
                    formatted("{kind: branch, index: 1, op: ifeq, count: 100000, taken: "
                              "%u}, {kind: call, index: 4, op: invokestatic C.g, count: %u}",
                              taken, calls)),
        leaf("main", 900000));
}

TEST(a_branch_explains_a_callee_only_if_it_calls_it_more_or_less)
{
    const char *old = joined(guarded_call(10000, 10000), leaf("C.g()void", 10000)),
               *hot = leaf("C.g()void", 90000);
    assert_found(old, joined(guarded_call(90000, 12100), hot), "change branch 1; >change hotness");
    assert_found(old, joined(guarded_call(90000, 11900), hot), "change branch 1; change hotness");
}
END_TEST

TEST(a_branch_explains_the_work_of_its_own_method)
{
    const char *rest = leaf("main", 9000000);
    assert_found(joined(one_branch(1000, 10000), rest),
                 joined(replaced(one_branch(9000, 10000), "100000", "900000"), rest),
                 "change branch 7; >change hotness");
}
END_TEST

TEST(a_new_method_explains_its_callees)
{
    const char *rest = leaf("main", 900000),
               *caller = method_with("A.f()void", 90000,
                                     "{kind: call, index: 0, op: invokestatic C.g, count: 80000}");
    assert_found(rest, joined(joined(rest, caller), leaf("C.g()void", 80000)),
                 "change method; >change method");
    assert_found(rest, joined(joined(rest, caller), leaf("C.h()void", 80000)),
                 "change method; change method");
}
END_TEST

TEST(a_call_with_unlisted_receivers_may_reach_any_class_but_a_cast_reaches_none)
{
    const char *callee = leaf("Z.g()void", 50000);
    assert_found(one_call("A 1000"), joined(one_call("A 300, B 200"), callee),
                 "regression morphism 7; >change method");
    assert_found(one_typed_site("checkcast Z.g", "A 1000"),
                 joined(one_typed_site("checkcast Z.g", "A 500, Z 500"), callee),
                 "regression morphism 7; change method");
}
END_TEST

TEST(a_cast_of_other_types_is_a_finding_of_its_own)
{
    const char *old = replaced(one_typed_site("checkcast a.I", "A 1000"), "a.B.f", "a.B.h"),
               *new = replaced(one_typed_site("checkcast a.I", "A 500, C 500"), "a.B.f", "a.B.h");
    assert_found(joined(one_call("A 1000"), old), joined(one_call("A 500, B 500"), new),
                 "regression morphism 7; regression morphism 7");
    assert_found(
        joined(one_call("A 1000"), replaced(one_call("A 1000"), "a.B.f", "a.B.h")),
        joined(one_call("A 500, B 500"), replaced(one_call("A 500, B 500"), "a.B.f", "a.B.h")),
        "regression morphism 7; regression morphism 7");
}
END_TEST

TEST(a_null_is_no_echo_of_the_types_at_its_site)
{
    assert_found(replaced(one_call("A 1000"), "morphism", "null_seen: false, morphism"),
                 replaced(one_call("A 500, B 500"), "morphism", "null_seen: true, morphism"),
                 "regression morphism 7; regression null 7");
}
END_TEST

TEST(a_note_is_listed_only_beneath_a_finding)
{
    const char *rest = leaf("main", 9000000);
    const struct diff *diff = diffed_without_notes(
        jvm_profile(joined(one_call("A 1000"), rest)),
        jvm_profile(joined(joined(one_call("A 980, B 20"), rest),
                           joined(leaf("B.g()void", 2000), leaf("Z.z()void", 2000)))),
        FAIL_ON_DEFAULT);
    ck_assert_uint_eq(diff->changes.length, 2);
    ck_assert_str_eq(diff->changes.items[1].method, "B.g()void");
    ck_assert_ptr_eq(diff->changes.items[1].cause, diff->changes.items);
    ck_assert_uint_eq(diff->followers, 0);
}
END_TEST

TEST(findings_come_costliest_first_and_notes_last)
{
    const char *frame = "{kind: branch, index: 1, count: 2000, taken: @00}, {kind: branch, index: "
                        "2, count: 90000, taken: 4@000}, {kind: branch, index: 3, count: 10000, "
                        "taken: @000}";
    const struct diff *diff = compared(method_with("m", 9000, replaced(frame, "@", "1")),
                                       method_with("m", 9000, replaced(frame, "@", "7")));
    ck_assert_str_eq(findings(diff), "change branch 3; change branch 1");
    ck_assert_uint_eq(diff->changes.items[0].cost, 10000);
    ck_assert_int_eq(diff->changes.items[2].severity, SEVERITY_NOTE);
}
END_TEST

TEST(a_cast_that_saw_other_types_before_is_a_finding_of_its_own)
{
    const char *old = replaced(one_typed_site("checkcast a.I", "B 1000"), "a.B.f", "a.B.h"),
               *new = replaced(one_typed_site("checkcast a.I", "A 500, B 500"), "a.B.f", "a.B.h");
    assert_found(joined(one_call("A 1000"), old), joined(one_call("A 500, B 500"), new),
                 "regression morphism 7; regression morphism 7");
}
END_TEST

TEST(a_cast_that_improved_does_not_stand_beneath_a_call_that_got_worse)
{
    const char *even = replaced(one_typed_site("checkcast a.I", "A 500, B 500"), "a.B.f", "a.B.h"),
               *skewed = replaced(one_typed_site("checkcast a.I", "A 999, B 1"), "a.B.f", "a.B.h");
    assert_found(joined(one_call("A 999, B 1"), even), joined(one_call("A 500, B 500"), skewed),
                 "regression morphism 7; improvement morphism 7");
}
END_TEST

TEST(a_chain_of_causes_stands_beneath_its_first_link)
{
    const char *rest = leaf("main", 900000),
               *outer = method_with("A.f()void", 50000,
                                    "{kind: call, index: 0, op: invokestatic B.g, count: 90000}"),
               *inner = method_with("B.g()void", 90000,
                                    "{kind: call, index: 0, op: invokestatic C.h, count: 80000}");
    const struct diff *diff =
        compared(rest, joined(joined(rest, outer), joined(inner, leaf("C.h()void", 80000))));
    ck_assert_uint_eq(diff->changes.length, 3);
    ck_assert_str_eq(diff->changes.items[0].method, "A.f()void");
    ck_assert_ptr_eq(diff->changes.items[2].cause, diff->changes.items);
}
END_TEST
