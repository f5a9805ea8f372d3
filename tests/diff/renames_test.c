/* Methods that are paired though their names differ. */
#include "support/costs.h"

#include "model/prune.h"

#define ONE_TYPE "{name: A, count: 9000}"
#define TWO_TYPES "{name: A, count: 5000}, {name: B, count: 4000}"
#define THREE_TYPES "{name: A, count: 3000}, {name: B, count: 3000}, {name: C, count: 3000}"

static const char *call_at(int index, const char *op, const char *types)
{
    return formatted("{kind: type, index: %d, op: invokeinterface %s, count: 9000, types: [%s]}",
                     index, op, types);
}

static const char *code(const char *name, int hash, const char *sites)
{
    return formatted(
        "- {name: '%s', invocations: 9000, code_hash: %d, code_size: %d, sites: [%s]}\n", name,
        hash, 20 + hash, sites);
}

static const char *with_main(const char *methods)
{
    return joined(method_with("main", 9000, ""), methods);
}

static const char *hot(const char *name, int hash, const char *types)
{
    return with_main(code(name, hash, call_at(7, "I.g", types)));
}

TEST(a_method_is_paired_across_a_rename_a_move_or_a_new_signature)
{
    const char *old = hot("H.f(int)void", 1, ONE_TYPE);
    assert_found(old, hot("H.other(int)void", 1, ONE_TYPE), "");
    assert_found(old, hot("K.f(int)void", 1, ONE_TYPE), "");
    assert_found(old, hot("K.other(int)void", 1, ONE_TYPE), "");
    assert_found(old, hot("H.f(long)void", 2, ONE_TYPE), "");
    assert_found(old, hot("H.f(long)void", 2, TWO_TYPES), "regression morphism 7");
}
END_TEST

TEST(nothing_is_paired_without_one_best_candidate)
{
    const char *old = with_main(code("H.f()void", 1, "")),
               *new = with_main(code("H.g()void", 1, ""));
    ck_assert_uint_eq(compared(old, new)->findings.methods_compared, 2);
    ck_assert_uint_eq(
        compared(old, joined(new, code("H.h()void", 1, "")))->findings.methods_compared, 1);
    ck_assert_uint_eq(compared(old, with_main(code("H.g()void", 2, "")))->findings.methods_compared,
                      1);
    ck_assert_uint_eq(
        compared(replaced(old, "H.", "java.util.H."), replaced(new, "H.", "java.util.H."))
            ->findings.methods_compared,
        1);
}
END_TEST

TEST(the_caller_of_a_renamed_method_keeps_its_site)
{
    const char *old = joined(hot("H.f()void", 1, TWO_TYPES), code("A.g()void", 3, "")),
               *new = replaced(replaced(replaced(old, "I.g", "I.h"), "A.g", "A.h"), "code_hash: 1",
                               "code_hash: 2");
    assert_found(old, new, "");
    ck_assert_uint_eq(compared(old, new)->pairing.moves.length, 0);
    assert_found(replaced(old, TWO_TYPES, ONE_TYPE), new, "regression morphism 7");
}
END_TEST

TEST(a_renamed_class_is_the_same_receiver)
{
    const char *old = joined(hot("H.f()void", 1, ONE_TYPE), code("A.g()void", 3, "")),
               *new = replaced(replaced(old, "name: A,", "name: p.Z,"), "A.g", "p.Z.g"),
               *stays = code("A.h()void", 4, "");
    assert_found(old, new, "");
    assert_found(joined(old, stays), joined(new, stays), "change receiver 7");
}
END_TEST

static const char *lambdas(int first_number)
{
    struct buffer text = {0};
    for (int i = 0; i < 400; i++)
        put_format(&text,
                   "- {name: 'H.lambda$f$%d()void', invocations: %d, code_hash: %d}\n"
                   "- {name: 'H$$Lambda@lambda$f$%d.run()void', invocations: %d, code_hash: 7}\n",
                   first_number + i, 1000 + i, i % 2 ? i : 0, first_number + i, 1000 + i);
    const char *methods = formatted("%.*s", (int)text.length, text.data);
    buffer_deinit(&text);
    return methods;
}

TEST(any_number_of_renumbered_lambdas_are_paired)
{
    const struct diff *diff = compared(lambdas(0), lambdas(1));
    ck_assert_uint_eq(diff->findings.methods_compared, 800);
    FOR_EACH (pair, diff->pairing.pairs)
        ck_assert_uint_eq(pair->old_info->invocations, pair->new_info->invocations);
}
END_TEST

static const char *two_calls(const char *first, const char *second)
{
    return formatted("%s, %s", call_at(3, "I.g", first), call_at(9, "I.g", second));
}

TEST(calls_with_one_op_move_together)
{
    const char *main = method_with("main", 900000, ""),
               *old = joined(main, code("H.f()void", 1, two_calls(ONE_TYPE, ONE_TYPE))),
               *left = joined(main, code("H.f()void", 2, ""));
    assert_found(old, joined(left, code("H.part()void", 3, two_calls(ONE_TYPE, TWO_TYPES))),
                 "regression morphism 9");
}
END_TEST

TEST(without_cost_a_megamorphic_call_in_a_new_method_is_a_finding)
{
    const char *old = method_with("main", 900000, "");
    assert_found(old, joined(old, code("H.f()void", 1, call_at(7, "I.g", THREE_TYPES))),
                 "change site 7");
    assert_found(old, joined(old, code("H.f()void", 1, call_at(7, "I.g", TWO_TYPES))), "");
}
END_TEST

TEST(an_extraction_whose_cost_only_moved_raises_nothing)
{
    const char *old = working("H.f()void", 9000, 900000, ""),
               *part = working("H.part()void", 9000, 800000, called_by("H.f()void", 3, 9000)),
               *new = joined(working("H.f()void", 9000, 100000, ""), part);
    assert_findings(costed(old), costed(new), "");
    assert_findings(costed(new), costed(old), "");
    assert_contains(agreed_findings(costed(old), costed(joined(old, part))), "method");
}
END_TEST

TEST(a_renamed_method_that_a_pruned_baseline_lists_is_paired)
{
    const char *main = working("H.main()void", 1, 990000, "");
    struct profile *old = costed(joined(main, working("H.f(int)void", 9000, 5000, "")));
    CLEANUP(profile_deinit) struct profile pruned = {0};
    assert_ok(profile_prune(old, "old", &(struct prune_options){.budget = 0.02}, &pruned));
    struct profile *new = costed(joined(main, working("H.f(long)void", 9000, 5000, "")));
    ck_assert_uint_eq(diffed(&pruned, new, NULL)->findings.methods_compared, 2);
}
END_TEST
