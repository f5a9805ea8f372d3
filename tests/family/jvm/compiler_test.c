#include "family/jvm/compiler/decisions.h"
#include "support/profiles.h"

#define RING "a.Bell.ring(a.Tone,int[])void"
#define START "<hotspot_log >\n<tty>\n"
#define THREAD "</tty>\n<compilation_log >\n<start_compile_thread name='C2 CompilerThread0'/>\n"
#define END "</compilation_log>\n</hotspot_log>\n"

/*
 * In the logs below, A.f and A.g call A.h, whose bci 1 is a virtual call and bci 7 an allocation.
 */
#define TABLE "<bc code='185' bci='1'/>\n<call method='v' virtual='1'/>\n<virtual_call/>\n"
#define DIRECT(verdict) "<bc code='185' bci='1'/>\n<call method='v'/>\n<" verdict "/>\n"
#define INLINED DIRECT("inline_success reason='hot'")
#define INLINING_H(body)                                                                           \
    "<bc code='184' bci='3'/>\n<call method='h'/>\n<inline_success reason='hot'/>\n"               \
    "<parse method='h'>\n" body "</parse>\n"

static const char *fixture(void)
{
    return file_contents("tests/fixtures/compiler.xml").start;
}

/* "BCI KEY COUNT NAME" for each entry. */
static const char *entries(const struct profile *profile, const char *method, const char *tag)
{
    const char *text = "";
    section_list list = sections_tagged(method_named(profile, method)->sections, tag);
    FOR_EACH (entry, list)
        text = formatted("%s%s%d %s %llu%s%s", text, *text ? "; " : "", entry->index, entry->key,
                         (unsigned long long)entry->count, entry->name ? " " : "",
                         entry->name ? entry->name : "");
    return text;
}

static const char *task(int id, const char *root, const char *body, const char *after)
{
    const char *methods = "";
    for (const char *name = "fghv"; *name; name++)
        methods = formatted("%s<method id='%c' holder='A' name='%c' return='V' bytes='9'/>\n",
                            methods, *name, *name);
    return formatted(
        "<task compile_id='%d'>\n<type id='V' name='void'/>\n<klass id='A' name='A'/>\n"
        "<klass id='B' name='B'/>\n%s<parse method='%s'>\n%s</parse>\n%s"
        "<task_done success='1'/>\n</task>\n",
        id, methods, root, body, after);
}

static void predict(struct profile *profile, const char *key, int32_t bci)
{
    struct profiling_info *info = &profile->methods.items[2];
    struct section_entry *list = arena_allocate(test_arena(), 2, sizeof *list);
    if (!list)
        fail_test("no memory");
    if (info->sections.length)
        list[0] = info->sections.items[0];
    list[info->sections.length++] = (struct section_entry){SECTION_COST, key, NULL, bci, 1000};
    info->sections.items = list;
}

/* A.h runs 1,000 times, of which A.f accounts for 700 and A.g for 200. */
static struct profile *applied(const char *traps, const char *tasks)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(compiler_log_deinit) struct compiler_log log = {0};
    const char *text = formatted(START "%s" THREAD "%s" END, traps, tasks);
    struct profile *profile = jvm_profile(
        "- {name: A.f()void, invocations: 1, sites: [{kind: call, index: 3, count: 700}]}\n"
        "- {name: A.g()void, invocations: 1, sites: [{kind: call, index: 3, count: 200}]}\n"
        "- {name: A.h()void, invocations: 1000, sites: [{kind: type, index: 1, count: 1000,\n"
        "    types: [{name: A, count: 600}, {name: B, count: 400}]}]}\n");
    predict(profile, "vtable", 1);
    predict(profile, "object", 7);
    assert_ok(input_from_bytes(&input, "log", text, strlen(text)));
    assert_ok(compiler_log_read(&input, &log));
    assert_ok(decisions_apply(&log, DECISIONS_TELLING, profile));
    return profile;
}

static const char *of_h(const char *tasks, const char *tag)
{
    return entries(applied("", tasks), "A.h()void", tag);
}

TEST(a_log_alone_gives_each_methods_decisions)
{
    const struct profile *profile = loaded(fixture());
    ck_assert(producer_records(&profile->header.producer, SECTION_DECISIONS));
    ck_assert_str_eq(entries(profile, RING, SECTION_DECISIONS),
                     "1 inlined 950 inline (hot); 1 table 50; 20 intrinsic 1000 _hum; "
                     "30 inlined 1000 inline (hot)");
    ck_assert_str_eq(entries(profile, "a.Bell$$Lambda@hum.play()void", SECTION_DECISIONS),
                     "0 called 950 size > DesiredMethodLimit");
    ck_assert_str_eq(entries(profile, "a.Bell.<init>()void", SECTION_DECISIONS),
                     "2 removed 1000; 5 table 1000; 9 trap 1 unstable_if");
    ck_assert_str_eq(rendered(render_yaml, loaded(replaced(fixture(), "\n", "\r\n"))),
                     rendered(render_yaml, profile));
}
END_TEST

TEST(only_whole_compilations_of_c2_are_read)
{
    const char *second = task(9, "f", TABLE, "");
    const char *endings[] = {
        formatted("<fragment>\n<![CDATA[\n%s]]>\n</fragment>\n" END, second),
        formatted("%.*s", (int)strlen(second) - 12, second),
        formatted("%s" END, replaced(second, "success='1'", "success='0'")),
        formatted("<start_compile_thread name='C1 CompilerThread0'/>\n%s" END, second)};
    ck_assert_uint_eq(loaded(replaced(fixture(), END, second))->methods.length, 4);
    for (size_t i = 0; i < LENGTH_OF(endings); i++)
        ck_assert_uint_eq(loaded(replaced(fixture(), END, endings[i]))->methods.length, 3);
}
END_TEST

