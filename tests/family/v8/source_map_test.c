#include "support/profiles.h"

#include "base/limits.h"
#include "family/v8/script/source_map.h"

#include <limits.h>
#include <unistd.h>

static struct error *read_from(const char *url, struct source_map *map)
{
    const char *folder = scratch_path("."); /* so that relative paths can be opened */
    ck_assert_int_eq(chdir(folder), 0);
    return source_map_read(test_arena(),
                           getcwd(arena_allocate(test_arena(), PATH_MAX, 1), PATH_MAX), "a.js",
                           slice_of(url), map);
}

static const char *original(const char *url, int32_t line, int32_t column)
{
    struct source_map map = {0};
    assert_ok(read_from(url, &map));
    const struct mapped_place *place = source_map_find(&map, (struct position){line, column});
    return place ? formatted("%s:%u%s%s%s", place->file->path, place->line, place->name ? " " : "",
                             place->name ? place->name : "",
                             place->file->is_ignored ? " (ignored)" : "")
                 : "none";
}

/* With ' for ". */
static const char *inline_map(const char *json)
{
    return formatted("data:application/json,%s", replaced(json, "'", "%22"));
}

static const char *const sources[][2] = {
    {"'webpack://@scope/name/./src/a.ts'", "src/a.ts:1"},
    {"'webpack://name/./src/a.ts?5d1c'", "src/a.ts:1"},
    {"'webpack:///./src/a.ts'", "src/a.ts:1"},
    {"'src/jos%25C3%25A9%2520a.ts'", "src/josé a.ts:1"},
    {"'\\u0000helpers.js'", "\\u0000helpers.js:1"},
    {"null", "none"},
};

TEST_LOOP(a_source_is_a_url, LENGTH_OF(sources))
{
    const char *map =
        formatted("{'sourceRoot':null,'sources':[%s],'mappings':'AAAA'}", sources[_i][0]);
    ck_assert_str_eq(original(inline_map(map), 1, 1), sources[_i][1]);
}
END_TEST

TEST(an_address_is_a_url_unless_a_file_has_that_very_name)
{
    scratch_file("é a.map", "{\"sources\":[\"c#.ts\"],\"mappings\":\"AACA\"}");
    scratch_file("c#.ts", "");
    ck_assert_str_eq(original("%C3%A9%20a.map?v=1", 1, 1), "c#.ts:2");
    ck_assert_str_eq(original("é a.map", 1, 1), "c#.ts:2");
}
END_TEST

TEST(a_section_has_its_own_lists_and_moves_only_its_first_line_sideways)
{
    const char *map = inline_map(
        "{'sections':[{'offset':{'line':0,'column':0},"
        "'map':{'sources':['a.ts'],'names':['first'],'mappings':'AAAAA'}},"
        "{'map':{'mappings':'AAEAA;AACA,ECAA','ignoreList':[1],'sources':['b.ts','c.ts'],"
        "'names':['second']},'offset':{'line':0,'column':10}}]}");
    ck_assert_str_eq(original(map, 1, 10), "a.ts:1 first");
    ck_assert_str_eq(original(map, 1, 11), "b.ts:3 second");
    ck_assert_str_eq(original(map, 2, 2), "b.ts:4");
    ck_assert_str_eq(original(map, 2, 3), "c.ts:4 (ignored)");
}
END_TEST

TEST(sources_and_mappings_may_be_longer_than_a_line_of_other_input)
{
    enum { LONG = LIMIT_LINE_BYTES + (100 << 10) };
    char *lines = arena_allocate(test_arena(), LONG + 1, 1);
    memset(lines, ';', LONG);
    scratch_file(
        "a.map",
        formatted("{\"sourcesContent\":[\"%s\"],\"sources\":[\"a.ts\"],\"mappings\":\"%sAACA\"}",
                  lines, lines));
    ck_assert_str_eq(original("a.map", LONG + 1, 1), "a.ts:2");
}
END_TEST

static const char *const damage[][2] = {
    {"{'sources':['a'],'mappings':';ACAA'}", "the mappings of line 2 are damaged"},
    {"{'sections':[{'map':{'sources':[],'mappings':''}}]}", "'offset' is missing"},
    {"{'sections':[{'map':{'sections':[]}}]}", "a section cannot have sections"},
    {"{'sections':[{'offset':{'line':2147483647,'column':0},'map':{'sources':[],'mappings':'A'}}]}",
     "the offset is too large"},
};

TEST_LOOP(a_damaged_map_says_why, LENGTH_OF(damage))
{
    assert_error(read_from(inline_map(damage[_i][0]), &(struct source_map){0}), damage[_i][1]);
}
END_TEST

/* As the log spells them. Each starts with its only token, whose length comes next. */
static const char *const comments[][3] = {
    {"f //# sourceMappingURL=a.map", "1", "a.map"},
    {"f/*# sourceMappingURL=a.map */\\n", "1", "a.map"},
    {"f\\n//# sourceMappingURL=a.map\\n//@ sourceMappingURL=b.map\\n", "1", "b.map"},
    {"\\xe9\\n//# sourceMappingURL=\\xe9 \\ud83d\\ude00\\x2C.map\\n", "1", "é 😀,.map"},
    {"`\\n//# sourceMappingURL=a\\n`", "26", ""},
    {"f // see //# sourceMappingURL=a.map", "1", ""},
};

TEST_LOOP(the_address_is_in_the_last_comment_and_never_in_a_text, LENGTH_OF(comments))
{
    CLEANUP(buffer_deinit) struct buffer url = {0};
    struct slice logged = slice_of(comments[_i][0]);
    struct source source;
    assert_ok(source_read(test_arena(), logged,
                          slice_of(formatted("1 0 0 %s 0 0 0", comments[_i][1])), &source));
    put_source_map_url(&url, &source, logged);
    ck_assert_str_eq(buffer_string(&url), comments[_i][2]);
}
END_TEST
