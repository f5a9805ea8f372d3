/*
 * A method passes its cost to its callers, in proportion to their calls, until all of it has
 * reached a method that is kept. A profile has no call stacks, so every call of a method costs the
 * same, unless the lengths of the arrays that it is passed are known.
 */
#include "model/charge.h"

#include "base/name_table.h"
#include "model/cost.h"
#include "model/describe.h"
#include "model/tracers.h"

/* Recursion passes cost round and round; after this many passes it takes the shortest way out. */
enum { MOST_PASSES = 64 };

/* Counts are scaled up from part of a run, so callers that explain this much explain all calls. */
static const double nearly_all = 0.8;

struct node {
    size_t first_edge, edges;
    double calls, traced_calls;
    size_t steps_out; /* to a kept method or an unknown caller, plus 1; 0 if there is no way */
    bool is_kept;
};

struct edge {
    size_t callee, caller; /* the first record of each name */
    int32_t index;
    double calls;
};

struct charger {
    struct profile *profile;
    size_t weights,
        keys; /* each row of the next three has the family's weights, then the tracers */
    double *held, *charged, *untraced; /* by record, by edge, and by record */
    struct node *nodes;
    struct name_table by_name;
    VECTOR(struct edge) edges;
    VECTOR(size_t) nearest_first;
    tracer_vector tracers;
    struct buffer text;
};

static void charger_deinit(struct charger *charger)
{
    memory_free(charger->held);
    memory_free(charger->charged);
    memory_free(charger->untraced);
    memory_free(charger->nodes);
    name_table_deinit(&charger->by_name);
    vector_release(&charger->edges);
    vector_release(&charger->nearest_first);
    vector_release(&charger->tracers);
    buffer_deinit(&charger->text);
}

static bool find_node(const struct charger *charger, const char *name, size_t *node)
{
    const struct name_entry *entry = name_table_find(&charger->by_name, name, strlen(name));
    *node = entry ? entry->number - 1 : 0;
    return entry;
}

/* Counts the calls in `node` if they have a tracer. */
static void trace(struct charger *charger, size_t node, const char *key, const char *name,
                  uint64_t calls)
{
    for (size_t i = 0; name && i < charger->tracers.length; i++) {
        const struct tracer *tracer = &charger->tracers.items[i];
        if (!compare_optional_names(tracer->key, key) && !strcmp(tracer->name, name))
            charger->held[node * charger->keys + charger->weights + i] += (double)calls;
    }
}

static void hold(struct charger *charger, size_t node, section_list entries)
{
    const struct family *family = charger->profile->header.family;
    FOR_EACH (entry, entries) {
        const struct cost_weight *weight = cost_weight_of(family, entry->key);
        if (weight)
            charger->held[node * charger->keys + (size_t)(weight - family->weights.items)] +=
                (double)entry->count;
        trace(charger, node, entry->key, entry->name, entry->count);
    }
}

static void trace_callbacks(struct charger *charger, const struct profiling_info *kept)
{
    section_list callers = sections_tagged(kept->sections, SECTION_CALLERS);
    FOR_EACH (entry, callers) {
        size_t caller;
        if (entry->name && find_node(charger, entry->name, &caller) &&
            !charger->nodes[caller].is_kept)
            trace(charger, caller, NULL, kept->name, entry->count);
    }
}

/*
 * The array elements that the call passes, or 0 if unknown. A caller that is left out gives 0 too:
 * its lengths are not stored, so a diff could not see that they changed.
 */
static double elements_along(const struct charger *charger, const struct edge *edge)
{
    const struct profiling_info *methods = charger->profile->methods.items;
    const struct section_entry *passed =
        sections_find(methods[edge->caller].sections,
                      (struct section_entry){SECTION_PASSED, KEY_ELEMENTS,
                                             methods[edge->callee].name, edge->index, 0});
    return passed && charger->nodes[edge->caller].is_kept ? (double)passed->count : 0;
}

