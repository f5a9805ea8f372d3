/* points.v8log is a real log, cut down to one script; points.coverage is of the same run,
 * and points.tree is what tree.cjs makes of that script. */
#include "support/profiles.h"

#include "family/v8/profile/profile.h"
#include "family/v8/script/coverage.h"
#include "family/v8/script/parser.h"
#include "family/v8/shape.h"

#define TREE file_contents("tests/family/v8/points.tree").start
#define LOG file_contents("tests/fixtures/points.v8log").start

static const char *recorded(const char *log_text)
{
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    const struct input input = {"log", .text = slice_of(log_text)},
                       coverage = {"coverage",
                                   .text = file_contents("tests/family/v8/points.coverage")};
    assert_ok(v8_log_read(&input, &log));
    FOR_EACH (script, log.scripts)
        (*script)->tree = TREE;
    assert_ok(coverage_add(&coverage, &log));
    assert_ok(v8_make_profile(&log, true, test_warnings(), &profile));
    return rendered(render_yaml, &profile);
}

static const struct site *site_named(const struct profiling_info *info, const char *op)
{
    FOR_EACH (site, info->sites) {
        if (!strcmp(site->op, op))
            return site;
    }
    fail_test(op);
}

TEST(a_log_alone_has_states_shapes_and_reasons)
{
    const struct profiling_info *norm = method_named(loaded(LOG), "points.js:norm");
    const struct site *load = site_named(norm, "load x");
    ck_assert(load->value == CACHE_POLYMORPHIC && load->line == 2 &&
              !(load->known & SITE_HAS_COUNT));
    ck_assert(rows_find(load->rows, "Point{x,y}") && rows_find(load->rows, "Object{y,x}") &&
              rows_find(load->rows, "Object(dictionary)"));
    ck_assert_str_eq(norm->deoptimizations.items[0].name, "wrong map");
}
END_TEST

TEST(coverage_adds_counts_and_a_source_map_moves_the_lines)
{
    const struct profile *profile = loaded(recorded(LOG));
    const struct profiling_info *sum = method_named(profile, "points.ts:sum");
    ck_assert(sum->invocations == 9001 && sum->backedges == 27002 && sum->line == 5);
    const struct site *load = site_named(method_named(profile, "points.ts:norm"), "load y");
    ck_assert(load->count == 27002 && load->line == 4);
    ck_assert_uint_eq(method_named(profile, "points.ts:<map>")->invocations, 3);
    ck_assert_str_eq(test_warnings_text(), "");
}
END_TEST

TEST(one_source_is_parsed_once_and_gives_the_stored_tree)
{
    CLEANUP(parser_deinit) struct parser parser = {0};
    const char *trees[2];
    for (size_t i = 0; i < LENGTH_OF(trees); i++) {
        CLEANUP(v8_log_deinit) struct v8_log log = {0};
        assert_ok(v8_log_read(&(struct input){"log", .text = slice_of(LOG)}, &log));
        assert_ok(parser_add_trees(&parser, &log));
        trees[i] = log.scripts.items[0]->tree;
    }
    ck_assert_ptr_eq(trees[0], trees[1]);
    ck_assert_str_eq(formatted("%s\n", trees[0]), TREE);
}
END_TEST

static struct error *parse_with(struct parser *parser, const char *node, struct script *script)
{
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    struct script mark = {.url = formatted(RECORDER_SCRIPT "-program-%s", node)};
    ck_assert(VECTOR_PUSH(&log.scripts, &mark) && VECTOR_PUSH(&log.scripts, script));
    return parser_add_trees(parser, &log);
}

TEST(a_script_that_ends_the_parser_is_unparsed_and_the_next_gets_one_out_of_reach_of_ctrl_c)
{
    CLEANUP(parser_deinit) struct parser parser = {0};
    struct script huge = {"a.js", .logged_source = slice_of("huge")},
                  small = {"b.js", .logged_source = slice_of("small")};
    assert_ok(parse_with(&parser, "tests/family/v8/frail-node", &huge));
    ck_assert_str_eq(huge.tree, "");
    assert_ok(parse_with(&parser, "tests/family/v8/frail-node", &small));
    ck_assert_str_eq(small.tree, "1");
}
END_TEST

TEST(a_node_that_parses_nothing_is_an_error)
{
    CLEANUP(parser_deinit) struct parser parser = {0};
    struct script script = {"a.js", .logged_source = slice_of("1")};
    assert_error(parse_with(&parser, "/bin/false", &script),
                 "/bin/false could not be run to parse a.js");
}
END_TEST

