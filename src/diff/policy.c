#include "diff/policy.h"

#include "model/selection.h"

/* By enum threshold, and then the key that only a method's rule has. */
static const char *const rule_keys[] = {
    "min_samples",  "shift",          "type_share", "dead_arm_hits",
    "method_share", "hotness_factor", "method",     NULL};

static const struct {
    double usual, least, most;
} ranges[THRESHOLD_COUNT] = {{1000, 1, 1e18}, {0.10, 1e-6, 1}, {0.01, 1e-6, 1},
                             {20, 1, 1e18},   {0.02, 1e-6, 1}, {2, 1, 1e18}};

void policy_deinit(struct policy *policy)
{
    vector_release(&policy->rules);
    vector_release(&policy->acceptances);
    arena_deinit(&policy->arena);
}

static struct error *read_rule(struct policy *policy, struct document *document, bool for_method)
{
    struct threshold_rule rule = {0};
    struct mapping mapping;
    TRY(document_mapping(document, rule_keys, &mapping));
    for (int key; document_next_key(document, &mapping, &key);) {
        if (key == THRESHOLD_COUNT) {
            TRY(document_string(document, &policy->arena, &rule.glob));
            continue;
        }
        TRY(document_real(document, &rule.values[key]));
        if (rule.values[key] < ranges[key].least || rule.values[key] > ranges[key].most)
            return document_error(
                document, document_place(document), "'%s' must be %s", rule_keys[key],
                ranges[key].most > 1 ? "1 or more" : "a share above 0, and at most 1");
        rule.given |= 1U << key;
    }
    TRY(document_require(document, &mapping, for_method ? 1 << THRESHOLD_COUNT : 0));
    TRY_ALLOCATE(VECTOR_PUSH(&policy->rules, rule));
    return NULL;
}

static struct error *read_acceptance(struct policy *policy, struct document *document)
{
    enum { METHOD, REASON, OP, KIND, SEVERITY, INDEX };
    static const char *const keys[] = {"method", "reason", "op", "kind", "severity", "index", NULL};
    struct acceptance entry = {.kind = -1, .severity = -1};
    const char **texts[] = {&entry.method, &entry.reason, &entry.op};
    struct mapping mapping;
    TRY(document_mapping(document, keys, &mapping));
    for (int key; document_next_key(document, &mapping, &key);)
        TRY(key <= OP         ? document_string(document, &policy->arena, texts[key])
            : key == KIND     ? document_choice(document, change_kind_names, &entry.kind)
            : key == SEVERITY ? document_choice(document, severity_names, &entry.severity)
                              : document_int32(document, &entry.index));
    TRY(document_require(document, &mapping, 1 << METHOD | 1 << REASON));
    if (!entry.reason || !entry.reason[strspn(entry.reason, " \t\n")])
        return document_error(document, mapping.place, "an accepted change needs a reason");
    entry.has_index = mapping.seen & 1 << INDEX;
    entry.line = mapping.place.line + 1;
    TRY_ALLOCATE(VECTOR_PUSH(&policy->acceptances, entry));
    return NULL;
}

struct error *policy_read(struct policy *policy, struct document *document)
{
    enum { THRESHOLDS, METHODS, ACCEPT };
    static const char *const keys[] = {"thresholds", "methods", "accept", NULL};
    struct mapping mapping;
    TRY(document_mapping(document, keys, &mapping));
    for (int key; document_next_key(document, &mapping, &key);) {
        if (key == THRESHOLDS) {
            TRY(read_rule(policy, document, false));
            continue;
        }
        TRY(document_sequence(document));
        while (document_next_item(document))
            TRY(key == METHODS ? read_rule(policy, document, true)
                               : read_acceptance(policy, document));
    }
    return document_status(document);
}

struct error *policy_load(struct policy *policy, const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(document_destroy) struct document *document = NULL;
    TRY(input_open(&input, path));
    TRY(document_create(&input, input.text.start, DOCUMENT_YAML, &document));
    if (document_peek(document) != NODE_NONE)
        TRY(policy_read(policy, document));
    return document_finish(document);
}

struct error *policy_extend(struct policy *policy, const struct policy *other)
{
    FOR_EACH (rule, other->rules)
        TRY_ALLOCATE(VECTOR_PUSH(&policy->rules, *rule));
    FOR_EACH (entry, other->acceptances)
        TRY_ALLOCATE(VECTOR_PUSH(&policy->acceptances, *entry));
    return NULL;
}

static void apply_rule(const struct threshold_rule *rule, double values[THRESHOLD_COUNT])
{
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        if (rule->given >> i & 1)
            values[i] = rule->values[i];
    }
}

void policy_thresholds(const struct policy *policy, const char *method,
                       double values[THRESHOLD_COUNT])
{
    for (int i = 0; i < THRESHOLD_COUNT; i++)
        values[i] = ranges[i].usual;
    if (!policy)
        return;
    FOR_EACH (rule, policy->rules) {
        if (!rule->glob)
            apply_rule(rule, values);
    }
    FOR_EACH (rule, policy->rules) {
        if (rule->glob && name_or_glob_matches(rule->glob, method))
            apply_rule(rule, values);
    }
}

void put_unused_acceptance(struct buffer *out, const struct acceptance *acceptance)
{
    put_format(out,
               "The policy's entry at line %zu for %s is stale: it no longer matches a finding "
               "(reason: %s).",
               acceptance->line, acceptance->method, acceptance->reason);
}
