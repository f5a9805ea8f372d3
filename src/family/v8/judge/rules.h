/* Every change that a diff of V8's profiles can report. docs/findings.md lists them. */
#pragma once

#include "findings/rule.h"

enum v8_rule {
    ACCESS_POLYMORPHIC,
    ACCESS_MEGAMORPHIC,
    ACCESS_MONOMORPHIC,
    ACCESS_BACK_TO_POLYMORPHIC,
    ACCESS_MORE_SHAPES,
    ACCESS_FEWER_SHAPES,
    DICTIONARY_NEW,
    DICTIONARY_GONE,
    SLOW_ACCESS_ROSE,
    SLOW_ACCESS_FELL,
    OUTSIDE_ACCESSES_ROSE,
    OUTSIDE_ACCESSES_FELL,
    DEOPTIMIZATION_NEW,
    DEOPTIMIZATION_REPEATS,
    DEOPTIMIZATION_FELL,
    WORK_ROSE,
    WORK_FELL,
    CALLEES_ROSE,
    CALLEES_FELL,
    V8_RULE_COUNT
};

extern const struct rule v8_rules[V8_RULE_COUNT];
