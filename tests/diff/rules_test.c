/* The rules' ids are a promise to scripts: each stays, is documented, and can fire. */
#include "support/costs.h"

#include "findings/judge.h"

#define RECORD(family, fields) "profile: 1\nfamily: " family "\nmethods:\n- {name: f, " fields "}\n"
#define JVM(fields) RECORD("jvm", "invocations: 9000, " fields)
#define SITE(fields) JVM("sites: [{index: 1, count: 9000, " fields "}]")
#define SLOT(fields) RECORD("chakra-dpl", "sites: [{index: 0, " fields "}]")

#define CALL(types) SITE("kind: type, op: invokevirtual I.g, types: [" types "]")
#define CHECK(types) SITE("kind: type, op: checkcast I, types: [" types "]")
#define ONE "{name: A, count: 9000}"
#define TWO "{name: A, count: 5000}, {name: B, count: 4000}"
#define THREE "{name: A, count: 3000}, {name: B, count: 3000}, {name: C, count: 3000}"

#define ENTRY(tag, key, count) "{tag: " tag ", key: " key ", index: 1, count: " #count "},"
#define WORK(key, count) "{tag: cost, key: " key ", count: " #count "},"
#define COSTED(fields, entries)                                                                    \
    COSTED_HEADER "- {name: f, invocations: 9000, " fields "sections: [" entries "]}\n"
#define PLAIN(entries) COSTED("", entries WORK("bytecodes", 90000))
#define TYPED(op, count, entries)                                                                  \
    COSTED("sites: [{kind: type, index: 1, op: " op ", count: " #count "}], ",                     \
           entries WORK("bytecodes", 90000))
#define DISPATCHED(how, key, count)                                                                \
    TYPED("invokevirtual I.g", count, ENTRY("dispatch", how, count) ENTRY("cost", key, count))
#define CALLING(count)                                                                             \
    PLAIN("")                                                                                      \
    "- {name: g, invocations: " #count ", sections: [" WORK(                                       \
        "bytecodes", count) "{tag: callers, key: calls, name: f, index: 1, count: " #count "}]}"

#define LIVE(fields)                                                                               \
    "profile: 2\nfamily: jvm\nproducer: {sources: [live]}\nmethods:\n- {name: f, invocations: "    \
    "9000, " fields "}\n"
#define LIVE_CALL(types)                                                                           \
    LIVE("sites: [{index: 1, count: 9000, kind: type, op: invokevirtual I.g, types: [" types "]}"  \
         "]")
#define TIER(tier) LIVE("sections: [{tag: tier, key: runs, name: '" #tier "', count: 1}]")
#define STATIC_CALL(count)                                                                         \
    "sites: [{kind: call, index: 1, op: invokestatic A.g, count: " #count "}]"

#define V8(records, fields)                                                                        \
    "profile: 2\nfamily: v8\nproducer: {records: [deoptimizations, traps" records                  \
    "]}\nmethods:\n- {name: f, " fields "}\n"