TEST(a_log_without_compilations_or_with_damage_says_so)
{
    assert_error(load_error(START "<task_queued compile_id='1'/>\n"), "killed or is still running");
    assert_error(load_error(START THREAD "<task compile_id='1'>\n"), "cut off before the first");
    assert_error(load_error(START THREAD END), "too short");
    assert_error(load_error(replaced(fixture(), "<call method='12'", "<call method='99'")),
                 "input:26:1: the log is damaged: no method has the id '99'");
    assert_error(load_error(replaced(fixture(), "&lt;init&gt; ()V", "x")), "input:6:1");
}
END_TEST

TEST(each_copy_claims_what_its_callers_account_for)
{
    const char *inlined = task(2, "f", INLINING_H(INLINED), "");
    ck_assert_str_eq(of_h(inlined, SECTION_COST), "1 vtable 300; 7 object 1000");
    ck_assert_str_eq(of_h(inlined, SECTION_DECISIONS), "1 inlined 700 hot; 7 kept 700");
    ck_assert_str_eq(entries(applied("", inlined), "A.f()void", SECTION_DECISIONS), "");
    for (int id = 1; id <= 3; id += 2) /* A.f keeps its copy if A.h is compiled after it */
        ck_assert_str_eq(of_h(formatted("%s%s", inlined, task(id, "h", TABLE, "")), SECTION_COST),
                         "1 itable 300; 7 object 1000");
}
END_TEST

TEST(a_replaced_compilation_claims_nothing)
{
    const char *tasks =
        formatted("%s%s", task(2, "f", INLINING_H(INLINED), ""), task(3, "f", "", ""));
    ck_assert_str_eq(of_h(tasks, SECTION_DECISIONS), "");
}
END_TEST

TEST(a_removed_allocation_leaves_the_cost_only_where_it_was_removed)
{
    const char *tasks = formatted("%s%s", task(1, "h", "", ""),
                                  task(2, "g", INLINING_H(""),
                                       "<eliminate_allocation>\n<jvms bci='7' method='h'/>\n"
                                       "<jvms bci='3' method='g'/>\n</eliminate_allocation>\n"));
    ck_assert_str_eq(of_h(tasks, SECTION_COST), "1 vtable 1000; 7 object 800");
    ck_assert_str_eq(of_h(tasks, SECTION_DECISIONS), "7 kept 800; 7 removed 200");
}
END_TEST

TEST(two_receivers_divide_a_call_by_the_profiles_rows)
{
    const char *tasks =
        task(1, "h",
             "<bc code='182' bci='1'/>\n<call method='v' virtual='1'/>\n"
             "<call method='f'/>\n<inline_success reason='hot'/>\n<call method='g'/>\n"
             "<inline_fail reason='already compiled into a big method'/>\n"
             "<predicted_call klass='B'/>\n<predicted_call klass='A'/>\n",
             "");
    ck_assert_str_eq(of_h(tasks, SECTION_COST),
                     "1 guard 800; 1 too_big 600 A.g()void; 7 object 1000");
    ck_assert_str_eq(
        of_h(task(1, "h", DIRECT("inline_fail reason='never executed'"), ""), SECTION_COST),
        "7 object 1000");
}
END_TEST

TEST(a_call_that_is_too_deep_or_recursive_costs_under_its_own_key)
{
    ck_assert_str_eq(
        of_h(task(1, "h", DIRECT("inline_fail reason='inlining too deep'"), ""), SECTION_COST),
        "1 too_deep 1000; 7 object 1000");
    ck_assert_str_eq(
        of_h(task(1, "h", DIRECT("inline_fail reason='recursive inlining is too deep'"), ""),
             SECTION_COST),
        "1 recursive 1000; 7 object 1000");
}
END_TEST

TEST(an_intrinsic_that_dispatches_is_a_table_call)
{
    const char *body = replaced(TABLE, "virtual_call", "intrinsic id='_hashCode' virtual='1'");
    ck_assert_str_eq(of_h(task(1, "h", body, ""), SECTION_COST), "1 itable 1000; 7 object 1000");
}
END_TEST

TEST(a_box_that_c2_drops_whole_is_not_allocated)
{
    const char *tasks =
        task(1, "f", "<bc bci='3'/>\n<call method='h'/>\n<inline_success/>\n",
             "<eliminate_boxing>\n<jvms bci='3' method='f'/>\n</eliminate_boxing>\n");
    ck_assert_str_eq(of_h(tasks, SECTION_COST), "1 vtable 1000; 7 object 300");
}
END_TEST

TEST(only_traps_that_recur_are_counted)
{
    const char *traps = "";
    for (int i = 0; i < 201; i++)
        traps = formatted(
            "%s<uncommon_trap thread='1' reason='why'>\n<jvms bci='%d' method='A f ()V'/>\n", traps,
            i % 2);
    const struct profile *profile = applied(traps, "");
    ck_assert_str_eq(entries(profile, "A.f()void", SECTION_COST), "0 trap 101");
    ck_assert_str_eq(entries(profile, "A.f()void", SECTION_DECISIONS), "0 trap 101 why");
}
END_TEST
