#include "suite/expectation.h"

#include "model/cost.h"
#include "model/describe.h"
#include "model/selection.h"

struct checker {
    const struct expectation *expectation;
    const struct policy *policy;
    struct locator *locator;
    unmet_list *unmet;
    struct buffer what, evidence;
};

static void checker_deinit(struct checker *checker)
{
    buffer_deinit(&checker->what);
    buffer_deinit(&checker->evidence);
}

/* Takes the two texts. `info` may be NULL. */
static struct error *add_unmet(struct checker *checker, const struct profiling_info *info,
                               int32_t index)
{
    struct unmet unmet = {0};
    TRY(buffer_take(&checker->what, checker->locator->arena, &unmet.what));
    TRY(buffer_take(&checker->evidence, checker->locator->arena, &unmet.evidence));
    TRY(info ? locator_find(checker->locator, info, index, &unmet.place) : NULL);
    TRY_ALLOCATE(VECTOR_PUSH(checker->unmet, unmet));
    return NULL;
}

static bool is_warm(const struct checker *checker, const struct profiling_info *info,
                    uint64_t count)
{
    double thresholds[THRESHOLD_COUNT];
    policy_thresholds(checker->policy, info->name, thresholds);
    return (double)count >= thresholds[MIN_SAMPLES];
}

/* A typo, or a method that was renamed, must not pass for a promise that is kept. */
static struct error *add_unmatched(struct checker *checker, const char *noun, bool has_method)
{
    const struct expectation *expectation = checker->expectation;
    put_format(&checker->what, "expected a warm %s '%s'", noun, expectation->method);
    if (expectation->op)
        put_format(&checker->what, " with the op '%s'", expectation->op);
    put_string(
        &checker->evidence,
        has_method
            ? "nothing there matches, or it ran too rarely to judge; profdump --explain shows it"
            : "no method matches; a glob must match the whole name, as in '*.parse*', and a method "
              "may be left out by 'include' or run too rarely");
    return add_unmet(checker, NULL, WHOLE);
}

static struct error *check_property(struct checker *checker)
{
    static const char *const words[] = {"monomorphic", "at most bimorphic", "inlined"};
    const struct expectation *expectation = checker->expectation;
    const struct profile *profile = checker->locator->profile;
    const struct family *family = profile->header.family;
    bool has_method = false, has_site = false;
    FOR_EACH (info, profile->methods) {
        if (!glob_matches(expectation->method, info->name))
            continue;
        has_method = true;
        FOR_EACH (site, info->sites) {
            if (!family->has_property || !is_warm(checker, info, site->count) ||
                (expectation->op && !(site->op && glob_matches(expectation->op, site->op))))
                continue;
            enum property_answer answer =
                family->has_property(&profile->header, info, site, expectation->property);
            has_site |= answer != PROPERTY_DOES_NOT_APPLY;
            if (answer != PROPERTY_FAILS)
                continue;
            put_format(&checker->what, "expected %s #%d to be %s", info->name, site->index,
                       words[expectation->property]);
            put_site_account(&checker->evidence, &profile->header, info, site);
            TRY(add_unmet(checker, info, site->index));
        }
    }
    return has_site ? NULL : add_unmatched(checker, "site in", has_method);
}

/*
 * Objects and arrays add up, but one exception may be counted as a throw, a trace and a catch.
 * `busiest` gets the place with the most.
 */
static double count_events(const struct family *family, const struct profiling_info *info,
                           enum cost_part part, int32_t *busiest)
{
    double total = 0;
    uint64_t most = 0;
    FOR_EACH (weight, family->weights) {
        double count = 0;
        FOR_EACH (entry, info->sections) {
            if (weight->part != part || !weight->advice || strcmp(entry->key, weight->key) != 0 ||
                (strcmp(entry->tag, SECTION_COST) != 0 && strcmp(entry->tag, SECTION_OUTSIDE) != 0))
                continue;
            count += (double)entry->count;
            *busiest = entry->count > most ? entry->index : *busiest;
            most = MAX_OF(most, entry->count);
        }
        total = part == COST_EXCEPTIONS ? MAX_OF(total, count) : total + count;
    }
    return total;
}

static bool counts_part(const struct profile_header *header, enum cost_part part)
{
    bool counts = false;
    FOR_EACH (weight, header->family->weights)
        counts |= weight->part == part;
    return counts && profile_has_cost(header);
}

/* `methods` has those that match, and each bears the cost of all others that it calls. */
static struct error *check_limit(struct checker *checker, const struct profile *methods,
                                 enum cost_part part, double limit)
{
    /* Counts are scaled up from part of a run, and a first call may fill a cache. */
    const double tolerance = 1.02, least_rate = 0.001;
    const char *noun = part == COST_ALLOCATION ? "allocations" : "exceptions";
    bool has_warm = false;
    if (limit < 0)
        return NULL;
    if (!counts_part(&methods->header, part)) {
        put_format(&checker->what, "expected at most %g %s for each call of '%s'", limit, noun,
                   checker->expectation->method);
        put_string(&checker->evidence, "this profile does not count them");
        return add_unmet(checker, NULL, WHOLE);
    }
    FOR_EACH (info, methods->methods) {
        int32_t busiest = WHOLE;
        if (!is_warm(checker, info, profiling_info_work(info)))
            continue;
        has_warm = true;
        double rate = count_events(methods->header.family, info, part, &busiest) /
                      (double)MAX_OF(info->invocations, 1);
        if (rate <= limit * tolerance + least_rate)
            continue;
        put_format(&checker->what, "expected at most %g %s for each call of %s", limit, noun,
                   info->name);
        put_format(&checker->evidence, "it has %.*f, with those of the methods that it calls",
                   rate < 0.1 ? 4 : 2, rate);
        TRY(add_unmet(checker, info, busiest));
    }
    return has_warm ? NULL : add_unmatched(checker, "method", methods->methods.length);
}

static struct error *check_limits(struct checker *checker)
{
    const struct expectation *expectation = checker->expectation;
    const struct profile *profile = checker->locator->profile;
    const char *glob = expectation->method;
    CLEANUP(profile_deinit) struct profile methods = {.header = profile->header};
    FOR_EACH (info, profile->methods)
        TRY_ALLOCATE(VECTOR_PUSH(&methods.methods, *info));
    TRY(selection_apply(&(struct selection){.include = {&glob, 1}}, &methods));
    TRY(check_limit(checker, &methods, COST_ALLOCATION, expectation->allocations));
    return check_limit(checker, &methods, COST_EXCEPTIONS, expectation->exceptions);
}

struct error *expectations_check(expectation_list expectations, const struct policy *policy,
                                 struct locator *locator, unmet_list *unmet)
{
    CLEANUP(checker_deinit)
    struct checker checker = {.policy = policy, .locator = locator, .unmet = unmet};
    FOR_EACH (expectation, expectations) {
        checker.expectation = expectation;
        TRY(expectation->has_property ? check_property(&checker) : NULL);
        TRY(expectation->allocations >= 0 || expectation->exceptions >= 0 ? check_limits(&checker)
                                                                          : NULL);
    }
    return NULL;
}
