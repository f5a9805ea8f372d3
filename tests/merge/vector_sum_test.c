/* A merge of .profb files must give the bytes that combine_infos() alone would, on any path. */
#include "support/profiles.h"

#include "merge/stream.h"
#include "model/combine.h"
#include "packed/writer.h"

enum { SEEDS = 40, MOST_RUNS = 4 };

/* `code` decides the shape of a generated method, and `run` its counts. */
struct generator {
    struct buffer out;
    uint64_t code, run;
};

/* Small ones tie, and fall short of the samples that a spread needs. */
static unsigned some_count(struct generator *generator)
{
    static const unsigned scales[] = {1, 3, 120, 5000, 900000000};
    unsigned scale = scales[random_below(&generator->run, LENGTH_OF(scales))];
    return random_below(&generator->run, scale);
}

static void put_type_site(struct generator *generator)
{
    struct buffer *out = &generator->out;
    unsigned types = random_below(&generator->code, 4), first = random_below(&generator->code, 50),
             form = random_below(&generator->code, 4);
    unsigned long long total = 0;
    put_string(out, "kind: type, types: [");
    for (unsigned type = 0; type < types; type++) {
        unsigned count = some_count(generator);
        total += count;
        put_format(out, "{name: T%02u, count: %u},", first + type, count);
    }
    put_char(out, ']');
    if (form)
        put_format(out, ", count: %llu", total + some_count(generator));
    if (form > 1)
        put_format(out, ", morphism: %u, failed: %u", types + form - 2, some_count(generator));
    if (random_below(&generator->code, 3))
        return;
    unsigned a = some_count(generator), b = some_count(generator);
    put_format(out, ", other_callees: 5, callees: [{name: f, count: %u}, {name: g, count: %u}]", a,
               b);
}

static void put_site(struct generator *generator, unsigned index)
{
    struct buffer *out = &generator->out;
    unsigned kind = random_below(&generator->code, 6), a = some_count(generator),
             b = some_count(generator);
    put_format(out, "  - {index: %u, line: %u, ", index, index + 1);
    if (kind == 0)
        put_format(out, "kind: branch, op: ifeq, count: %u, taken: %u", a + b, a);
    else if (kind == 1) /* the same share in every run, so that no spread is stored */
        put_format(out, "kind: branch, count: %u, taken: %u", a / 4 * 4 + 400, a / 4 + 100);
    else if (kind == 2)
        put_format(out, "kind: switch, count: %u, arms: [%u, 0, %u]", a + b, a, b);
    else if (kind == 3)
        put_format(out, "kind: call, count: %u, exception_seen: false", a);
    else
        put_type_site(generator);
    if (!random_below(&generator->code, 4))
        put_string(out, ", traps: {class_check: 1}");
    put_string(out, "}\n");
}

static void put_method(struct generator *generator, unsigned method)
{
    struct buffer *out = &generator->out;
    unsigned counts[6];
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        counts[i] = some_count(generator);
    put_format(out, "- name: m%04u\n  code_hash: 1\n  exception_seen: false\n", method);
    if (random_below(&generator->code, 4))
        put_format(out, "  invocations: %u\n  deoptimizations: {Gone: %u}\n", counts[0], counts[1]);
    put_string(out, "  sites:\n");
    for (unsigned site = 0; site < 4; site++)
        put_site(generator, 5 * site);
    put_format(
        out,
        "  sections: [{tag: later, key: a, count: %u}, {tag: later, index: 5, key: b, name: "
        "N, count: 1}]\n"
        "  contexts:\n"
        "  - {kind: conditional, bci: 1, callers: [{method: m0000, bci: 2}], entries: "
        "[{target: 9, successor: 1, count: %u}, {target: 4, successor: 0, count: 1}]}\n"
        "  - {kind: receivers, bci: 7, entries: [{type: A, count: %u}, {type: B, count: %u}]}\n",
        counts[2], counts[3], counts[4], counts[5]);
}

/* With `varies`, a run lacks some of the methods, and has other sites in some. */
static struct profile *generated(unsigned program, unsigned run, unsigned methods, bool varies)
{
    struct generator generator = {.run = (uint64_t)program << 32 | run};
    for (unsigned method = 0; method < methods; method++) {
        unsigned change = varies && method ? random_below(&generator.run, 8) : 2;
        generator.code = (uint64_t)program << 32 | (2 * method + (change == 1));
        if (change)
            put_method(&generator, method);
    }
    struct profile *profile = jvm_profile(buffer_string(&generator.out));
    buffer_deinit(&generator.out);
    return profile;
}

