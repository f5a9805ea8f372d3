#include "support/profiles.h"

#include "source/locate.h"

TEST(a_site_of_one_profile_is_found_in_its_source)
{
    const struct profile *profile =
        jvm_profile("- {name: 'Tolls.toll(Tolls$Trip)int', sites: [{kind: type, index: 8, op: "
                    "invokeinterface Tolls$Tariff.cents}]}");
    const char *classes = "build/examples", *sources = "examples";
    const struct profiling_info *info = profile->methods.items;
    CLEANUP(locator_deinit) struct locator locator = {0};
    struct source_place place;
    assert_ok(
        locator_init(&locator, profile,
                     &(struct search_paths){.classes = {&classes, 1}, .sources = {&sources, 1}},
                     test_arena(), test_warnings()));
    assert_ok(locator_find(&locator, info, 8, &place));
    ck_assert_str_eq(test_warnings_text(), "");
    ck_assert_str_eq(place.path, "examples/Tolls.java");
    assert_contains(place.excerpt.items[place.line - place.excerpt_line], "trip.tariff.cents");
}
END_TEST
