#include "support/costs.h"

#include "policy/policy.h"

#include <inttypes.h>

struct profile *costed(const char *methods)
{
    return loaded(formatted(COSTED_HEADER "%s\n", methods));
}

const char *working(const char *name, unsigned invocations, unsigned bytecodes,
                    const char *sections)
{
    return formatted("- {name: '%s', invocations: %u, sections: [{tag: cost, key: bytecodes, "
                     "count: %u}, %s]}\n",
                     name, invocations, bytecodes, sections);
}

const char *called_by(const char *caller, int index, unsigned calls)
{
    return formatted("{tag: callers, key: calls, name: '%s', index: %d, count: %u},", caller, index,
                     calls);
}

const char *entries_of(section_list sections, const char *tag)
{
    section_list entries = sections_tagged(sections, tag);
    const char *text = "";
    FOR_EACH (entry, entries)
        text = formatted("%s%s%s%s%s %" PRIu64, text, *text ? ", " : "", entry->key,
                         entry->index == WHOLE ? "" : formatted("@%d", entry->index),
                         entry->name ? formatted(" %s", entry->name) : "", entry->count);
    return text;
}

double weight_of(const char *key)
{
    const struct cost_weight *weight = cost_weight_of(FAMILY_JVM, key);
    if (!weight)
        fail_test(key);
    return weight->nanoseconds;
}

struct diff *diffed_with(const struct profile *old_profile, const struct profile *new_profile,
                         struct diff_options options, const char *policy_text)
{
    CLEANUP(policy_deinit) struct policy policy = {0};
    struct diff *diff = new_diff();
    if (policy_text)
        assert_ok(policy_load(&policy, scratch_file("policy.yaml", policy_text)));
    options.old_name = "old";
    options.new_name = "new";
    options.policy = &policy;
    options.fail_on = FAIL_ON_DEFAULT;
    assert_ok(diff_profiles(old_profile, new_profile, &options, diff));
    diff->options.policy = NULL;
    arena_absorb(test_arena(), &policy.arena);
    return diff;
}

const char *rules_fired(const struct diff *diff)
{
    const char *text = "";
    FOR_EACH (change, diff->findings.changes) {
        if (change->severity != SEVERITY_NOTE)
            text = formatted("%s%s%s%s %s", text, *text ? "; " : "", change->cause ? ">" : "",
                             change->rule->id, change->method);
    }
    return text;
}
