#include "policy/policy.h"

#include "model/selection.h"

#include <stdio.h>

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
    glob_index_deinit(&policy->rule_index);
    glob_index_deinit(&policy->acceptance_index);
    arena_deinit(&policy->arena);
}

static struct error *add_rule(struct policy *policy, struct threshold_rule rule)
{
    TRY_ALLOCATE(VECTOR_PUSH(&policy->rules, rule) &&
                 glob_index_add(&policy->rule_index, &policy->arena, (name_list){&rule.glob, 1}));
    return NULL;
}

/* A site's index as text, so that entries for one method are filed apart. */
struct index_text {
    char text[16];
};

static struct index_text spell_index(int32_t index)
{
    struct index_text spelled;
    snprintf(spelled.text, sizeof spelled.text, "#%d#", index);
    return spelled;
}

static struct error *add_acceptance(struct policy *policy, struct acceptance entry)
{
    struct index_text index = spell_index(entry.index);
    const char *globs[] = {entry.method, entry.op, entry.has_index ? index.text : NULL};
    TRY_ALLOCATE(VECTOR_PUSH(&policy->acceptances, entry) &&
                 glob_index_add(&policy->acceptance_index, &policy->arena,
                                (name_list){globs, LENGTH_OF(globs)}));
    return NULL;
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
    return add_rule(policy, rule);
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
    return add_acceptance(policy, entry);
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

static struct error *load(struct policy *policy, const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(document_destroy) struct document *document = NULL;
    TRY(input_open(&input, path));
    TRY(document_create(&input, input.text.start, DOCUMENT_YAML, &document));
    if (document_peek(document) != NODE_NONE)
        TRY(policy_read(policy, document));
    return document_finish(document);
}

struct error *policy_load(struct policy *policy, const char *path)
{
    return error_name_file(load(policy, path), path);
}

struct error *policy_extend(struct policy *policy, const struct policy *other)
{
    FOR_EACH (rule, other->rules)
        TRY(add_rule(policy, *rule));
    FOR_EACH (entry, other->acceptances)
        TRY(add_acceptance(policy, *entry));
    return NULL;
}

struct threshold_search {
    const struct policy *policy;
    const char *method;
    double values[THRESHOLD_COUNT];
    size_t ranks[THRESHOLD_COUNT]; /* of the rules that gave them */
};

/* A rule for some methods outranks one for all, and a later rule an earlier one. */
static void apply_rule(void *context, size_t number)
{
    struct threshold_search *search = context;
    const struct threshold_rule *rule = &search->policy->rules.items[number];
    size_t rank = number + (rule->glob ? search->policy->rules.length : 0);
    if (rule->glob && !glob_matches(rule->glob, search->method))
        return;
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        if (rule->given >> i & 1 && rank >= search->ranks[i]) {
            search->values[i] = rule->values[i];
            search->ranks[i] = rank;
        }
    }
}

void policy_thresholds(const struct policy *policy, const char *method,
                       double values[THRESHOLD_COUNT])
{
    struct threshold_search search = {policy, .method = method};
    for (int i = 0; i < THRESHOLD_COUNT; i++)
        search.values[i] = ranges[i].usual;
    if (policy)
        glob_index_visit(&policy->rule_index, (name_list){&method, 1}, apply_rule, &search);
    memcpy(values, search.values, sizeof search.values);
}

struct acceptance_search {
    const struct policy *policy;
    struct acceptable change;
    bool *is_used;
    const struct acceptance *last;
};

static void try_acceptance(void *context, size_t number)
{
    struct acceptance_search *search = context;
    const struct acceptance *entry = &search->policy->acceptances.items[number];
    const struct site *site = search->change.site;
    if ((entry->kind < 0 || entry->kind == (int)search->change.kind) &&
        (entry->severity < 0 || entry->severity == (int)search->change.severity) &&
        (!entry->has_index || (site && site->index == entry->index)) &&
        (!entry->op ||
         (site && site_shown_op(site) && glob_matches(entry->op, site_shown_op(site)))) &&
        glob_matches(entry->method, search->change.method)) {
        search->is_used[number] = true;
        search->last = search->last && search->last > entry ? search->last : entry;
    }
}

const char *policy_accepts(const struct policy *policy, struct acceptable change, bool *is_used)
{
    struct acceptance_search search = {policy, change, .last = NULL};
    if (!policy || !policy->acceptances.length)
        return NULL;
    struct index_text index = spell_index(change.site ? change.site->index : 0);
    const char *texts[] = {change.method, change.site ? site_shown_op(change.site) : NULL,
                           index.text};
    search.is_used = is_used;
    glob_index_visit(&policy->acceptance_index, (name_list){texts, LENGTH_OF(texts)},
                     try_acceptance, &search);
    return search.last ? search.last->reason : NULL;
}

void put_unused_acceptance(struct buffer *out, const struct acceptance *acceptance)
{
    put_format(out,
               "The policy's entry at line %zu for %s is stale: it no longer matches a finding "
               "(reason: %s).",
               acceptance->line, acceptance->method, acceptance->reason);
}