struct runs {
    const struct profile *profiles[MOST_RUNS];
    uint64_t weights[MOST_RUNS];
    size_t count;
};

static int compare_parts(const void *a, const void *b)
{
    return profiling_info_compare(((const struct weighted_info *)a)->info,
                                  ((const struct weighted_info *)b)->info);
}

/* Returns the notes. */
static unsigned add_in_the_model(const struct runs *runs, struct buffer *out)
{
    CLEANUP(profile_deinit) struct profile sum = {0};
    CLEANUP(vector_release) VECTOR(struct weighted_info) all = {0};
    unsigned notes = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const struct profile *run = runs->profiles[i];
        assert_ok(combine_headers(&sum.arena, &sum.header, &run->header, runs->weights[i], &notes));
        FOR_EACH (info, run->methods)
            ck_assert(VECTOR_PUSH(&all, (struct weighted_info){info, runs->weights[i]}));
    }
    SORT(all, compare_parts);
    for (size_t start = 0, end = 1; start < all.length; start = end++) {
        struct profiling_info info;
        while (end < all.length && !compare_parts(&all.items[start], &all.items[end]))
            end++;
        assert_ok(
            combine_infos(&sum.arena, &sum.header, all.items + start, end - start, &info, &notes));
        ck_assert(VECTOR_PUSH(&sum.methods, info));
    }
    assert_ok(render_profb(out, &sum));
    return notes;
}

/* Returns the sum, and how many of its methods were added as vectors. */
static struct profile *check_merge(struct runs runs, unsigned threads, size_t *vector_sums)
{
    CLEANUP(part_store_deinit) struct part_store store = {0};
    CLEANUP(buffer_deinit) struct buffer merged = {0};
    CLEANUP(buffer_deinit) struct buffer expected = {0};
    struct merge_notes notes = {0};
    for (size_t i = 0; i < runs.count; i++) {
        CLEANUP(buffer_deinit) struct buffer bytes = {0};
        struct packed_file file;
        assert_ok(render_profb(&bytes, runs.profiles[i]));
        assert_ok(packed_file_open(&file, "run", buffer_slice(&bytes)));
        assert_ok(part_store_add(&store, &file, runs.weights[i]));
    }
    assert_ok(merge_packed(&store, &(struct selection){0}, threads, &merged, &notes));
    buffer_deinit(&notes.differing_code);
    unsigned expected_notes = add_in_the_model(&runs, &expected);
    ck_assert_uint_eq(notes.bits & COMBINE_SATURATED, expected_notes & COMBINE_SATURATED);
    ck_assert_uint_eq(merged.length, expected.length);
    ck_assert(!memcmp(merged.data, expected.data, merged.length));
    *vector_sums = notes.vector_sums;
    return loaded_bytes(merged.data, merged.length);
}

/*
 * A method with deoptimizations takes the general path, since its sum gains entries for the runs.
 */
static size_t steady_methods(const struct profile *run)
{
    size_t count = 0;
    FOR_EACH (info, run->methods)
        count += !info->deoptimizations.length;
    return count;
}

TEST_LOOP(equal_shapes_add_as_vectors_with_weights_and_earlier_sums, SEEDS)
{
    enum { METHODS = 12 };
    unsigned program = (unsigned)_i;
    size_t first, second;
    struct profile *runs[MOST_RUNS];
    for (unsigned run = 0; run < MOST_RUNS; run++)
        runs[run] = generated(program, run, METHODS, false);
    struct profile *sum =
        check_merge((struct runs){{runs[0], runs[1], runs[2]}, {1, 7, 1}, 3}, 1, &first);
    ck_assert_uint_eq(first, steady_methods(runs[0]));
    struct profile *other = check_merge((struct runs){{runs[3]}, {2}, 1}, 1, &first);
    check_merge((struct runs){{other, sum, runs[1]}, {1, 3, 2}, 3}, 1, &second);
    check_merge((struct runs){{sum, sum}, {1000, 3}, 2}, 1, &second);
    ck_assert_uint_gt(second, 0);
}
END_TEST