TEST(an_import_with_assert_is_parsed_and_a_call_of_assert_stays_one)
{
    CLEANUP(parser_deinit) struct parser parser = {0};
    struct script script = {
        "a.mjs", .logged_source =
                     slice_of("import a from 'a' assert {type: 'json'}; import 'b'\\nassert(a)")};
    assert_ok(parse_with(&parser, "", &script));
    ck_assert(script_is_parsed(&script));
}
END_TEST

static const char *const misfits[] = {"1",
                                      "1 0 0 2 1 0",
                                      "1 0 0 3 1 0 0",
                                      "1 0 0 0 1 0 0",
                                      "1 0 0 2 1 0 1",
                                      "1 1 0 2 1 0 0 1 0 1 0 1",
                                      "1 1 0 2 1 0 0 6 0 1 0 0"};

TEST_LOOP(a_tree_must_fit_its_source, LENGTH_OF(misfits))
{
    struct source source;
    assert_ok(
        source_read(test_arena(), slice_of("ab"), slice_of("1 1 0 2 1 0 0 1 0 1 0 0"), &source));
    assert_error(source_read(test_arena(), slice_of("ab"), slice_of(misfits[_i]), &source),
                 "does not fit");
}
END_TEST

static const char *const base64_damage[][2] = {{"base64\\x2C", "base64\\x2C!"},
                                               {"base64\\x2C", "base64\\x2C\\xe9"},
                                               {"In0=", "In0"},
                                               {"In0=", "In0=="},
                                               {"In0=", "In1="},
                                               {"In0=", "In0=AAAA"},
                                               {"In0=", "A==="}};

TEST_LOOP(a_damaged_source_map_is_a_warning, LENGTH_OF(base64_damage))
{
    const char *log = replaced(LOG, base64_damage[_i][0], base64_damage[_i][1]);
    method_named(loaded(recorded(log)), "points.js:sum");
    assert_contains(test_warnings_text(), "not base64; so the lines of points.js are those of");
}
END_TEST

TEST(a_miss_of_a_cache_that_is_megamorphic_already_is_no_evidence)
{
    const char *miss = "LoadIC,0x2d3ee22eb346,9,4,26,%s,N,0x094fdf285181,source,,\n";
    ck_assert_str_eq(recorded(formatted("%s%s", LOG, replaced(miss, "%s", "N"))), recorded(LOG));
    assert_contains(recorded(formatted("%s%s", LOG, replaced(miss, "%s", "1"))), "megamorphic");
}
END_TEST

TEST(no_address_reaches_the_profile)
{
    ck_assert_str_eq(recorded(replaced(LOG, "2d3ee22e", "1111aaaa")), recorded(LOG));
}
END_TEST

static const char *const damage[][3] = {
    {"611924,8,26,0,1,", "611924,8,26,0,?,", "input:12:"},
    {"611924,8,26,0,1,0x094fdf2852a1,map,,", "611924,8", "input:12:"},
    {"LoadIC,0x2d3ee22df7af", "LoadIC,far", "input:12:"},
    {"0x2d3ee22df2ee,7,", "0x2d3ee22df2ee,seven,", "input:6:"},
    {"P,P,0x094fdf288491,y,,\n", "P,P,0x094fdf288491,y,,", "input:44:"},
};

TEST_LOOP(damage_has_its_place, LENGTH_OF(damage))
{
    assert_error(load_error(replaced(LOG, damage[_i][0], damage[_i][1])), damage[_i][2]);
}
END_TEST

static const char *const differences[][3] = {
    {"A{x,y}", "A{y,x}", "has the same properties in another order (y before x)"},
    {"A{x,y}", "A{x,z}", "adds z and lacks y"},
    {"A{x}", "A{x,a,b,c,d,e}", "adds a, b, c and 2 more"},
    {"A{x}", "B{x}", "is of another kind than A"},
    {"Array[packed smi]", "Array[holey smi]", "holds another kind of elements"},
    {"A{x}", "A{x}#2", "has the same properties, but another prototype or way of being made"},
};

TEST_LOOP(a_shape_is_told_from_its_nearest, LENGTH_OF(differences))
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct row rows[] = {
        {.name = "Far{p,q,r,s,t,u,v}"}, {.name = differences[_i][0]}, {.name = differences[_i][1]}};
    put_shape_difference(&out, differences[_i][1], (row_list){rows, LENGTH_OF(rows)});
    ck_assert_str_eq(buffer_string(&out), differences[_i][2]);
}
END_TEST
