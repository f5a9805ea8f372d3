/* Each reason for which a null, an exception or a deoptimization is only a note. */
#include "support/diffs.h"

static const char *cast(unsigned count, const char *fields)
{
    return one_site(formatted("kind: type, op: checkcast a.I, count: %u, %s", count, fields));
}

static const char *deoptimized(unsigned invocations, const char *reasons)
{
    return formatted("- {name: m, invocations: %u, deoptimizations: {%s}}", invocations, reasons);
}

TEST(an_event_counts_only_where_the_site_or_method_is_warm)
{
    assert_found(cast(1000, "null_seen: false"), cast(1000, "null_seen: true"),
                 "regression null 7");
    assert_doubted(compared(cast(999, "null_seen: false"), cast(1000, "null_seen: true")),
                   "null newly seen: It ran too rarely");
    assert_doubted(compared(deoptimized(1000, ""), deoptimized(999, "Aliasing: 1")),
                   "new deoptimization: It ran too rarely");
}
END_TEST

TEST(a_check_that_saw_only_nulls_is_as_warm_as_its_method)
{
    assert_found(cast(5000, "null_seen: false"), cast(0, "null_seen: true"), "regression null 7");
}
END_TEST

TEST(without_any_count_an_event_counts_unless_the_profile_is_immature)
{
    const char *old =
                   "- {name: m, mature: true, sites: [{kind: type, index: 7, null_seen: false}]}",
               *new = replaced(old, "seen: false", "seen: true");
    assert_found(old, new, "regression null 7");
    assert_found(replaced(old, "mature: true", "mature: false"), new, "");
}
END_TEST

TEST(an_event_of_only_some_runs_is_a_note)
{
    const char *quiet = cast(5000, "null_seen: false"), *null = cast(5000, "null_seen: true"),
               *trap = cast(5000, "null_seen: false, traps: {class_check: 1}");
    assert_doubted(diffed(jvm_profile(quiet), two_runs(quiet, null), NULL),
                   "null newly seen: It varied");
    assert_doubted(diffed(two_runs(quiet, null), jvm_profile(quiet), NULL),
                   "null no longer seen: It varied");
    assert_doubted(diffed(jvm_profile(quiet), two_runs(quiet, trap), NULL),
                   "new deoptimization: It varied");
    assert_findings(jvm_profile(quiet), two_runs(trap, trap), "regression deoptimization 7");
}
END_TEST

TEST(deoptimizations_are_compared_only_within_one_mode)
{
    const char *old = joined(deoptimized(5000, ""), "mode: level3"),
               *new = deoptimized(5000, "Aliasing: 1");
    assert_doubted(compared(old, joined(new, "mode: tiered")),
                   "new deoptimization: The sides were recorded in different modes");
    assert_found(old, joined(new, "mode: level3"), "regression deoptimization");
    assert_found(new, old, "improvement deoptimization");
    assert_found(old, deoptimized(5000, "Aliasing: 0"), "");
}
END_TEST

TEST(an_exception_is_chance_unless_it_is_thrown_half_as_often_again)
{
    const char *quiet = cast(5000, "exception_seen: false"),
               *threw = cast(5000, "exception_seen: true, traps: {class_check: 1}"),
               *thrown = "thrown: [{name: ClassCastException, count: 1000}]";
    assert_doubted(compared(joined(quiet, thrown), joined(threw, replaced(thrown, "1000", "1500"))),
                   "exception newly seen: Both sides throw");
    assert_found(joined(quiet, thrown), joined(threw, replaced(thrown, "1000", "1501")),
                 "regression exception 7; >regression deoptimization 7");
    assert_found(threw, quiet, "improvement exception 7; >improvement deoptimization 7");
}
END_TEST

TEST(traps_are_not_compared_with_a_source_that_has_none)
{
    const char *quiet = cast(5000, "null_seen: false");
    assert_found(replaced(quiet, "sites", "probabilities_only: true, sites"),
                 cast(5000, "null_seen: false, traps: {class_check: 1}"), "");
}
END_TEST

TEST(an_exception_must_be_in_every_run_and_at_a_warm_site)
{
    const char *quiet = cast(5000, "exception_seen: false"),
               *threw = cast(5000, "exception_seen: true");
    assert_doubted(diffed(jvm_profile(quiet), two_runs(quiet, threw), NULL),
                   "exception newly seen: It varied");
    assert_doubted(diffed(two_runs(quiet, threw), jvm_profile(threw), NULL),
                   "exception newly seen: It varied");
    assert_doubted(compared(quiet, cast(999, "exception_seen: true")),
                   "exception newly seen: It ran too rarely");
}
END_TEST

TEST(a_reason_with_a_count_of_zero_is_absent)
{
    struct profile *old = jvm_profile(deoptimized(5000, "Aliasing: 1"));
    old->methods.items[0].deoptimizations.items[0].count = 0;
    assert_found_after(old, deoptimized(5000, "Aliasing: 1"), "regression deoptimization");
}
END_TEST
