/* Sides that ran on different releases of a VM. */
#include "support/costs.h"

static struct profile *on(const char *version, const char *methods)
{
    return loaded(formatted("profile: 2\nfamily: jvm\nproducer: {vms: ['Server VM %s'], records: "
                            "[arrival, callers, cost, dispatch]}\nmethods:\n%s",
                            version, methods));
}

static const char *calling_library(unsigned own, unsigned outside)
{
    return working("a.B.f()void", 10000, own,
                   formatted("{tag: outside, index: 3, key: bytecodes, count: %u}", outside));
}

static const struct diff *under_budget(const struct profile *old, const struct profile *new)
{
    return diffed_with(old, new, (struct diff_options){.has_budget = true, .budget = 0.02}, NULL);
}

TEST(a_dearer_library_counts_only_within_one_release)
{
    const char *old = calling_library(1000000, 1000000), *new = calling_library(1000000, 3000000);
    const struct diff *diff = under_budget(on("17.0.2+8", old), on("25.0.1+8", new));
    ck_assert(!diff_failed(diff));
    ck_assert_double_eq_tol(diff->ledger.impact, 0, 1e-9);
    assert_contains(remarks(diff), "different VMs (old: Server VM 17.0.2+8; new: Server VM 25.0.1");
    diff = under_budget(on("17.0.2+8", old), on("17.0.15+6", new));
    ck_assert(diff_failed(diff));
    assert_contains(remarks(diff), "different VMs");
    assert_lacks(remarks(under_budget(on("17.0.2+8", old), on("17.0.2+8", old))), "VMs");
}
END_TEST

TEST(the_programs_own_work_counts_across_releases)
{
    const struct diff *diff = under_budget(on("17", calling_library(1000000, 1000000)),
                                           on("25", calling_library(2000000, 3000000)));
    ck_assert_str_eq(rules_fired(diff), "work-rose a.B.f()void");
    ck_assert_double_eq_tol(diff->ledger.impact, 0.25, 1e-9);
}
END_TEST

TEST(the_librarys_own_methods_are_not_judged_across_releases)
{
    const char *own = working("a.B.f()void", 10000, 1000000, ""),
               *old = joined(own, working("java.util.A.f()void", 10000, 1000000, "")),
               *new = joined(own, working("java.util.B.g()void", 90000, 9000000, ""));
    assert_findings(on("17", old), on("25", new), "");
    ck_assert(diff_failed(under_budget(on("17", old), on("17", new))));
}
END_TEST

TEST(only_other_types_change_a_calls_dispatch_across_releases)
{
    struct profile *old = on("17", one_call("A 990, B 10"));
    assert_findings(old, on("25", one_call("A 500, B 500")), "");
    assert_findings(old, on("25", one_call("A 400, B 300, C 300")), "regression morphism 7");
}
END_TEST