TEST_LOOP(saturated_counts_and_moments_are_those_of_the_model, SEEDS)
{
    static const uint64_t weights[] = {9999999, 10000000, 40000000, UINT64_C(1) << 34, UINT64_MAX};
    size_t vector_sums;
    struct runs runs = {
        {generated((unsigned)_i, 1, 6, false), generated((unsigned)_i, 2, 6, false)},
        {weights[(size_t)_i % LENGTH_OF(weights)], 1},
        2};
    check_merge(runs, 1, &vector_sums);
    ck_assert_uint_eq(vector_sums,
                      runs.weights[0] == weights[0] ? steady_methods(runs.profiles[0]) : 0);
}
END_TEST

TEST(a_count_that_saturates_in_few_runs_is_that_of_the_model)
{
    size_t vector_sums;
    const struct profile *run =
        jvm_profile("- {name: a, sites: [{kind: call, index: 1, count: 10000000000000000000}]}\n"
                    "- {name: b, sites: [{kind: switch, index: 1, arms: [5000000000000000000, "
                    "5000000000000000000]}]}\n");
    check_merge((struct runs){{run, run}, {1, 1}, 2}, 1, &vector_sums);
    ck_assert_uint_eq(vector_sums, 0);
}
END_TEST

TEST(a_range_of_work_and_a_blank_site_are_those_of_the_model)
{
    size_t vector_sums;
    const struct profile *run =
        jvm_profile("- {name: a, invocations: 100, work: [0, 0]}\n"
                    "- {name: b, sites: [{kind: branch, index: 1, count: 5, taken: 1},"
                    " {kind: call, index: 1, count: 0}]}\n");
    check_merge((struct runs){{run, run}, {1, 1}, 2}, 1, &vector_sums);
    ck_assert_uint_eq(vector_sums, 2);
}
END_TEST

TEST(a_type_that_overtakes_another_leaves_the_shape_equal)
{
    const char *method = "- {name: m, sites: [{kind: type, index: 1, types: [%s]}]}";
    size_t vector_sums;
    const struct profile *sum = check_merge(
        (struct runs){
            {jvm_profile(replaced(method, "%s", "{name: A, count: 300}, {name: B, count: 100}")),
             jvm_profile(replaced(method, "%s", "{name: B, count: 900}, {name: A, count: 100}"))},
            {1, 1},
            2},
        1, &vector_sums);
    ck_assert_uint_eq(vector_sums, 1);
    ck_assert_str_eq(site_at(sum, "m", 1)->rows.items[0].name, "B");
}
END_TEST

TEST_LOOP(runs_that_differ_give_the_same_bytes_on_any_number_of_threads, 4)
{
    enum { METHODS = 4 * PACKED_BLOCK_RECORDS };
    struct runs runs = {.weights = {1, 2, 1}, .count = 3};
    for (unsigned run = 0; run < runs.count; run++)
        runs.profiles[run] = generated((unsigned)_i, run, run ? METHODS : METHODS / 3, true);
    size_t vector_sums;
    const struct profile *sum = check_merge(runs, 1 + (unsigned)_i, &vector_sums);
    ck_assert(vector_sums > 0 && vector_sums < sum->methods.length);
}
END_TEST

TEST_LOOP(every_stored_form_and_family_adds_as_in_the_model, 9)
{
    static const char *const paths[] = {
        "frozen/jvm-1.profb",     "frozen/chakra-1.profb", "frozen/dpl-1.profb",
        "frozen/jvm-2.profb",     "frozen/chakra-2.profb", "frozen/dpl-2.profb",
        "fixtures/tokens-17.txt", "fixtures/tokens.jvmci", "fixtures/app.iprof"};
    struct slice bytes = file_contents(formatted("tests/%s", paths[_i]));
    const struct profile *run = loaded_bytes(bytes.start, slice_length(bytes));
    size_t vector_sums;
    const struct profile *sum = check_merge((struct runs){{run, run}, {1, 4}, 2}, 2, &vector_sums);
    check_merge((struct runs){{run, sum}, {3, 2}, 2}, 1, &vector_sums);
}
END_TEST

TEST_LOOP(random_profiles_add_as_in_the_model, SEEDS)
{
    const struct family *family = families[_i % 3];
    struct runs runs = {.weights = {2, 1, 5}, .count = 3};
    for (unsigned run = 0; run < runs.count; run++)
        runs.profiles[run] = random_profile(family, (unsigned)_i, _i & 1 ? run : 0);
    size_t vector_sums;
    check_merge(runs, 1, &vector_sums);
}
END_TEST
