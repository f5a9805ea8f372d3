/* A baseline never passes what its full profile fails, nor fails what that passes. */
#include "support/costs.h"

#include "diff/bless.h"
#include "render/render.h"

#include <math.h>
#include <stdlib.h>

enum { METHODS = 40, TRIALS = 150 };

struct method {
    double calls, bytecodes, objects, table_calls; /* the last three for each call */
    int caller, code;
    bool is_gone;
};

struct program {
    struct method methods[METHODS];
    double untraced;
};

static unsigned short seed[3];

static double uniform(void)
{
    return erand48(seed);
}

static int pick(int count)
{
    return (int)(uniform() * count);
}

/* Costs range over several orders of magnitude, so that a baseline lists about half the methods. */
static struct program random_program(void)
{
    struct program program = {.untraced = 1e7 * uniform()};
    for (int i = 0; i < METHODS; i++)
        program.methods[i] = (struct method){i ? 2000 * pow(10, 2 * uniform()) : 1,
                                             i ? pow(10, 3 * uniform()) : 1e6,
                                             pick(4) ? 0 : uniform(),
                                             pick(6) ? 0 : uniform(),
                                             .caller = i ? pick(i) : -1,
                                             .is_gone = i && !pick(10)};
    return program;
}

static void edit(struct program *program)
{
    struct method *a = &program->methods[1 + pick(METHODS - 1)],
                  *b = &program->methods[1 + pick(METHODS - 1)];
    double factor = pow(4, uniform() * 2 - 0.8), part = uniform();
    a->code++;
    switch (pick(7)) {
    case 0: /* work moves to another method */
        b->bytecodes += a->bytecodes * part * a->calls / b->calls;
        a->bytecodes *= 1 - part;
        b->code++;
        break;
    case 1:
        a->table_calls += part;
        break;
    case 2:
        a->is_gone = !a->is_gone;
        break;
    case 3:
        a->calls *= factor;
        break;
    case 4:
        program->untraced *= factor;
        break;
    case 5: /* all the small methods at once */
        for (int i = 1; i < METHODS; i++)
            program->methods[i].bytecodes *= program->methods[i].bytecodes < 20 ? factor : 1;
        break;
    default:
        a->bytecodes *= factor;
    }
}

static struct profile *profile_of(const struct program *program)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    for (int i = 0; i < METHODS; i++) {
        const struct method *method = &program->methods[i];
        if (method->is_gone)
            continue;
        put_format(&text,
                   "- {name: m%d, code_hash: %d, invocations: %.0f, sections: [{tag: cost, key: "
                   "bytecodes, count: %.0f}, "
                   "{tag: cost, key: object, index: 2, count: %.0f}, {tag: cost, key: itable, "
                   "index: 5, count: %.0f}, %s]}\n",
                   i, 1000 * i + method->code, method->calls, method->calls * method->bytecodes,
                   method->calls * method->objects, method->calls * method->table_calls,
                   i ? called_by(formatted("m%d", method->caller), i, (unsigned)method->calls)
                     : "");
    }
    put_format(&text,
               "sections: [{tag: estimate, key: version, name: '2', count: 1}, {tag: untraced, "
               "key: bytecodes, count: %.0f}]",
               program->untraced);
    return costed(buffer_string(&text));
}

static struct profile *stored(struct profile *profile)
{
    struct profile *result = loaded(rendered(render_baseline, profile));
    profile_deinit(profile);
    return result;
}

static const char *random_policy(void)
{
    static const char *const narrowings[] = {"", ", kind: work", ", kind: morphism", ", index: 5"};
    return pick(2) ? NULL
                   : formatted("accept: [{method: 'm*%d', reason: planned%s}]", pick(10),
                               narrowings[pick(LENGTH_OF(narrowings))]);
}

/* The baseline is the first of one program, and then blessed for an edited one. */
static void try_one(unsigned rulings[][RULING_UNJUDGED + 1])
{
    const struct diff_options options = {
        .has_budget = true, .budget = pick(2) ? 0.02 : 0.1 * uniform(), .new_name = "new"};
    struct program program = random_program();
    struct profile first = {0}, blessed = {0};
    assert_ok(bless_whole(profile_of(&program), &options, &first));
    edit(&program);
    const struct profile *full = profile_of(&program);
    assert_ok(bless_profile(diffed_with(stored(&first), full, options, NULL), &blessed));
    const struct profile *baseline = stored(&blessed);
    ck_assert_double_eq_tol(diffed_with(baseline, full, options, NULL)->ledger.impact, 0, 1e-9);
    for (int edits = 1 + pick(4); edits--;)
        edit(&program);
    const char *policy = random_policy();
    const struct profile *run = profile_of(&program);
    const struct diff *by_baseline = diffed_with(baseline, run, options, policy);
    rulings[diffed_with(full, run, options, policy)->verdict.ruling][by_baseline->verdict.ruling]++;
    ck_assert(!diff_failed(by_baseline) || by_baseline->findings.totals[SEVERITY_REGRESSION]);
}

TEST(no_baseline_contradicts_its_full_profile)
{
    unsigned rulings[RULING_UNJUDGED + 1][RULING_UNJUDGED + 1] = {0};
    seed[0] = 19;
    for (int trial = 0; trial < TRIALS; trial++)
        try_one(rulings);
    ck_assert_uint_eq(rulings[RULING_PASS][RULING_FAIL], 0);
    ck_assert_uint_eq(rulings[RULING_FAIL][RULING_PASS], 0);
    /* A baseline that never gave a verdict would contradict nothing either. */
    ck_assert_uint_gt(rulings[RULING_PASS][RULING_PASS], TRIALS / 4);
    ck_assert_uint_gt(rulings[RULING_FAIL][RULING_FAIL], TRIALS / 8);
    ck_assert_uint_lt(rulings[RULING_PASS][RULING_UNJUDGED] + rulings[RULING_FAIL][RULING_UNJUDGED],
                      TRIALS / 5);
}
END_TEST
