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
    ck_assert_uint_eq(diff->findings.changes.items[0].executions, 10000);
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

#define BUDGET ((struct diff_options){.has_budget = true, .budget = 0.02})

/* a.B.f() calls Map.get() at 4, which costs `outside` and is where K.hashCode() is called back
 * from. */
static struct profile *looking_up(unsigned calls, unsigned outside, unsigned size, int reached_from)
{
    return costed(
        formatted("- {name: a.B.f()void, invocations: 5000, code_size: 9, sites: [{kind: call, "
                  "index: 4, count: %u}], sections: ["
                  "{tag: cost, key: bytecodes, count: 900000}, {tag: outside, key: bytecodes, "
                  "index: 4, count: %u}]}\n"
                  "- {name: K.hashCode()int, invocations: 5000, code_size: %u, sections: [{tag: "
                  "cost, key: bytecodes, count: 5000}, "
                  "{tag: reached, key: calls, name: a.B.f()void, index: %d, count: 5000}]}\n",
                  calls, outside, size, reached_from));
}

static const char *after_lookups(struct profile *now)
{
    return rules_fired(diffed_with(looking_up(5000, 100000, 8, 4), now, BUDGET, NULL));
}

TEST(an_edited_callback_leads_only_if_the_same_calls_reach_it_and_cost_more)
{
    ck_assert_str_eq(after_lookups(looking_up(5000, 900000, 20, 4)),
                     "callback-edited K.hashCode()int; >work-rose a.B.f()void");
    ck_assert_str_eq(after_lookups(looking_up(5000, 900000, 8, 4)), "work-rose a.B.f()void");
    ck_assert_str_eq(after_lookups(looking_up(5000, 900000, 20, 7)), "work-rose a.B.f()void");
    ck_assert_str_eq(after_lookups(looking_up(45000, 900000, 20, 4)), "work-rose a.B.f()void");
}
END_TEST

static const struct {
    const char *name, *fields;
    bool is_generated;
} callees[] = {
    {"E.valueOf(java.lang.String)E", "code_size: 10", true},
    {"E.valueOf(java.lang.String)E", "code_size: 40", false},
    {"E.values()E[]", "code_size: 10", true},
    {"E.access$000(E)int", "code_size: 5", true},
    {"E$$Lambda@Integer::parseInt.apply(java.lang.Object)java.lang.Object", "code_size: 11", true},
    {"E.compareTo(java.lang.Object)int",
     "code_size: 9, sites: [{kind: type, index: 2, op: checkcast E, count: 0}, {kind: call, index: "
     "5, op: invokevirtual E.compareTo, count: 9}]",
     true},
    {"E.compareTo(java.lang.Object)int",
     "code_size: 9, sites: [{kind: type, index: 2, op: checkcast E, count: 0}, {kind: call, index: "
     "5, op: invokevirtual E.order, count: 9}]",
     false},
};

static struct profile *calling(size_t callee, unsigned bytecodes)
{
    return costed(joined(
        working("a.B.f()void", 5000, 1000000, ""),
        replaced(working(callees[callee].name, 5000, bytecodes, called_by("a.B.f()void", 4, 5000)),
                 "sections", formatted("%s, sections", callees[callee].fields))));
}

TEST_LOOP(a_finding_in_generated_code_stands_beneath_the_call_of_it, LENGTH_OF(callees))
{
    const struct diff *diff =
        diffed_with(calling((size_t)_i, 10000), calling((size_t)_i, 900000), BUDGET, NULL);
    const struct change *first = diff->findings.changes.items;
    ck_assert_str_eq(rules_fired(diff),
                     formatted("%swork-rose %s",
                               callees[_i].is_generated ? "work-rose a.B.f()void; >" : "",
                               callees[_i].name));
    ck_assert(!callees[_i].is_generated || first->new_site->index == 4);
    ck_assert_double_eq_tol(first->impact, 0.89 / 1.01, 1e-9);
    ck_assert_uint_eq(diff->findings.totals[SEVERITY_REGRESSION], 1);
}
END_TEST
