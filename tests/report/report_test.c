#include "support/diffs.h"

#include "report/report.h"

#define HOSTILE "</script>|`x`\\n::error::boo\\e[31m%0A"

static const char *shop(const char *name, const char *types)
{
    return formatted("- {name: \"%s.pay()int\", invocations: 9000, sites: [{kind: type, index: 8, "
                     "op: \"invokeinterface %s.fee\", "
                     "count: 9000, types: [%s]}]}\n",
                     name, name, replaced(types, "@", name));
}

static struct diff *sample(const char *name)
{
    return diffed(
        jvm_profile(shop(name, "{name: \"@1\", count: 9000}")),
        jvm_profile(shop(name, "{name: \"@1\", count: 3000}, {name: \"@2\", count: 6000}")), NULL);
}

static void add_source(struct diff *diff, const char *path, const char *line)
{
    const char **excerpt = arena_copy(test_arena(), &line, 1, sizeof line);
    diff->findings.changes.items[0].source = (struct source_place){path, 71, 71, {excerpt, 1}};
}

TEST(text_puts_old_and_new_side_by_side_under_the_source_line)
{
    struct diff *diff = sample("Shop");
    add_source(diff, "src/Shop.java", "    return card.fee();");
    ck_assert_str_eq(
        reported(report_text, diff),
        "src/Shop.java:71: regression: call went bimorphic [morphism]\n"
        "  in Shop.pay()int #8, invokeinterface Shop.fee\n"
        "     71 | return card.fee();\n"
        "          old          new\n"
        "         100%        33.3%  Shop1\n"
        "           0%        66.7%  Shop2\n"
        "        9,000        9,000  samples a run\n"
        "  The JIT must now test for two types, and may inline two bodies, which uses up "
        "its inlining budget.\n\n"
        "1 regression, 0 changes, 0 improvements in 1 method compared: FAIL\n");
}
END_TEST

TEST(names_stay_text_in_every_format)
{
    static diff_renderer *const formats[] = {report_text,   report_json, report_markdown,
                                             report_github, report_html, report_unified,
                                             report_policy};
    struct diff *diff = sample(HOSTILE);
    add_source(diff, "::error::a,b\n.java", "</script>\033[2J");
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        const char *text = formatted("\n%s", reported(formats[i], diff));
        assert_contains(text, "boo");
        assert_lacks(text, "\033");
        assert_lacks(text, "\n::error::");
    }
    const char *markdown = reported(report_markdown, diff), *github = reported(report_github, diff);
    assert_lacks(markdown, "</script>");
    assert_lacks(markdown, "`x`");
    assert_contains(markdown, "&#62;&#124;&#96;x");
    assert_contains(github,
                    "::error file=%3A%3Aerror%3A%3Aa%2Cb%0A.java,line=71,title=regression%3A call "
                    "went bimorphic::");
    assert_contains(github, "%0A::error::boo\\u001b[31m%250A");
    const char *pages[] = {reported(report_html, diff),
                           rendered(render_profile_html, diff->new_profile)};
    for (size_t i = 0; i < LENGTH_OF(pages); i++)
        ck_assert_str_eq(strstr(pages[i], "</script>"), "</script>\n</html>\n");
}
END_TEST

TEST(the_printed_policy_accepts_the_finding)
{
    const struct diff *diff = sample(HOSTILE "[a]*");
    ck_assert(diff_failed(diff));
    ck_assert(
        !diff_failed(diffed(diff->old_profile, diff->new_profile, reported(report_policy, diff))));
}
END_TEST

TEST(markdown_stays_within_githubs_limit)
{
    CLEANUP(buffer_deinit) struct buffer old = {0};
    for (int i = 0; i < 600; i++)
        put_string(&old, shop(formatted("Shop%d_", i), "{name: \"@A\", count: 9000}"));
    const char *before = buffer_string(&old);
    const char *text =
        reported(report_markdown,
                 diffed(jvm_profile(before), jvm_profile(replaced(before, "A\"", "B\"")), NULL));
    ck_assert_uint_gt(strlen(text), 50000);
    ck_assert_uint_lt(strlen(text), 65536);
    assert_contains(text, "more findings are left out");
    assert_contains(text, "600 changes");
}
END_TEST