/* The edges from `first` on that pass arrays of known length divide their calls by the elements. */
static void weigh_by_elements(struct charger *charger, size_t first)
{
    double calls = 0, elements = 0;
    for (size_t i = first; i < charger->edges.length; i++) {
        double passed = elements_along(charger, &charger->edges.items[i]);
        calls += passed > 0 ? charger->edges.items[i].calls : 0;
        elements += passed;
    }
    for (size_t i = first; elements > 0 && i < charger->edges.length; i++) {
        double passed = elements_along(charger, &charger->edges.items[i]);
        if (passed > 0)
            charger->edges.items[i].calls = calls * passed / elements;
    }
}

static struct error *add_left_out(struct charger *charger, const struct profiling_info *info)
{
    struct edge edge;
    size_t first_edge = charger->edges.length;
    find_node(charger, info->name, &edge.callee);
    struct node *node = &charger->nodes[edge.callee];
    hold(charger, edge.callee, sections_tagged(info->sections, SECTION_COST));
    hold(charger, edge.callee, sections_tagged(info->sections, SECTION_OUTSIDE));
    section_list callers = sections_tagged(info->sections, SECTION_CALLERS);
    node->calls +=
        MAX_OF((double)info->invocations - (double)sections_total(callers, KEY_OMITTED), 0);
    FOR_EACH (entry, callers) {
        if (!entry->name || !entry->count || !find_node(charger, entry->name, &edge.caller))
            continue;
        edge.index = entry->index;
        edge.calls = (double)entry->count;
        node->traced_calls += edge.calls;
        TRY_ALLOCATE(edge.caller == edge.callee || VECTOR_PUSH(&charger->edges, edge));
    }
    weigh_by_elements(charger, first_edge);
    return NULL;
}

static int compare_callees(const void *a_pointer, const void *b_pointer)
{
    const struct edge *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->callee, b->callee);
    order = order ? order : COMPARE(a->caller, b->caller);
    order = order ? order : COMPARE(a->index, b->index);
    return order ? order : COMPARE(a->calls, b->calls);
}

static int compare_callers(const void *a_pointer, const void *b_pointer)
{
    const struct edge *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->caller, b->caller);
    return order ? order : compare_callees(a, b);
}

/* Sorts the edges by one of their ends, and points each node to its own. */
static void group_edges(struct charger *charger, bool by_caller)
{
    SORT(charger->edges, by_caller ? compare_callers : compare_callees);
    for (size_t i = 0; i < charger->profile->methods.length; i++)
        charger->nodes[i].edges = 0;
    for (size_t i = 0; i < charger->edges.length; i++) {
        const struct edge *edge = &charger->edges.items[i];
        struct node *node = &charger->nodes[by_caller ? edge->caller : edge->callee];
        node->first_edge = node->edges++ ? node->first_edge : i;
    }
}

static double untraced_calls(const struct node *node)
{
    return node->traced_calls < nearly_all * node->calls ? node->calls - node->traced_calls : 0;
}

static struct error *find_ways_out(struct charger *charger)
{
    group_edges(charger, true);
    for (size_t i = 0; i < charger->profile->methods.length; i++) {
        struct node *node = &charger->nodes[i];
        node->steps_out = node->is_kept || untraced_calls(node) > 0;
        TRY_ALLOCATE(!node->steps_out || VECTOR_PUSH(&charger->nearest_first, i));
    }
    for (size_t next = 0; next < charger->nearest_first.length; next++) {
        const struct node *caller = &charger->nodes[charger->nearest_first.items[next]];
        for (size_t i = caller->first_edge; i < caller->first_edge + caller->edges; i++) {
            size_t callee = charger->edges.items[i].callee;
            if (charger->nodes[callee].steps_out)
                continue;
            charger->nodes[callee].steps_out = caller->steps_out + 1;
            TRY_ALLOCATE(VECTOR_PUSH(&charger->nearest_first, callee));
        }
    }
    group_edges(charger, false);
    return NULL;
}

static void add_share(double *to, const double *from, size_t keys, double share)
{
    for (size_t key = 0; key < keys; key++)
        to[key] += from[key] * share;
}

static double calls_along(const struct charger *charger, const struct edge *edge, bool only_outward)
{
    const struct node *caller = &charger->nodes[edge->caller];
    bool is_outward =
        caller->is_kept ||
        (caller->steps_out && caller->steps_out < charger->nodes[edge->callee].steps_out);
    return is_outward || !only_outward ? edge->calls : 0;
}

