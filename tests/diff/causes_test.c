/* Which changes stand beneath another, and the order of the rest. */
#include "support/costs.h"

static struct profile *making_calls(unsigned calls)
{
    return costed(
        joined(working("a.B.f()void", 100000, 1000000, ""),
               working("C.g()void", calls, calls * 10, called_by("a.B.f()void", 4, calls))));
}

TEST(a_callee_that_runs_more_stands_beneath_its_call)
{
    const struct diff *diff = diffed(making_calls(10000), making_calls(90000), NULL);
    ck_assert_str_eq(rules_fired(diff),
                     "callees-rose a.B.f()void; >work-rose C.g()void; >method-heated C.g()void");
    ck_assert_int_eq(diff->findings.changes.items[0].new_site->index, 4);
}
END_TEST

TEST(without_a_cost_no_calls_are_known_and_each_method_stands_alone)
{
    assert_found(one_call("A 1000"),
                 joined(one_call("A 300, B 200"), method_with("Z.g()void", 50000, "")),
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
    const char *main = working("main", 900000, 1000000, ""), *apart = working("z", 2000, 1000, "");
    const struct diff *diff =
        diffed_without_notes(costed(main),
                             costed(joined(joined(replaced(main, "1000000", "2000000"), apart),
                                           working("g", 2000, 1000, called_by("main", 1, 2000)))),
                             FAIL_ON_DEFAULT);
    ck_assert_str_eq(rules_fired(diff), "work-rose main");
    ck_assert_uint_gt(diff->findings.changes.length, 1);
    FOR_EACH (change, diff->findings.changes) {
        ck_assert_str_ne(change->method, "z");
        ck_assert(change == diff->findings.changes.items ||
                  change->cause == diff->findings.changes.items);
    }
    ck_assert_uint_eq(diff->findings.followers, 0);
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
    ck_assert_uint_eq(diff->findings.changes.items[0].cost, 10000);
    ck_assert_int_eq(diff->findings.changes.items[2].severity, SEVERITY_NOTE);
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
    const char *main = working("main", 1, 1000000, ""),
               *outer = working("f", 50000, 500000, called_by("main", 1, 50000)),
               *inner = working("g", 90000, 900000, called_by("f", 1, 90000));
    const struct diff *diff =
        diffed(costed(main), costed(joined(main, joined(outer, inner))), NULL);
    ck_assert_str_eq(diff->findings.changes.items[0].method, "main");
    ck_assert_uint_ge(diff->findings.followers, 2);
    FOR_EACH (change, diff->findings.changes)
        ck_assert(change == diff->findings.changes.items ||
                  change->cause == diff->findings.changes.items);
}
END_TEST
