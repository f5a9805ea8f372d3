/* C2's rules, and the flags that change them. */
#include "support/costs.h"

#include "family/jvm/c2/model.h"

#define CALLEE "a.B.f(int)int"

/* As the log of a JVM with these arguments gives them. */
static const struct producer *producer_of(const char *release, const char *arguments)
{
    const char *log = replaced(file_contents("tests/fixtures/logged-25.log").start,
                               "-XX:+EnableJVMCI", arguments);
    struct producer *producer = &loaded(log)->header.producer;
    const char *vm = formatted("Some VM %s", release);
    producer->vms = (name_list){arena_copy(test_arena(), &vm, 1, sizeof vm), 1};
    return producer;
}

static struct c2_options options_of(const char *release, const char *arguments)
{
    return c2_options_of(producer_of(release, arguments));
}

static const struct {
    const char *flags;
    uint64_t counts[3], others; /* in the order of arrival */
    enum dispatch expected;
} plans[] = {
    {"", {100}, 0, DISPATCH_ONE},
    {"", {99, 1}, 0, DISPATCH_TWO},
    {"", {5000, 5000, 1}, 0, DISPATCH_TABLE},
    {"", {5000, 5000}, 1, DISPATCH_TABLE},
    {"", {5, 90, 5}, 0, DISPATCH_MAJOR},
    {"", {6, 89, 5}, 0, DISPATCH_TABLE},
    {"", {1, 1, 98}, 0, DISPATCH_TABLE},
    {"-XX:TypeProfileWidth=3", {1, 1, 98}, 0, DISPATCH_MAJOR},
    {"-XX:TypeProfileWidth=0", {100}, 0, DISPATCH_TABLE},
    {"-XX:TypeProfileMajorReceiverPercent=80", {6, 89, 5}, 0, DISPATCH_MAJOR},
    {"-XX:-UseBimorphicInlining", {50, 50}, 0, DISPATCH_TABLE},
    {"-XX:-UseTypeProfile", {100}, 0, DISPATCH_TABLE},
};

TEST_LOOP(dispatch_follows_the_rows_that_production_has, LENGTH_OF(plans))
{
    const struct c2_options options = options_of("17.0.1", plans[_i].flags);
    struct row rows[3] = {0};
    struct virtual_call call = {{rows, 0}, plans[_i].others, false, false};
    for (size_t i = 0; i < LENGTH_OF(rows) && plans[_i].counts[i]; i++)
        rows[call.types.length++].count = plans[_i].counts[i];
    ck_assert_int_eq(c2_plan_call(&options, &call).dispatch, plans[_i].expected);
    call.has_one_implementor = true;
    ck_assert_int_eq(c2_plan_call(&options, &call).dispatch,
                     plans[_i].expected == DISPATCH_TABLE ? DISPATCH_BOUND : plans[_i].expected);
    call.has_one_target = true;
    ck_assert_int_eq(c2_plan_call(&options, &call).dispatch, DISPATCH_BOUND);
}
END_TEST

static const struct {
    const char *release, *flags;
    struct direct_call call;
    bool is_refused;
} inlinings[] = {
    {"17", "", {CALLEE, 325, 100, 1e6, false, false}, false},
    {"17", "", {CALLEE, 326, 100, 1e6, false, false}, true},
    {"17", "", {CALLEE, 35, 99, 99, false, false}, false},
    {"17", "", {CALLEE, 36, 99, 99, false, false}, true},
    {"21", "", {CALLEE, 36, 250, 1000, false, false}, false},
    {"21", "", {CALLEE, 36, 249, 1000, false, false}, true},
    {"21", "", {"a.B.<init>()void", 325, 1, 1000, false, false}, false},
    {"21", "", {"a.B.all()java.util.Iterator", 325, 1, 1000, false, false}, false},
    {"17", "", {CALLEE, 999, 100, 100, true, false}, false},
    {"17", "", {CALLEE, 999, 100, 100, false, true}, false},
    {"17",
     "-XX:FreqInlineSize=9 -XX:FreqInlineSize=400",
     {CALLEE, 400, 100, 1, false, false},
     false},
    {"17",
     "-XX:FreqInlineSize=400 -XX:FreqInlineSize=90",
     {CALLEE, 91, 100, 1, false, false},
     true},
    {"17", "-XX:FreqInlineSize=1k", {CALLEE, 1024, 100, 1, false, false}, false},
    {"17", "-XX:FreqInlineSize=1k", {CALLEE, 1025, 100, 1, false, false}, true},
    {"17", "-XX:MaxInlineSize=70", {CALLEE, 70, 1, 1, false, false}, false},
    {"17", "-XX:-Inline", {CALLEE, 5, 100, 1, false, false}, false},
    {"17", "-XX:-Inline", {CALLEE, 6, 100, 1, false, false}, true},
    {"17", "-XX:-Inline -XX:+Inline", {CALLEE, 6, 100, 1, false, false}, false},
    {"17", "-XX:CompileCommand=inline,a/B.f", {CALLEE, 999, 100, 1, false, false}, false},
    {"17", "-XX:CompileCommand=dontinline,*B::*", {CALLEE, 1, 100, 1, false, false}, true},
    {"17", "-XX:CompileCommand=dontinline,B::f", {CALLEE, 1, 100, 1, false, false}, false},
    {"17", "-XX:CompileCommand=exclude,a.B,f", {CALLEE, 1, 100, 1, false, false}, true},
};