static void pass_on(struct charger *charger, size_t number, bool only_outward)
{
    const struct node *node = &charger->nodes[number];
    size_t keys = charger->keys, end = node->first_edge + node->edges;
    double *held = charger->held + number * keys, calls = untraced_calls(node), most = 0;
    for (size_t key = 0; key < keys; key++)
        most = MAX_OF(most, held[key]);
    if (most < 0.01)
        return;
    for (size_t i = node->first_edge; i < end; i++)
        calls += calls_along(charger, &charger->edges.items[i], only_outward);
    add_share(charger->untraced + number * keys, held, keys,
              calls > 0 ? untraced_calls(node) / calls : 1);
    for (size_t i = node->first_edge; calls > 0 && i < end; i++) {
        const struct edge *edge = &charger->edges.items[i];
        add_share(charger->nodes[edge->caller].is_kept ? charger->charged + i * keys
                                                       : charger->held + edge->caller * keys,
                  held, keys, calls_along(charger, edge, only_outward) / calls);
    }
    memset(held, 0, keys * sizeof *held);
}

typedef VECTOR(struct section_entry) entry_vector;

static struct error *add_row(const struct charger *charger, entry_vector *entries,
                             struct section_entry entry, const double *row)
{
    for (size_t key = 0; key < charger->weights; key++) {
        entry.key = charger->profile->header.family->weights.items[key].key;
        entry.count = round_count(row[key]);
        TRY_ALLOCATE(!entry.count || VECTOR_PUSH(entries, entry));
    }
    return NULL;
}

/* A large part keeps the name of the method where it begins, so that a finding can say where. */
static struct error *add_untraced(struct charger *charger, entry_vector *entries)
{
    const double least_share = 0.01, least_nanoseconds = 1e5;
    const struct profile *profile = charger->profile;
    struct cost run = cost_of_profile(profile);
    double *unnamed = charger->untraced + profile->methods.length * charger->keys;
    struct section_entry entry = {.tag = SECTION_UNTRACED, .index = WHOLE};
    for (size_t i = 0; i < profile->methods.length; i++) {
        const double *row = charger->untraced + i * charger->keys;
        double cost = 0;
        for (size_t key = 0; key < charger->weights; key++)
            cost += row[key] * profile->header.family->weights.items[key].nanoseconds;
        entry.name = profile->methods.items[i].name;
        if (cost / (double)profile->header.runs >
            MAX_OF(least_share * cost_total(&run), least_nanoseconds))
            TRY(add_row(charger, entries, entry, row));
        else
            add_share(unnamed, row, charger->keys, 1);
    }
    entry.name = NULL;
    return add_row(charger, entries, entry, unnamed);
}

/* A callee's size goes with its record, so the name carries it instead: "NAME, 330 bytes". */
static struct error *add_size(struct charger *charger, const char **name)
{
    size_t callee;
    if (!find_node(charger, *name, &callee) || !charger->profile->methods.items[callee].code_size)
        return NULL;
    put_format(&charger->text, "%s, ", *name);
    put_counted(&charger->text, charger->profile->methods.items[callee].code_size, "byte");
    return buffer_take(&charger->text, &charger->profile->arena, name);
}

static struct error *add_sizes(struct charger *charger, struct profiling_info *kept)
{
    bool has_renamed = false;
    FOR_EACH (entry, kept->sections) {
        size_t callee;
        if (names_uninlined_callee(charger->profile->header.family, entry) &&
            find_node(charger, entry->name, &callee) && !charger->nodes[callee].is_kept) {
            TRY(add_size(charger, &entry->name));
            has_renamed = true;
        }
    }
    if (has_renamed)
        sections_fold(&kept->sections);
    return NULL;
}

