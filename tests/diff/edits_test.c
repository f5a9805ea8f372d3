/* Pairing that survives edits, and blesses that stay small. */
#include "support/profiles.h"

#include "diff/bless.h"

/*
 * One site for each letter: a digit is a branch taken that many tenths of the time; a letter is a
 * call.
 */
static const char *method(const char *name, const char *sites)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put_format(&out, "- name: '%s'\n  invocations: 10000\n  code_size: %zu\n  sites:\n", name,
               3 * strlen(sites));
    for (const char *site = sites; *site; site++) {
        put_format(&out, "  - {index: %td, count: 10000, ", 3 * (site - sites));
        if (is_digit(*site))
            put_format(&out, "kind: branch, op: ifeq, taken: %d}\n", (*site - '0') * 1000);
        else
            put_format(&out, "kind: call, op: invokestatic a.B.%c}\n", *site);
    }
    return formatted("%s", buffer_string(&out));
}

static const char *compare(const char *old, const char *new)
{
    return findings(diffed(jvm_profile(old), jvm_profile(new), NULL));
}

TEST(sites_are_aligned_across_an_edit)
{
    static const char *const cases[][3] = {
        {"a9b2", "xa9b2", ""},
        {"a9b2", "a59b2", ""},
        {"a92b", "a2b", ""},
        {"192", "5192", ""},
        {"a9b2", "xa3b2", "change branch 6"},
        {"a9b2", "5a9b7", "change branch 12"},
        {"a9", "0ya0", "improvement branch 9"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        ck_assert_str_eq(compare(method("m", cases[i][0]), method("m", cases[i][1])), cases[i][2]);
}
END_TEST

static const char *negated(const char *sites)
{
    return replaced(method("m", sites), "ifeq", "ifne");
}

TEST(a_negated_condition_is_the_same_branch_with_its_arms_swapped)
{
    ck_assert_str_eq(compare(method("m", "a9"), negated("a1")), "");
    ck_assert_str_eq(compare(method("m", "a9"), negated("a5")), "change branch 3");
    ck_assert_str_eq(compare(method("m", "a0"), negated("a5")), "regression branch 3");
}
END_TEST

TEST(a_rewritten_condition_is_no_evidence)
{
    ck_assert_str_eq(compare(method("m", "a9"), negated("a9")), "");
    ck_assert_str_eq(compare(method("m", "a9"), replaced(method("m", "a3"), "ifeq", "iflt")), "");
}
END_TEST

TEST(a_new_polymorphic_call_is_a_finding_and_a_moved_one_is_not)
{
    const char *polymorphic = "kind: type, op: invokevirtual a.B.p, types: [{name: A, count: "
                              "5000}, {name: B, count: 5000}]";
    const char *first =
        replaced(method("m", "p1a2b"), "kind: call, op: invokestatic a.B.p", polymorphic);
    const char *last =
        replaced(method("m", "1a2bp"), "kind: call, op: invokestatic a.B.p", polymorphic);
    ck_assert_str_eq(compare(method("m", "1a2b"), first), "change site 0");
    ck_assert_str_eq(compare(first, last), "");
}
END_TEST

TEST(a_method_of_64_kb_is_aligned_across_large_and_scattered_edits)
{
    enum { SITES = 20000 };
    char *old = arena_allocate(test_arena(), SITES + 1, 1),
         *new = arena_allocate(test_arena(), (size_t)2 * SITES, 1);
    size_t length = 0, planted = 0;
    for (unsigned i = 0, state = 1; i < SITES; i++) {
        state = state * 1103515245 + 12345;
        old[i] = (char)(i & 1 ? '1' + (state >> 16) % 3 : 'a' + (state >> 16) % 20);
        for (unsigned extra = i == 5000 ? 700 : i % 1000 == 10; extra; extra--)
            new[length++] = 'z';
        planted = i == 15001 ? length : planted;
        new[length++] = (char)(i == 15001 ? '9' : old[i]);
    }
    ck_assert_str_eq(compare(method("m", old), method("m", new)),
                     formatted("change branch %zu", 3 * planted));
}
END_TEST

static const char *with_callers(const char *prefix, int first, int second, const char *second_sites)
{
    bool lambda = strstr(prefix, "lambda");
    const char *type = lambda ? "H$$Lambda@lambda$run$" : "H$",
               *suffix = lambda ? "()void" : ".run()void";
    return formatted(
        "%s%s- {name: 'H.call()void', invocations: 10000, sites: [{kind: type, index: 1, op: "
        "invokeinterface R.run, "
        "count: 10000, types: [{name: '%s%d', count: 8000}, {name: '%s%d', count: 2000}]}]}\n"
        "- {name: 'H$$Lambda@lambda$run$%d.run()void', invocations: 8000}\n",
        method(formatted("%s%d%s", prefix, first, suffix), "a9"),
        method(formatted("%s%d%s", prefix, second, suffix), second_sites), type, first, type,
        second, lambda ? first : 0);
}

TEST_LOOP(renumbered_lambdas_and_classes_are_paired, 2)
{
    const char *prefix = _i ? "H.lambda$run$" : "H$", *old = with_callers(prefix, 1, 2, "b2c");
    ck_assert_str_eq(compare(old, with_callers(prefix, 2, 3, "b2c")), "");
    ck_assert_str_eq(compare(old, with_callers(prefix, 2, 1, "b2c")), "");
    ck_assert_str_eq(compare(old, with_callers(prefix, 2, 3, "b7c")), "change branch 3");
}
END_TEST

static const char *blessed(const char *old, const char *new)
{
    CLEANUP(profile_deinit) struct profile result = {0};
    assert_ok(bless_profile(diffed(jvm_profile(old), jvm_profile(new), NULL), &result));
    return rendered(render_baseline, &result);
}

TEST(a_bless_rewrites_only_the_methods_with_findings)
{
    const char *steady = method("b", "4"), *wobbled = replaced(steady, "4000", "4100");
    const char *old = formatted("%s%s%s", method("a", "9"), steady, method("gone", "1"));
    const char *new = formatted("%s%s%s", method("a", "2"), method("added", "1"), wobbled);
    ck_assert_str_eq(blessed(old, new),
                     rendered(render_baseline, jvm_profile(replaced(new, "4100", "4000"))));
    const char *more_runs = formatted("%sruns: 2", new);
    ck_assert_str_eq(blessed(old, more_runs), rendered(render_baseline, jvm_profile(more_runs)));
}
END_TEST

TEST(a_bless_takes_the_whole_run_if_a_small_one_would_not_pass)
{
    /* Once the huge method is gone, the old counts of "a" and "b" are shares that matter. */
    const char *old = "- {name: a, invocations: 1000}\n- {name: b, invocations: 9000}\n- {name: "
                      "huge, invocations: 90000000}\n- {name: rest, invocations: 1000}\n",
               *new = "- {name: a, invocations: 1000}\n- {name: b, invocations: 100}\n- {name: "
                      "rest, invocations: 100000}\n";
    ck_assert_str_eq(blessed(old, new), rendered(render_baseline, jvm_profile(new)));
}
END_TEST

TEST(without_a_size_or_hash_an_edit_shows_in_the_listed_sites)
{
    ck_assert_str_eq(compare(replaced(method("m", "a9"), "code_size: 6", ""),
                             replaced(method("m", "2a9"), "code_size: 9", "")),
                     "");
}
END_TEST

static const char *calling(const char *first_type, const char *second_type)
{
    return formatted("- {name: 'H.call()void', invocations: 10000, sites: [{kind: type, index: 1, "
                     "op: invokeinterface R.run, count: 10000, types: [{name: '%s', count: 8000}, "
                     "{name: '%s', count: 2000}]}]}\n",
                     first_type, second_type);
}

TEST(a_class_is_renamed_by_its_methods_rather_than_its_constructor)
{
    const char *constructors =
        formatted("%s%s", method("H$1.<init>()void", "c"), method("H$2.<init>()void", "c"));
    const char *old = formatted("%s%s%s%s", constructors, method("H$1.run()void", "a9"),
                                method("H$2.run()void", "b2c"), calling("H$1", "H$2")),
               *new = formatted("%s%s%s%s", constructors, method("H$2.run()void", "a9x"),
                                method("H$1.run()void", "b2cx"), calling("H$2", "H$1"));
    ck_assert_str_eq(compare(old, new), "");
}
END_TEST

static const char *two_lambdas(int hot, int cool)
{
    return formatted("%s%s- {name: 'H$$Lambda@lambda$run$%d.run()void', invocations: 90000}\n- "
                     "{name: 'H$$Lambda@lambda$run$%d.run()void', invocations: 2000}\n",
                     method("H.lambda$run$1()void", "a9"), method("H.lambda$run$2()void", "b2c"),
                     hot, cool);
}

TEST(a_lambdas_class_follows_its_body_and_not_its_counts)
{
    ck_assert_str_eq(compare(two_lambdas(1, 2), two_lambdas(2, 1)),
                     "change hotness; change hotness");
}
END_TEST