TEST_LOOP(inlining_follows_size_heat_and_flags, LENGTH_OF(inlinings))
{
    const struct c2_options options = options_of(inlinings[_i].release, inlinings[_i].flags);
    ck_assert_int_eq(c2_refuses_to_inline(&options, &inlinings[_i].call), inlinings[_i].is_refused);
}
END_TEST

static bool is_compiled(const char *release, const char *flags, uint32_t size)
{
    const struct c2_options options = options_of(release, flags);
    return !c2_never_compiles(&options,
                              &(struct profiling_info){.name = CALLEE, .code_size = size});
}

TEST(huge_and_excluded_methods_are_never_compiled)
{
    ck_assert(is_compiled("17", "", 8000));
    ck_assert(!is_compiled("17", "", 8001));
    ck_assert(is_compiled("17", "-XX:-DontCompileHugeMethods", 8001));
    ck_assert(is_compiled("17", "-XX:-TieredCompilation", 8001));
    ck_assert(!is_compiled("11", "-XX:-TieredCompilation", 8001));
    ck_assert(!is_compiled("17", "-XX:CompileCommand=exclude,a.B::f", 1));
}
END_TEST

static bool uses_cache(const char *release, const char *flags, const char *types)
{
    const struct c2_options options = options_of(release, flags);
    return c2_check_uses_cache(
        &options, site_at(jvm_profile(one_typed_site("instanceof a.I", types)), "a.B.f()void", 7));
}

TEST(a_check_asks_the_cache_until_supertypes_are_hashed)
{
    ck_assert(!uses_cache("17.0.1", "", "A 1000"));
    ck_assert(uses_cache("17.0.1", "", "A 500, B 500"));
    ck_assert(uses_cache("21.0.9", "", "A 500, B 500"));
    ck_assert(!uses_cache("21.0.10", "", "A 500, B 500"));
    ck_assert(!uses_cache("22", "", "A 500, B 500"));
    ck_assert(!uses_cache("25", "", "A 500, B 300, C 200"));
    ck_assert(uses_cache("25", "-XX:-UseSecondarySupersTable", "A 500, B 300, C 200"));
}
END_TEST

TEST(only_the_users_flags_for_c2_are_stored)
{
    name_list flags = producer_of("17", "-Xmx1g -XX:MaxInlineSize=1 -XX:MaxInlineSize=2")->flags;
    ck_assert_uint_eq(flags.length, 1);
    ck_assert_str_eq(flags.items[0], "-XX:MaxInlineSize=2");
}
END_TEST

#define ENTRY(tag, key, count) "{tag: " tag ", key: " key ", index: 1, count: " #count "},"

static enum dispatch stored_dispatch(const char *entries)
{
    const struct profile *profile = costed(formatted(
        "- {name: f, sites: [{kind: type, index: 1, count: 100}], sections: [%s]}", entries));
    return c2_stored_dispatch(method_named(profile, "f"), site_at(profile, "f", 1));
}

TEST(the_commonest_dispatch_stands_unless_the_log_overrides_it)
{
    ck_assert_int_eq(stored_dispatch(""), DISPATCH_ONE);
    ck_assert_int_eq(stored_dispatch(ENTRY("dispatch", "table", 49)), DISPATCH_ONE);
    ck_assert_int_eq(stored_dispatch(ENTRY("dispatch", "table", 40) ENTRY("dispatch", "two", 60)),
                     DISPATCH_TWO);
    ck_assert_int_eq(stored_dispatch(ENTRY("decisions", "table", 100)), DISPATCH_TABLE);
    ck_assert_int_eq(
        stored_dispatch(ENTRY("dispatch", "table", 100) ENTRY("decisions", "inlined", 100)),
        DISPATCH_BOUND);
}
END_TEST