/* `lists` are by record. A callee is named at a call if it has most of the row's count there. */
static struct error *add_traced(struct charger *charger, entry_vector *lists,
                                const struct edge *edge, double *row)
{
    const struct family *family = charger->profile->header.family;
    for (size_t i = 0; i < charger->tracers.length; i++) {
        const struct tracer *tracer = &charger->tracers.items[i];
        double calls = row[charger->weights + i];
        struct section_entry entry = {SECTION_OUTSIDE, tracer->key, tracer->name, edge->index,
                                      round_count(calls)};
        size_t record = edge->caller;
        if (calls < tracer->calls / 100)
            continue;
        if (tracer->key) {
            double *all = &row[cost_weight_of(family, tracer->key) - family->weights.items];
            if (calls <= *all / 2)
                continue;
            *all = MAX_OF(*all - (double)entry.count, 0);
            TRY(add_size(charger, &entry.name));
        } else {
            entry = (struct section_entry){SECTION_REACHED, KEY_CALLS,
                                           charger->profile->methods.items[edge->caller].name,
                                           edge->index, entry.count};
            find_node(charger, tracer->name, &record);
        }
        TRY_ALLOCATE(VECTOR_PUSH(&lists[record], entry));
    }
    return NULL;
}

/* Moves the entries into the sections. */
static struct error *store(struct arena *arena, entry_vector *entries, section_list *sections)
{
    if (!entries->length)
        return NULL;
    FOR_EACH (entry, *sections)
        TRY_ALLOCATE(VECTOR_PUSH(entries, *entry));
    section_list all = {entries->items, entries->length};
    sections_fold(&all);
    entries->length = 0;
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, sections, all));
    return NULL;
}

static struct error *store_charges(struct charger *charger)
{
    struct profile *profile = charger->profile;
    CLEANUP(memory_release)
    entry_vector *lists = memory_allocate(profile->methods.length + 1, sizeof *lists);
    TRY_ALLOCATE(lists);
    size_t whole = profile->methods.length;
    struct error *error = add_untraced(charger, &lists[whole]);
    for (size_t i = 0; !error && i < charger->edges.length; i++) {
        const struct edge *edge = &charger->edges.items[i];
        double *row = charger->charged + i * charger->keys;
        error = add_traced(charger, lists, edge, row);
        error = error
                    ? error
                    : add_row(charger, &lists[edge->caller],
                              (struct section_entry){.tag = SECTION_OUTSIDE, .index = edge->index},
                              row);
    }
    for (size_t i = 0; i <= whole; i++) {
        section_list *sections =
            i < whole ? &profile->methods.items[i].sections : &profile->header.sections;
        error = error ? error : store(&profile->arena, &lists[i], sections);
        vector_release(&lists[i]);
    }
    return error;
}

struct error *charge_left_out(struct profile *profile, const bool *is_kept)
{
    size_t count = profile->methods.length;
    CLEANUP(charger_deinit)
    struct charger charger = {profile, .weights = profile->header.family->weights.length};
    TRY_ALLOCATE(charger.nodes = memory_allocate(count, sizeof *charger.nodes));
    for (size_t i = 0; i < count; i++) {
        const char *name = profile->methods.items[i].name;
        struct name_entry *entry = name_table_add(&charger.by_name, NULL, name, strlen(name));
        TRY_ALLOCATE(entry);
        entry->number = entry->number ? entry->number : i + 1;
        charger.nodes[i].is_kept = is_kept[i];
    }
    TRY(choose_tracers(profile, is_kept, &charger.by_name, &charger.tracers));
    size_t keys = charger.keys = charger.weights + charger.tracers.length;
    TRY_ALLOCATE((charger.held = memory_allocate(count, keys * sizeof(double))) &&
                 (charger.untraced = memory_allocate(count + 1, keys * sizeof(double))));
    for (size_t i = 0; i < count; i++) {
        struct profiling_info *info = &profile->methods.items[i];
        if (is_kept[i])
            trace_callbacks(&charger, info);
        TRY(is_kept[i] ? add_sizes(&charger, info) : add_left_out(&charger, info));
    }
    TRY(find_ways_out(&charger));
    TRY_ALLOCATE(charger.charged = memory_allocate(charger.edges.length, keys * sizeof(double)));
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        for (size_t i = charger.nearest_first.length; i--;)
            pass_on(&charger, charger.nearest_first.items[i], pass == MOST_PASSES);
    }
    for (size_t i = 0; i < count; i++) /* a cycle that nothing is known to call */
        add_share(charger.untraced + i * keys, charger.held + i * keys, keys, 1);
    return store_charges(&charger);
}