#define SHAPE(name) "{name: '" name "', count: 1},"
#define ACCESS(state, shapes)                                                                      \
    V8("", "sites: [{kind: load, index: 1, op: load x, value: " #state ", types: [" shapes "]}]")
#define DICTIONARY                                                                                 \
    V8("", "sites: [{kind: load, index: 1, op: load x, value: 1, flags: 1, types: [" SHAPE(        \
               "A(dictionary)") "]}]")
#define FAILING(count)                                                                             \
    V8("", "deoptimizations: {wrong map: " #count                                                  \
           "}, sites: [{kind: deoptimization, index: 9, op: x, count: " #count "}]")
#define COUNTED(fields, entries)                                                                   \
    V8(", callers, cost, counts",                                                                  \
       "invocations: 9000, " fields "sections: [" entries WORK("operations", 90000) "]")
#define LOOKUPS(count)                                                                             \
    COUNTED("sites: [{kind: load, index: 1, op: load x, value: 3, count: " #count "}], ",          \
            ENTRY("cost", "megamorphic_loads", count))
#define V8_CALLING(count)                                                                          \
    COUNTED("", "")                                                                                \
    "- {name: g, invocations: " #count ", sections: [" WORK(                                       \
        "operations", count) "{tag: callers, key: calls, name: f, index: 1, count: " #count "}]}"

/* Two profiles, the rule from the first to the second, and the rule on the way back. That is NULL
 * if it has another example. */
static const struct example {
    const char *first, *second, *forth, *back;
} examples[] = {
    {CALL(ONE), CALL(TWO), "call-bimorphic", "call-monomorphic"},
    {CALL(TWO), CALL(THREE), "call-megamorphic", "call-back-to-bimorphic"},
    {CHECK(ONE), CHECK(TWO), "check-bimorphic", "check-monomorphic"},
    {CHECK(TWO), CHECK(THREE), "check-megamorphic", "check-back-to-bimorphic"},
    {CALL(ONE), CALL("{name: B, count: 9000}"), "receiver-shifted", "receiver-shifted"},
    {SITE("kind: branch, taken: 0"), SITE("kind: branch, taken: 4000"), "arm-woke", "arm-died"},
    {SITE("kind: branch, taken: 100"), SITE("kind: branch, taken: 4000"), "branch-shifted",
     "branch-shifted"},
    {SITE("kind: switch, arms: [9000, 0]"), SITE("kind: switch, arms: [8900, 100]"), "case-woke",
     "case-died"},
    {SITE("kind: switch, arms: [9000, 0]"), SITE("kind: switch, arms: [5000, 4000]"),
     "switch-shifted", "switch-shifted"},
    {SITE("kind: type, null_seen: false"), SITE("kind: type, null_seen: true"), "null-seen",
     "null-gone"},
    {SITE("kind: call, exception_seen: false"), SITE("kind: call, exception_seen: true"),
     "exception-seen", "exception-gone"},
    {SITE("kind: call"), SITE("kind: call, traps: {null_check: 1}"), "trap-new", "trap-gone"},
    {JVM("deoptimizations: {}"), JVM("deoptimizations: {Aliasing: 1}"), "deoptimization-new",
     "deoptimization-gone"},
    {JVM("sites: []"), SITE("kind: call"), "site-appeared", "site-disappeared"},
    {JVM(""), JVM("") "- {name: g, invocations: 5000}", "method-appeared", "method-disappeared"},
    {JVM("") "- {name: g, invocations: 100}", JVM("") "- {name: g, invocations: 5000}",
     "method-heated", "method-cooled"},

    {SLOT("kind: store, array: 1081"), SLOT("kind: store, array: 1145"), "value-widened",
     "value-narrowed"},
    {RECORD("chakra", "sites: [{kind: param, index: 0, value: 17}]"),
     RECORD("chakra", "sites: [{kind: param, index: 0, value: 65}]"), "value-changed",
     "value-changed"},
    {SLOT("kind: implicit_calls, value: 1"), SLOT("kind: implicit_calls, value: 3"),
     "implicit-calls-gained", "implicit-calls-lost"},
    {SLOT("kind: implicit_calls, value: 3"), SLOT("kind: implicit_calls, value: 5"),
     "implicit-calls-changed", "implicit-calls-changed"},
    {SLOT("kind: call_site, value: 9, op: 'a#1'"), SLOT("kind: call_site, value: 9, op: many"),
     "slot-polymorphic", "slot-monomorphic"},
    {SLOT("kind: call_site, value: 9, op: 'a#1'"), SLOT("kind: call_site, value: 9, op: 'a#2'"),
     "target-changed", "target-changed"},
    {SLOT("kind: field, value: 9, flags: 1"), SLOT("kind: field, value: 9, flags: 2"),
     "flags-changed", "flags-changed"},
    {SLOT("kind: param, value: 9"),
     SLOT("kind: param, value: 9}, {kind: param, index: 1, value: 9"), "slot-appeared",
     "slot-disappeared"},
    {SLOT("kind: implicit_calls, value: 1"),
     RECORD("chakra-dpl", "sites: [{kind: implicit_calls, index: 2, value: 1}]"),
     "parameters-changed", "parameters-changed"},
    {SLOT("kind: param, value: 9"),
     RECORD(
         "chakra-dpl",
         "deoptimizations: {disableFloatTypeSpec: 1}, sites: [{kind: param, index: 0, value: 9}]"),
     "optimisation-disabled", "optimisation-enabled"},
    {SLOT("kind: param, value: 9") "- {name: g}",
     SLOT("kind: param, value: 9") "- {name: g, sites: [{kind: param, index: 0, value: 9}]}",
     "function-appeared", "function-disappeared"},

    {DISPATCHED("two", "guard", 9000), DISPATCHED("major", "vtable", 9000), "call-major-only",
     NULL},
    {DISPATCHED("table", "vtable", 9000), DISPATCHED("major", "vtable", 9000), "call-major-gained",
     NULL},
    {PLAIN(""), DISPATCHED("table", "vtable", 9000), "table-call-new", "table-call-gone"},
    {DISPATCHED("table", "vtable", 9000), DISPATCHED("table", "vtable", 90000), "table-call-heated",
     "table-call-cooled"},
    {DISPATCHED("two", "guard", 9000), DISPATCHED("two", "guard", 90000), "two-way-call-heated",
     "two-way-call-cooled"},
    {TYPED("instanceof I", 9000, ""), TYPED("instanceof I", 9000, ENTRY("cost", "scan", 9000)),
     "check-slower", "check-faster"},
    {PLAIN(""), PLAIN(ENTRY("outside", "itable", 9000)), "outside-dispatch-rose",
     "outside-dispatch-fell"},
    {PLAIN(""), PLAIN(ENTRY("cost", "too_big", 9000)), "inlining-lost", "inlining-gained"},
    {PLAIN(""), COSTED("", WORK("interpreted", 90000)), "compiling-lost", "compiling-gained"},
    {PLAIN(""), PLAIN(ENTRY("cost", "object", 9000)), "allocation-rose", "allocation-fell"},
    {PLAIN(""), PLAIN(ENTRY("cost", "throw", 9000)), "exceptions-rose", "exceptions-fell"},
    {PLAIN(""), PLAIN(ENTRY("cost", "trap", 90)), "traps-rose", "traps-fell"},
    {PLAIN(""), PLAIN(ENTRY("cost", "monitor", 9000)), "locking-rose", "locking-fell"},
    {PLAIN(""), COSTED("", WORK("bytecodes", 900000)), "work-rose", "work-fell"},
    {CALLING(9000), CALLING(900000), "callees-rose", "callees-fell"},

    {JVM(""), LIVE("") "- {name: g, invocations: 9000}", "method-untested", NULL},
    {JVM(STATIC_CALL(0)), LIVE(STATIC_CALL(9000)), "line-untested", NULL},
    {CALL(ONE), LIVE_CALL(THREE), "megamorphic-in-production", NULL},
    {LIVE_CALL(ONE), LIVE_CALL(TWO), "type-new", NULL},
    {LIVE("decompiles: 1"), LIVE("decompiles: 2"), "method-recompiled", NULL},
    {TIER(3), TIER(4), "tier-rose", "tier-fell"},

    {ACCESS(1, SHAPE("A")), ACCESS(2, SHAPE("A") SHAPE("B")), "access-polymorphic",
     "access-monomorphic"},
    {ACCESS(2, SHAPE("A") SHAPE("B")), ACCESS(3, SHAPE("A") SHAPE("B")), "access-megamorphic",
     "access-back-to-polymorphic"},
    {ACCESS(2, SHAPE("A") SHAPE("B")), ACCESS(2, SHAPE("A") SHAPE("B") SHAPE("C")),
     "access-more-shapes", "access-fewer-shapes"},
    {ACCESS(1, SHAPE("A")), DICTIONARY, "dictionary-new", "dictionary-gone"},
    {V8("", "deoptimizations: {}"), FAILING(1), "deoptimization-new", "deoptimization-gone"},
    {FAILING(1), FAILING(9), "deoptimization-repeats", NULL},
    {LOOKUPS(9000), LOOKUPS(90000), "slow-access-rose", "slow-access-fell"},
    {COUNTED("", ""), COUNTED("", ENTRY("outside", "megamorphic_loads", 9000)),
     "outside-dispatch-rose", "outside-dispatch-fell"},
    {COUNTED("", ""), COUNTED("", ENTRY("cost", "operations", 90000)), "work-rose", "work-fell"},
    {V8_CALLING(9000), V8_CALLING(900000), "callees-rose", "callees-fell"},
};

static const struct rule *only_rule(const char *old, const char *new)
{
    const struct diff *diff = diffed_without_notes(loaded(old), loaded(new), FAIL_ON_DEFAULT);
    /* A finding about callees is always followed by what changed in them. */
    bool has_followers = diff->findings.changes.length &&
                         !strncmp(diff->findings.changes.items[0].rule->id, "callees-", 8);
    size_t followers = has_followers ? count_followers(diff, diff->findings.changes.items) : 0;
    ck_assert_msg(diff_failed(diff) && diff->findings.changes.length == 1 + followers,
                  "not one finding: %s", explanations(diff));
    return diff->findings.changes.items[0].rule;
}

TEST_LOOP(each_example_fires_its_rule_alone, LENGTH_OF(examples))
{
    const struct example *example = &examples[_i];
    ck_assert_str_eq(only_rule(example->first, example->second)->id, example->forth);
    if (example->back)
        ck_assert_str_eq(only_rule(example->second, example->first)->id, example->back);
}
END_TEST

static size_t count_examples(const struct judge *judge, const char *id)
{
    size_t count = 0;
    for (size_t i = 0; i < LENGTH_OF(examples); i++)
        count += (!strcmp(examples[i].forth, id) ||
                  (examples[i].back && !strcmp(examples[i].back, id))) &&
                 loaded(examples[i].first)->header.family->judge == judge;
    return count;
}

TEST(every_rule_has_one_example_and_its_row_in_the_manual)
{
    const char *manual = file_contents("docs/findings.md").start;
    for (const struct family *const *family = families; *family; family++) {
        const struct judge *judge = (*family)->judge;
        for (const struct rule *rule = judge->rules; rule < judge->rules + judge->rule_count;
             rule++) {
            ck_assert_msg(count_examples(judge, rule->id) == 1, "%s needs one example", rule->id);
            assert_contains(manual, formatted("| `%s` | `%s` | %s | %s |", rule->id,
                                              change_kind_names[rule->kind],
                                              severity_names[rule->severity], rule->title));
        }
    }
}
END_TEST
