#include "support/profiles.h"

static const char chakra[] =
    "Profile data for add - first\nElem info:\n    #0: 537 (LikelyNativeIntArray)\n"
    "Param info:\n    #0: 17 (LikelyTaggedInt)\n    #1: 145 (LikelyFloat)\n"
    "Implicit call flags:\n    #2: 7 (None | ToPrimitive | Accessor)\n"
    "Loop implicit call flags:\n    #0: 1 (None)\n\n\n"
    "Profile data for idle\nNo profile data found.\n\n\n"
    "Profile data for add - first\nImplicit call flags:\n    #0: 1 (None)\n\n\n";

static const char *chakra_text(void)
{
    return replaced(chakra, "537 (LikelyNativeIntArray)", "137 (LikelyObject)");
}

TEST(chakra_text_prints_back_in_its_own_order)
{
    const struct profile *profile = loaded(rendered(render_yaml, loaded(chakra_text())));
    ck_assert_str_eq(rendered(render_baseline, profile), chakra_text());
    ck_assert_uint_eq(profile->methods.items[2].occurrence, 1);
    ck_assert_str_eq(test_warnings_text(), "");
}
END_TEST

TEST(stray_lines_and_a_path_above_are_skipped)
{
    const char *noisy =
        formatted("some/path.baseline\n\n%s",
                  replaced(chakra_text(), "    #0: 1 (", "HasNoInfo: 0\n\nNone: 1\n\n    #0: 1 ("));
    ck_assert_str_eq(rendered(render_baseline, loaded_bytes(noisy, strlen(noisy) - 3)),
                     chakra_text());
}
END_TEST

TEST(the_number_wins_over_a_wrong_name)
{
    const struct profile *profile =
        loaded(replaced(chakra_text(), "145 (LikelyFloat)", "145 (LikelyString)"));
    ck_assert_str_eq(rendered(render_baseline, profile), chakra_text());
    assert_contains(test_warnings_text(), "input:6:14: 145 is 'LikelyFloat'");
}
END_TEST

TEST(faults_name_their_line)
{
    static const char *const faults[][3] = {
        {"Param info:", "Parma info:", "input:4:1:"},
        {"    #1: 145", "<<<<<<< HEAD\n    #1: 145", "input:6:1: an unresolved merge conflict"},
        {"#1: 145", "#0: 145", "duplicate"},
        {"#1: 145", "#1: 70000", "input:6:"},
        {"Elem info:\n", "", "a section's heading"},
        {"No profile data found.\n", "", "the rest of the block"},
    };
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        assert_error(load_error(replaced(chakra_text(), faults[i][0], faults[i][1])), faults[i][2]);
}
END_TEST

TEST(a_first_title_that_is_not_plain_text_is_no_line_above_the_data)
{
    assert_error(load_error(formatted("\033[1m%s", chakra_text())),
                 "a title above this line; the file has terminal colour codes");
    assert_error(load_error(formatted("Profile\xc2\xa0%s", chakra_text() + strlen("Profile "))),
                 "no-break spaces");
    assert_error(load_error(replaced(chakra_text(), "\n", "\r")), "carriage returns");
}
END_TEST

TEST(faults_in_jvm_lines_are_refused)
{
    static const char *const faults[][3] = {
        {"0.250", "0.750", "not what the counts give"},
        {"app.Circle 2000 |", "app.Circle 9000 |", "more than the site's count"},
        {"failed: 7", "flailed: 7", "a site's detail"},
        {"mature=true", "mature=maybe", "expected a value"},
        {"3 runs,", "3 walks,", "FAMILY, N runs"},
        {"Call info:", "Param info:", "this family's sections"},
        {"-1 500", "-1 many", "a count"},
        {"0.200000..0.300000", "0.400000..0.300000", "backwards"},
    };
    const char *text = file_contents("tests/frozen/jvm-1.baseline").start;
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        assert_error(load_error(replaced(text, faults[i][0], faults[i][1])), faults[i][2]);
    assert_error(load_error(formatted("%s%s", text, text)), "a second baseline");
    assert_error(load_error(formatted("%.*s%s", (int)(strstr(text, "End of") - text), text, text)),
                 "repeats an earlier one");
}
END_TEST

TEST(a_cut_jvm_baseline_never_passes)
{
    struct slice text = file_contents("tests/frozen/jvm-1.baseline");
    for (size_t length = 0; length < slice_length(text) - 1; length++)
        assert_error(load_bytes_error(text.start, length), "input");
}
END_TEST

TEST(a_cut_chakra_baseline_never_lets_a_changed_run_pass)
{
    const char *text = chakra_text();
    const struct profile *changed =
        loaded(replaced(text, "flags:\n    #0: 1 (None)", "flags:\n    #0: 3 (ToPrimitive)"));
    for (size_t length = 0; length < strlen(text); length++) {
        struct error *refusal = load_bytes_error(text, length);
        const struct profile *cut = refusal ? NULL : loaded_bytes(text, length);
        ck_assert(!cut || diff_failed(diffed(cut, changed, NULL)));
        error_destroy(refusal);
    }
}
END_TEST
