/* Sites that are paired across methods. */
#include "support/diffs.h"

#include "diff/bless.h"
#include "report/report.h"

#define ONE_TYPE "{name: A, count: 9000}"
#define TWO_TYPES "{name: A, count: 5000}, {name: B, count: 4000}"

static const char *call_at(int index, const char *types)
{
    return formatted("{kind: type, index: %d, op: invokeinterface I.g, count: 9000, types: [%s]}",
                     index, types);
}

/* A method that is too small a part of the work to be reported for coming or going. */
static const char *code(const char *name, int hash, const char *sites)
{
    return formatted("- {name: '%s', invocations: 9000, code_hash: %d, sites: [%s]}\n", name, hash,
                     sites);
}

static const char *program(const char *first, const char *second)
{
    return formatted("%s%s%s", method_with("main", 900000, ""), first, second);
}

static const char *before(const char *types)
{
    return program(code("H.whole()void", 1, call_at(7, types)), "");
}

static const char *extracted(const char *types)
{
    return program(code("H.whole()void", 2, ""), code("H.part()void", 3, call_at(2, types)));
}

TEST(the_order_of_methods_in_a_file_does_not_decide_which_calls_pair)
{
    const char *hot = call_at(7, TWO_TYPES),
               *warm =
                   replaced(replaced(replaced(hot, "9000", "1800"), "5000", "1000"), "4000", "800");
    const char *a = code("H.a()void", 1, hot), *b = code("H.b()void", 2, warm),
               *emptied = joined(code("H.a()void", 3, ""), code("H.b()void", 4, "")),
               *after =
                   program(emptied, joined(code("K.x()void", 5, hot), code("K.y()void", 6, warm)));
    ck_assert_uint_eq(compared(program(a, b), after)->pairing.moves.length, 2);
    ck_assert_uint_eq(compared(program(b, a), after)->pairing.moves.length, 2);
}
END_TEST

TEST(an_extracted_or_inlined_call_is_the_same_site)
{
    assert_found(before(TWO_TYPES), extracted(TWO_TYPES), "");
    assert_found(extracted(TWO_TYPES), before(TWO_TYPES), "");
    assert_found(before(ONE_TYPE), extracted(TWO_TYPES), "regression morphism 2");
    assert_found(extracted(TWO_TYPES), before(ONE_TYPE), "improvement morphism 7");
}
END_TEST

TEST(a_call_moves_between_edited_methods_or_with_a_renamed_one)
{
    assert_found(joined(before(ONE_TYPE), code("H.part()void", 4, "")), extracted(TWO_TYPES),
                 "regression morphism 2");
    assert_found(before(ONE_TYPE), replaced(before(TWO_TYPES), "whole", "renamed"),
                 "regression morphism 7");
}
END_TEST

TEST(a_move_is_not_assumed_where_it_is_not_plain)
{
    const char *old = before(TWO_TYPES), *new = extracted(TWO_TYPES),
               *twin = code("H.twin()void", 5, call_at(2, TWO_TYPES));
    assert_found(old, joined(new, twin), "change site 7");
    assert_found(joined(old, twin), new, "change site 7");
    assert_found(old, replaced(new, "I.g", "I.h"), "change site 7");
    assert_found(old, replaced(new, "code_hash: 2", "code_hash: 1"), "change site 7");
    assert_found(replaced(before(ONE_TYPE), "invokeinterface", "checkcast"),
                 replaced(new, "invokeinterface", "checkcast"), "");
}
END_TEST

TEST(a_cold_mate_does_not_hide_a_hot_call)
{
    const char *cold = replaced(extracted(ONE_TYPE), "count: 9000", "count: 999");
    assert_found(cold, before(TWO_TYPES), "change site 7");
    assert_found(before(TWO_TYPES), cold, "change site 7");
    assert_found(replaced(cold, "count: 999", "count: 4000"), before(TWO_TYPES), "change site 7");
}
END_TEST

TEST(a_moved_site_takes_the_thresholds_of_its_new_method)
{
    const struct profile *old = jvm_profile(before(ONE_TYPE)),
                         *new = jvm_profile(extracted(TWO_TYPES));
    ck_assert(!diff_failed(
        diffed(old, new, "methods: [{method: 'H.part*', type_share: 0.5, shift: 0.5}]")));
    ck_assert(diff_failed(
        diffed(old, new, "methods: [{method: 'H.whole*', type_share: 0.5, shift: 0.5}]")));
}
END_TEST

TEST(reports_name_both_methods)
{
    static diff_renderer *const formats[] = {report_text, report_markdown, report_github,
                                             report_html};
    const struct diff *diff = compared(before(ONE_TYPE), extracted(TWO_TYPES));
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        assert_contains(reported(formats[i], diff),
                        "H.part()void #2 (moved from H.whole()void #7)");
    const char *json = reported(report_json, diff);
    assert_contains(json,
                    "\"method\": \"H.part()void\", \"index\": 2, \"rule\": \"call-bimorphic\"");
    assert_contains(json, "\"old_index\": 7");
    assert_contains(json, "\"old_method\": \"H.whole()void\"");
    ck_assert(
        !diff_failed(diffed(diff->old_profile, diff->new_profile, reported(report_policy, diff))));
}
END_TEST

TEST(a_site_that_an_edit_removed_has_no_index_in_the_new_code)
{
    const char *old = before(TWO_TYPES);
    assert_lacks(reported(report_json, compared(old, program(code("H.whole()void", 2, ""), ""))),
                 "\"index\"");
    assert_contains(reported(report_json, compared(old, program(code("H.whole()void", 1, ""), ""))),
                    "\"index\": 7");
}
END_TEST

/* The bless has all of `new`, except that the steady method "main" keeps its old count. */
static void assert_small_bless(const char *old, const char *new)
{
    CLEANUP(profile_deinit) struct profile result = {0};
    assert_ok(bless_profile(compared(old, replaced(new, "900000", "900001")), &result));
    struct profile *expected = jvm_profile(new);
    profile_sort(expected);
    profile_sort(&result);
    ck_assert_str_eq(rendered(render_baseline, &result), rendered(render_baseline, expected));
}

TEST(a_bless_rewrites_both_ends_of_a_move)
{
    assert_small_bless(before(ONE_TYPE), extracted(TWO_TYPES));
    assert_small_bless(extracted(ONE_TYPE), before(TWO_TYPES));
    const char *hot_part =
        replaced(extracted(TWO_TYPES), "9000, code_hash: 3", "90000, code_hash: 3");
    assert_found(before(TWO_TYPES), hot_part, "change method");
    assert_small_bless(before(TWO_TYPES), hot_part);
    /* One call leaves a method with a finding, and another arrives in it. */
    const char *other = replaced(call_at(4, TWO_TYPES), "I.g", "I.h");
    assert_small_bless(joined(before(ONE_TYPE), code("H.source()void", 4, other)),
                       program(code("H.whole()void", 2, other),
                               joined(code("H.part()void", 3, call_at(2, TWO_TYPES)),
                                      code("H.source()void", 5, ""))));
}
END_TEST
