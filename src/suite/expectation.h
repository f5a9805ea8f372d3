/* A test's `expect`: what must hold of its run, whatever the baseline says. */
#pragma once

#include "base/document.h"
#include "policy/policy.h"
#include "source/locate.h"

struct expectation {
    const char *method, *op; /* globs; `op` may be NULL */
    bool has_property;
    enum site_property property;
    double allocations, exceptions; /* the most for each call; negative if there is no limit */
};

typedef SPAN(struct expectation) expectation_list;

MUST_CHECK struct error *expectations_read(struct document *document, struct arena *arena,
                                           expectation_list *expectations);

/* An expectation that does not hold somewhere. Its texts are not escaped. */
struct unmet {
    const char *what;     /* "expected a call in Lexer.next to be inlined" */
    const char *evidence; /* what the run shows instead */
    struct source_place place;
};

typedef VECTOR(struct unmet) unmet_list;

/* Checks against locator->profile. The texts go into its arena. */
MUST_CHECK struct error *expectations_check(expectation_list expectations,
                                            const struct policy *policy, struct locator *locator,
                                            unmet_list *unmet);
