#include "support/profiles.h"

#include "family/jvm/jvmci/words.h"

static const char bare[] =
    "canBeStaticallyBound: false\nexecutionCount@0: 0\nbranchProbability@0: 0.000000\n"
    "executionCount@3: 3\nbranchProbability@3: 0.500000\n"
    "executionCount@6: 2147483647\nswitchProbabilities@6: 0.250000 0.000001 0.749999\n"
    "executionCount@30: 900\nexceptionSeen@30: TRUE\nnullSeen@30: FALSE\n"
    "types@30: 0.666667 (HotSpotType<La/B$C;, resolved>)\n 0.333333 (HotSpotType<[[I, resolved>)\n"
    " 0.000000 <other types>\nmethods@30: 1.000000 (HotSpotMethod<B$C.f(int, String)>)\n <no other "
    "methods>\n"
    "nullSeen@35: TRUE\ntypes@35: 0.400000 (HotSpotType<La/D;, resolved>)\n"
    " 0.400000 (HotSpotType<La/D;, resolved>)\n 0.200000 <other types>\n"
    "deoptimization history\n UnreachedCode: 2\n ArithmeticException: 4\n Novel: 1\n";

TEST(a_bare_block_prints_back_through_every_stored_form)
{
    ck_assert_str_eq(rendered(render_jvmci, loaded(rendered(render_yaml, loaded(bare)))), bare);
    ck_assert_str_eq(rendered(render_jvmci, loaded(rendered(render_baseline, loaded(bare)))), bare);
    ck_assert(loaded(bare)->methods.items[0].probabilities_only);
}
END_TEST

TEST(items_may_be_separated_by_semicolons)
{
    ck_assert_str_eq(rendered(render_jvmci, loaded(replaced(bare, "\n", "; "))), bare);
    const char *header = "=== a.B::f([La/C;)La/D; codeSize=40 mature=true\n";
    const struct profile *profile = loaded(replaced(formatted("%s%s", header, bare), "\n", "; "));
    ck_assert_str_eq(profile->methods.items[0].name, "a.B.f(a.C[])a.D");
    ck_assert_str_eq(rendered(render_jvmci, profile), formatted("%s%s", header, bare));
}
END_TEST

TEST(a_real_jvms_text_prints_back)
{
    const struct profile *profile = loaded(file_contents("tests/fixtures/tokens.jvmci").start);
    const char *text = rendered(render_jvmci, profile);
    ck_assert(!strcmp(rendered(render_jvmci, loaded(text)), text));
    ck_assert_uint_eq(site_morphism(site_at(profile, "Tokens.score(char,int)int", 16)), 3);
    ck_assert_int_eq(method_named(profile, "Tokens.bonus(int)int")->exception_seen, TRI_FALSE);
}
END_TEST

TEST(java_rounds_the_shortest_decimal_half_up)
{
    ck_assert_uint_eq(java_millionths(1.0 / 128), 7813); /* C's "%.6f" gives 0.007812 */
    ck_assert_uint_eq(java_millionths(0.0000005), 1);
    ck_assert_uint_eq(java_millionths(0.1234565), 123457);
    ck_assert_uint_eq(java_millionths(0.12345649), 123456);
    ck_assert_uint_eq(java_millionths(0.29), 290000);
    ck_assert_uint_eq(java_millionths(1), 1000000);
}
END_TEST

TEST(an_immature_profile_gives_only_flags)
{
    const char *method = "- {name: 'a.B.f()void', mature: false, sites: [{kind: type, index: 1, "
                         "count: 5, null_seen: true,"
                         " types: [{name: T, count: 5}], callees: [{name: "
                         "'a.T.g(java.lang.String,int)void', count: 5}]}]}";
    ck_assert_str_eq(rendered(render_jvmci, jvm_profile(method)),
                     "=== a.B::f()V codeSize=2 mature=false\nnullSeen@1: TRUE\n");
    assert_contains(rendered(render_jvmci, jvm_profile(replaced(method, "false", "true"))),
                    "(HotSpotMethod<T.g(String, int)>)");
}
END_TEST

TEST(faults_are_refused)
{
    assert_error(load_error(replaced(bare, " 0.200000 <other types>\n", "")),
                 "the end of the list");
    assert_error(load_error(replaced(bare, "0.500000", "1.500000")), "input:5:");
    assert_error(load_error(replaced(bare, "@6", "@2")), "rising bcis");
    assert_error(load_error(replaced(bare, "Novel: 1", "Novel")), "REASON: N");
    assert_error(load_error("types@1: 1.0 (X)\n"), "cut off");
    assert_error(load_error("=== A::f()V codeSize=1 mature=tr"), "true or false");
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_error(render_jvmci(&out, random_profile(FAMILY_CHAKRA, 1, 1)),
                 "cannot hold a chakra profile");
}
END_TEST
