/* Each reason for which a change in a site's shares is only a note. */
#include "support/costs.h"

#define SHIFTED "branch probability shifted: "

TEST(a_site_needs_samples_in_all_and_in_each_run)
{
    assert_doubted(compared(one_branch(400, 999), one_branch(900, 1000)),
                   SHIFTED "There are too few samples");
    assert_found(joined(one_branch(400, 1000), "runs: 10"), one_branch(900, 1000),
                 "change branch 7");
    assert_doubted(compared(joined(one_branch(400, 1000), "runs: 11"), one_branch(900, 1000)),
                   SHIFTED "There are too few samples");
    assert_found(one_branch(0, 999), one_branch(500, 999), "");
    assert_doubted(compared(replaced(one_call("A 1000"), "count: 100000", "count: 999"),
                            one_call("A 500, B 500")),
                   "call went bimorphic: There are too few samples");
}
END_TEST

TEST(a_shift_below_the_threshold_is_a_note_from_one_percent)
{
    assert_doubted(compared(one_branch(4000, 10000), one_branch(4100, 10000)),
                   SHIFTED "The shift is below the threshold");
    ck_assert_str_eq(explanations(compared(one_branch(4000, 10000), one_branch(4099, 10000))), "");
}
END_TEST

TEST(a_shift_must_be_four_standard_errors)
{
    const struct profile *old = jvm_profile(one_branch(400, 1000));
    const char *policy = "thresholds: {shift: 0.02}";
    assert_doubted(diffed(old, jvm_profile(one_branch(489, 1000)), policy),
                   SHIFTED "With so few samples");
    ck_assert(diff_failed(diffed(old, jvm_profile(one_branch(490, 1000)), policy)));
}
END_TEST

TEST(wrapped_counters_on_either_side_hide_a_shift)
{
    const char *sound = one_branch(9000, 10000),
               *wrapped = replaced(one_branch(5000, 10000), "sites", "wrapped: true, sites");
    assert_doubted(compared(sound, wrapped), SHIFTED "The method's counters overflowed");
    assert_doubted(compared(wrapped, sound), SHIFTED "The method's counters overflowed");
}
END_TEST

TEST(a_goto_or_a_branch_without_a_taken_count_is_not_judged)
{
    assert_found(one_site("kind: branch, op: goto, count: 5000, taken: 5000"),
                 one_site("kind: branch, op: goto, count: 5000, taken: 1000"), "");
    assert_found(one_site("kind: branch, op: ifeq, count: 5000"), one_branch(2500, 5000), "");
}
END_TEST

TEST(a_dead_arm_needs_its_hits_in_each_run)
{
    assert_found(one_branch(0, 200000), joined(one_branch(39, 200000), "runs: 2"), "");
    assert_found(one_branch(0, 200000), joined(one_branch(40, 200000), "runs: 2"),
                 "regression branch 7");
    ck_assert(
        diff_failed(diffed(jvm_profile(one_branch(0, 100000)), jvm_profile(one_branch(5, 100000)),
                           "thresholds: {dead_arm_hits: 5}")));
}
END_TEST

TEST(a_switch_gets_one_finding_or_one_note)
{
    const char *old = one_site("kind: switch, count: 10000, arms: [5000, 5000, 0]");
    const struct diff *woke = compared(old, replaced(old, "5000, 0", "4800, 200"));
    ck_assert_uint_eq(woke->findings.changes.length, 1);
    assert_contains(explanations(woke), "regression: dead arm came alive");
    assert_found(old, replaced(old, "5000, 0", "2000, 3000"), "change switch 7");
    assert_found(replaced(old, "5000, 0", "4800, 200"), old, "improvement switch 7");
}
END_TEST

TEST(a_new_case_is_no_dead_arm_and_the_default_stays_last)
{
    const char *old = one_site("kind: switch, count: 10000, arms: [5000, 5000]");
    assert_found(old, replaced(old, "5000, 5000", "4800, 200, 5000"), "");
}
END_TEST

TEST(rare_types_and_full_rows_give_notes)
{
    assert_doubted(compared(one_call("A 1000"), one_call("A 995, B 5")),
                   "call went bimorphic: The types that differ are rare");
    assert_doubted(compared(one_call("A 200, B 200"), one_call("C 200, D 200")),
                   "receiver mix shifted: The rows are full");
    ck_assert(
        diff_failed(diffed(jvm_profile(one_call("A 1000")), jvm_profile(one_call("A 995, B 5")),
                           "thresholds: {type_share: 0.005}")));
}
END_TEST

TEST(a_mix_is_not_judged_where_an_old_jdk_drops_types)
{
    const char *check = one_typed_site("instanceof a.I", "A 1000");
    assert_doubted(compared(replaced(check, "morphism", "failed: 50000, morphism"),
                            one_typed_site("instanceof a.I", "B 600, C 400")),
                   "receiver mix shifted: This JVM does not count");
    const char *full = replaced(one_typed_site("checkcast a.I", "A 900, B 100"), "morphism",
                                "failed: 0, morphism");
    assert_doubted(compared(joined(full, "type_width: 2"),
                            one_typed_site("checkcast a.I", "A 300, B 300, C 400")),
                   "receiver mix shifted: This JVM does not count");
}
END_TEST

TEST(a_site_without_types_is_judged_only_if_it_is_known_to_be_a_call)
{
    assert_found(one_site("kind: type, op: checkcast a.I, count: 100000"),
                 one_typed_site("checkcast a.I", "A 500, B 500"), "");
    assert_found(one_site("kind: type, count: 100000"),
                 replaced(one_call("A 500, B 500"), "op: invokeinterface a.I.g, ", ""), "");
}
END_TEST

