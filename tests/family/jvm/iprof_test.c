#include "support/profiles.h"

#define AREA "app.Main.area(int,int[][])int"

static const char *app(void)
{
    return file_contents("tests/fixtures/app.iprof").start;
}

TEST(contexts_are_added_up)
{
    const struct profile *profile = loaded(app());
    const char *text = rendered(render_baseline, profile);
    ck_assert_uint_eq(method_named(profile, AREA)->invocations, 6000000040);
    assert_contains(text, "#2: 0.204 (taken 1030 of 5040)\n");
    assert_contains(text, "#20: 10 (Arms: to 44 7 | to 50 3)\n");
    assert_contains(text, "#9: 4010 (Bimorphic: app.Circle 3010 | app.Square 1000)\n");
    assert_contains(text, "#-4: 3 (Arms: to 9 2 | to 30 1)\n");
    assert_contains(text, "Profile data for app.Main.main(java.lang.String[])void");
    ck_assert_int_eq(profiling_info_get_null_seen(method_named(profile, AREA), 9), TRI_UNKNOWN);
}
END_TEST

TEST(nothing_is_lost_through_prof)
{
    const char *stored = rendered(render_yaml, loaded(app())),
               *written = rendered(render_iprof, loaded(stored));
    ck_assert_str_eq(rendered(render_yaml, loaded(written)), stored);
    static const char *const parts[] = {
        "{\"version\":\"1.1.0\"",
        "\"name\":\"[Ljava.lang.String;\"",
        "\"name\":\"[[I\"",
        "\"name\":\"unused\"",
        "{\"ctx\":\"1:0<2:14\",\"records\":[6000000000]}",
        "\"records\":[44,0,7,50,1,3,-5,1,0]",
        "\"samplingProfiles\":[\n{\"ctx\":\"1:9<2:14\",\"records\":[17]}]",
        "\"monitorProfiles\":[{\"ctx\":\"0:0\",\"records\":[2,4]}]"};
    for (size_t i = 0; i < LENGTH_OF(parts); i++)
        assert_contains(written, parts[i]);
}
END_TEST

TEST(old_key_names_mean_the_same)
{
    const struct profile *profile =
        loaded("{\"monitorsProfile\":{\"records\":[1,5]},\"hotnessPoints\":[{\"methodBciList\":\"4:"
               "0,4:7\",\"records\":[3]}],"
               "\"methods\":[{\"id\":4,\"methodName\":\"f\",\"signature\":[1,1]}],\"types\":[{"
               "\"id\":1,\"typeName\":\"T\"}],\"version\":\"0.2.0\"}");
    ck_assert_uint_eq(method_named(profile, "T.f()T")->invocations, 3);
    ck_assert_uint_eq(profile->header.monitors.items[0].count, 5);
    assert_contains(rendered(render_iprof, profile), "{\"version\":\"1.0.0\"");
}
END_TEST

TEST(an_unknown_section_is_skipped_with_a_warning)
{
    const struct profile *profile = loaded(replaced(app(), "samplingProfiles", "futureProfiles"));
    ck_assert_uint_eq(profile->methods.length, 2);
    assert_contains(test_warnings_text(), "'futureProfiles' is unknown");
}
END_TEST

TEST(a_file_without_names_is_dumped_by_id_and_not_compared)
{
    struct diff diff;
    const struct profile *profile = loaded(
        "{\"version\":\"1.0.0\",\"types\":[{\"id\":-1,\"name\":\"\"}],\"methods\":[{\"id\":-1,"
        "\"name\":\"\",\"signature\":[]}],\"callCountProfiles\":[{\"ctx\":\"61:0\",\"records\":[3]}"
        "]}");
    ck_assert_uint_eq(method_named(profile, "#61")->invocations, 3);
    assert_error(diff_profiles(profile, profile,
                               &(struct diff_options){.old_name = "a", .new_name = "b"}, &diff),
                 "no names");
}
END_TEST

TEST(faults_are_refused)
{
    static const char *const faults[][3] = {
        {"1.1.0", "2.0.0", "version 2.0.0 is not supported"},
        {"\"5:0\"", "\"6:0\"", "no method has the id 6"},
        {"[20,10]", "[19,10]", "no type has the id 19"},
        {"[20,10]", "[20]", "wrong number of items"},
        {"[40]", "[-40]", "negative"},
        {"[40]", "[9223372036854775808]", "64 bits"},
        {"\"id\":21", "\"id\":20", "duplicate"},
        {"\"5:0\"", "\"5\"", "not a context"},
        {"[12,7]", "[12]", "a class and a return type"},
        {"\"version\"", "\"types\":[],\"version\"", "duplicate"},
        {"[17]}]}", "[17", "(in 'samplingProfiles')"},
    };
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        assert_error(load_error(replaced(app(), faults[i][0], faults[i][1])), faults[i][2]);
    const char *one_line = formatted("{%2000s%s", "", replaced(app(), "\n", "") + 1);
    assert_error(load_bytes_error(one_line, 2400), "input: byte 2400");
}
END_TEST

TEST(what_the_format_cannot_hold_is_not_written)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_error(render_iprof(&out, jvm_profile("- {name: 'a.B.f()void', invocations: 1}")),
                 "needs calling contexts");
    assert_error(render_iprof(&out, loaded(replaced(app(), "[40]", "[9223372036854775807]"))),
                 "2^63-1");
}
END_TEST

TEST(a_diff_says_how_stale_the_old_profile_is)
{
    const char *fresh = replaced(app(), "{\"ctx\":\"5:0\",",
                                 "{\"ctx\":\"11:0\",\"records\":[2000000000]},{\"ctx\":\"5:0\",");
    const struct diff *diff = diffed(loaded(app()), loaded(fresh), NULL);
    ck_assert_str_eq(diff->findings.remarks.items[0],
                     "The old profile covers 75% of the new run's work.");
}
END_TEST
