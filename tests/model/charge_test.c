/* The cost of methods that are left out goes to the calls that lead to them. */
#include "support/costs.h"

#include "merge/merge.h"
#include "model/selection.h"
#include "packed/writer.h"

#include <stdio.h>

static struct selection including(const char *glob)
{
    return (struct selection){.include = {arena_copy(test_arena(), &glob, 1, sizeof glob), 1}};
}

static struct profile *selected(struct profile *profile, const char *glob)
{
    const struct selection selection = including(glob);
    assert_ok(selection_apply(&selection, profile));
    return profile;
}

/* Selects "app.a" and "app.b", which come before these methods. */
static struct profile *charged(const char *library)
{
    return selected(costed(formatted("%s%s%s", working("app.a", 1, 10, ""),
                                     working("app.b", 1, 20, ""), library)),
                    "app.*");
}

#define assert_outside(profile, method, expected)                                                  \
    assert_section(profile, method, SECTION_OUTSIDE, expected)
#define assert_untraced(profile, expected)                                                         \
    ck_assert_str_eq(entries_of((profile)->header.sections, SECTION_UNTRACED), expected)

TEST(a_chain_longer_than_the_passes_is_charged_to_its_first_call)
{
    const char *chain = working("lib.0", 10, 7, called_by("app.a", 3, 10));
    for (int i = 1; i < 100; i++)
        chain = joined(chain, working(formatted("lib.%d", i), 10, 7,
                                      called_by(formatted("lib.%d", i - 1), 0, 10)));
    const struct profile *profile = charged(chain);
    assert_outside(profile, "app.a", "bytecodes@3 700");
    assert_outside(profile, "app.b", "");
    assert_section(profile, "app.a", SECTION_COST, "bytecodes 10");
    ck_assert_double_eq_tol(cost_of_profile(profile).parts[COST_WORK],
                            730 * weight_of(KEY_BYTECODES), 1e-9);
}
END_TEST

TEST(a_shared_helper_is_split_by_calls_and_keeps_its_parts)
{
    const struct profile *profile =
        charged(working("lib.x", 100, 1000,
                        formatted("%s%s%s{tag: cost, key: object, index: 9, name: T, count: 100}",
                                  called_by("app.a", 3, 10), called_by("app.a", 8, 30),
                                  called_by("app.b", 5, 60))));
    assert_outside(profile, "app.a", "bytecodes@3 100, object@3 10, bytecodes@8 300, object@8 30");
    assert_outside(profile, "app.b", "bytecodes@5 600, object@5 60");
}
END_TEST

static const char *passing(const char *name, unsigned elements)
{
    return working(
        name, 1, 10,
        formatted("{tag: passed, key: elements, name: lib.x, index: 3, count: %u}", elements));
}

TEST(calls_that_pass_arrays_of_known_length_divide_their_share_by_it)
{
    const struct profile *profile = selected(
        costed(formatted(
            "%s%s%s%s", passing("app.a", 100), passing("app.b", 300), working("app.c", 1, 10, ""),
            working("lib.x", 300, 3000,
                    formatted("%s%s%s", called_by("app.a", 3, 100), called_by("app.b", 3, 100),
                              called_by("app.c", 3, 100))))),
        "app.*");
    assert_outside(profile, "app.a", "bytecodes@3 500");
    assert_outside(profile, "app.b", "bytecodes@3 1500");
    assert_outside(profile, "app.c", "bytecodes@3 1000");
}
END_TEST

TEST(a_left_out_callee_that_is_too_big_keeps_its_name_and_size)
{
    const struct profile *profile = charged(
        joined(working("lib.x", 10, 7,
                       formatted("%s%s", called_by("app.a", 3, 10),
                                 "{tag: cost, key: too_big, index: 1, name: lib.y, count: 5000}, "
                                 "{tag: cost, key: too_big, index: 2, name: lib.z, count: 200}")),
               "- {name: lib.y, invocations: 5000, code_size: 400}\n"));
    assert_outside(profile, "app.a",
                   "bytecodes@3 7, too_big@3 200, too_big@3 lib.y, 400 bytes 5000");
}
END_TEST