TEST(a_renumbered_or_unnamed_class_is_the_same_receiver)
{
    assert_found(one_call("H$1 1000"), one_call("H$2 1000"), "");
    assert_found(one_call("H$1 1000"), one_call("G$2 1000"), "change receiver 7");
    assert_found(one_call("H$$Lambda 1000"), one_call("H$$Lambda@run 1000"), "");
    assert_found(one_call("H$$Lambda@run 1000"), one_call("H$$Lambda 1000"), "");
    assert_found(one_call("H$$Lambda@Object::<init> 1000"), one_call("H$$Lambda@run 1000"), "");
    assert_found(one_call("jdk.proxy1.$Proxy0 1000"), one_call("jdk.proxy.$Proxy 1000"), "");
    assert_found(one_call("H$$Lambda@run 1000"), one_call("H$$Lambda@walk 1000"),
                 "change receiver 7");
}
END_TEST

/* A method of 100,000 invocations, so that 2% of the work is 2,000. */
static const char *with_code(int hash, const char *site)
{
    return replaced(method_with("m", 100000, site), "sites",
                    formatted("code_hash: %d, sites", hash));
}

static const char *static_call(unsigned count)
{
    return formatted("{kind: call, index: 1, op: invokestatic a.B.g, count: %u}", count);
}

static const char *virtual_call(unsigned first, unsigned second)
{
    return formatted("{kind: type, index: 1, op: invokevirtual a.B.g, count: %u, types: [{name: A, "
                     "count: %u}, {name: B, count: %u}]}",
                     first + second, first, second);
}

TEST(a_site_on_one_side_must_be_a_share_of_the_work)
{
    const char *bare = with_code(1, "");
    assert_found(bare, with_code(1, static_call(2000)), "change site 1");
    assert_found(with_code(1, static_call(2000)), bare, "change site 1");
    assert_doubted(compared(bare, with_code(1, static_call(1999))),
                   "site appeared: It is too small");
    assert_found(bare, with_code(1, virtual_call(500, 500)), "change site 1");
    assert_found(bare, with_code(1, virtual_call(500, 499)), "");
    assert_found(bare, with_code(1, "{kind: branch, index: 1, op: goto, count: 9000, taken: 9000}"),
                 "");
}
END_TEST

TEST(a_site_that_an_edit_adds_matters_only_as_a_polymorphic_call)
{
    const char *bare = with_code(1, "");
    assert_doubted(compared(bare, with_code(2, static_call(9000))),
                   "site appeared: It is part of an edit");
    assert_found(bare, with_code(2, virtual_call(9900, 100)), "change site 1");
    assert_found(bare, with_code(2, virtual_call(9901, 99)), "");
    assert_found(
        bare, with_code(2, replaced(virtual_call(5000, 5000), "invokevirtual", "checkcast")), "");
}
END_TEST

TEST(a_site_is_not_missed_where_its_source_may_leave_it_out)
{
    const char *new = with_code(1, static_call(9000));
    assert_doubted(compared(replaced(with_code(1, ""), "sites", "mature: false, sites"), new),
                   "site appeared: The other side's source");
    assert_doubted(
        compared(replaced(with_code(1, ""), "sites", "probabilities_only: true, sites"), new),
        "site appeared: The other side's source");
}
END_TEST

TEST(wrapped_counters_hide_a_shift_of_receivers_or_cases_too)
{
    const char *wrapped = "wrapped: true, sites",
               *cases = one_site("kind: switch, count: 10000, arms: [5000, 5000]");
    assert_doubted(compared(one_call("A 1000"), replaced(one_call("B 1000"), "sites", wrapped)),
                   "receiver mix shifted: The method's counters overflowed");
    assert_doubted(
        compared(cases, replaced(replaced(cases, "5000, 5000", "9000, 1000"), "sites", wrapped)),
        "switch spread shifted: The method's counters overflowed");
}
END_TEST

TEST(a_mix_shifts_even_if_its_types_keep_their_order)
{
    assert_found(one_call("A 900, B 100"), one_call("A 600, B 400"), "change receiver 7");
}
END_TEST

TEST(a_change_of_morphism_is_said_once)
{
    ck_assert_uint_eq(
        compared(one_call("A 1000"), one_call("A 500, B 500"))->findings.changes.length, 1);
}
END_TEST

TEST(an_arm_that_a_run_missed_did_not_wake)
{
    const char *cases = one_site("kind: switch, count: 100000, arms: [50000, 50000, 0]");
    assert_findings(jvm_profile(cases), two_runs(cases, replaced(cases, "50000, 0", "48000, 2000")),
                    "");
}
END_TEST

static const struct profile *with_second_type(const char *name, int count)
{
    return costed(formatted(
        "- {name: f, invocations: 90000, sites: [{kind: type, index: 1, op: invokevirtual I.g, "
        "count: 90000, types: [{name: A, count: %d}%s]}], sections: [{tag: cost, key: bytecodes, "
        "count: 900000}%s]}",
        90000 - count, count ? formatted(", {name: '%s', count: %d}", name, count) : "",
        count ? ", {tag: dispatch, key: two, index: 1, count: 90000}" : ""));
}

TEST(a_rare_second_row_of_one_type_is_a_race_and_no_second_type)
{
    const struct profile *old = with_second_type(NULL, 0);
    ck_assert_str_eq(rules_fired(diffed(old, with_second_type("A#2", 50), NULL)), "");
    ck_assert_str_eq(rules_fired(diffed(old, with_second_type("B", 50), NULL)), "call-bimorphic f");
    ck_assert_str_eq(rules_fired(diffed(old, with_second_type("A#2", 9000), NULL)),
                     "call-bimorphic f");
}
END_TEST