TEST(a_callback_knows_the_calls_that_lead_to_it)
{
    const struct profile *profile = charged(
        joined(working("app.c", 4000, 7, called_by("lib.x", 9, 4000)),
               working("lib.x", 40, 7,
                       formatted("%s%s", called_by("app.a", 3, 10), called_by("app.b", 5, 30)))));
    assert_section(profile, "app.c", SECTION_REACHED, "calls@3 app.a 1000, calls@5 app.b 3000");
}
END_TEST

TEST(recursion_is_charged_to_the_calls_from_outside_it)
{
    const struct profile *profile =
        charged(working("lib.x", 1000, 8000,
                        formatted("%s%s%s", called_by("app.a", 3, 1), called_by("app.b", 5, 3),
                                  called_by("lib.x", 7, 996))));
    assert_outside(profile, "app.a", "bytecodes@3 2000");
    assert_outside(profile, "app.b", "bytecodes@5 6000");
}
END_TEST

TEST(deep_mutual_recursion_loses_nothing)
{
    const struct profile *profile = charged(
        joined(working("lib.x", 100001, 5000,
                       formatted("%s%s", called_by("app.a", 3, 1), called_by("lib.y", 0, 100000))),
               working("lib.y", 100000, 3000, called_by("lib.x", 0, 100000))));
    assert_outside(profile, "app.a", "bytecodes@3 8000");
    assert_untraced(profile, "");
}
END_TEST

TEST(calls_from_nowhere_known_are_untraced)
{
    const struct profile *profile = charged(working("lib.x", 100, 1000, called_by("app.a", 3, 25)));
    assert_outside(profile, "app.a", "bytecodes@3 250");
    assert_untraced(profile, "bytecodes 750");
    assert_outside(charged(working("lib.x", 100, 1000, called_by("app.a", 3, 90))), "app.a",
                   "bytecodes@3 1000");
}
END_TEST

TEST(a_large_untraced_cost_keeps_the_name_of_the_method_where_it_begins)
{
    assert_untraced(charged(joined(working("lib.x", 1, 0, ""),
                                   working("lib.y", 10, 9000000, called_by("lib.x", 0, 10)))),
                    "bytecodes lib.x 9000000");
}
END_TEST

TEST(a_cycle_that_nothing_calls_is_untraced)
{
    assert_untraced(charged(joined(working("lib.x", 10, 50, called_by("lib.y", 0, 10)),
                                   working("lib.y", 10, 30, called_by("lib.x", 0, 10)))),
                    "bytecodes 80");
}
END_TEST

static struct profile *layers(void)
{
    return costed(formatted("%s%s%s", working("app.a", 1, 10, ""),
                            working("app.b", 5, 20, called_by("app.a", 3, 5)),
                            working("lib.x", 5, 300, called_by("app.b", 4, 5))));
}

TEST(selecting_twice_charges_once)
{
    assert_outside(selected(selected(layers(), "app.*"), "app.*"), "app.b", "bytecodes@4 300");
    assert_outside(selected(selected(layers(), "app.*"), "app.a"), "app.a", "bytecodes@3 320");
}
END_TEST

TEST_LOOP(a_merge_charges_each_input_whatever_its_form, 2)
{
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    CLEANUP(profile_deinit) struct profile sum = {0};
    const char *path = scratch_path("input");
    assert_ok((_i ? render_profb : render_yaml)(&bytes, layers()));
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_test(path);
    size_t written = fwrite(bytes.data, 1, bytes.length, file);
    ck_assert(!fclose(file) && written == bytes.length);
    assert_ok(merge_files((struct merge_input[]){{path, 1}, {path, 2}}, 2,
                          &(struct merge_options){.threads = 1, .selection = including("app.*")},
                          &sum));
    ck_assert_uint_eq(sum.methods.length, 2);
    assert_outside(&sum, "app.b", "bytecodes@4 900");
    ck_assert_double_eq_tol(cost_of_profile(&sum).parts[COST_WORK], 330 * weight_of(KEY_BYTECODES),
                            1e-9);
}
END_TEST
