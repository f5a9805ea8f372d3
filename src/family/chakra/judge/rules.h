/* Every change that a diff of ChakraCore profiles can report. docs/findings.md lists them. */
#pragma once

#include "findings/rule.h"

enum chakra_rule {
    VALUE_WIDENED,
    VALUE_CHANGED,
    VALUE_NARROWED,
    IMPLICIT_CALLS_GAINED,
    IMPLICIT_CALLS_CHANGED,
    IMPLICIT_CALLS_LOST,
    SLOT_POLYMORPHIC,
    SLOT_MONOMORPHIC,
    TARGET_CHANGED,
    FLAGS_CHANGED,
    SLOT_APPEARED,
    SLOT_DISAPPEARED,
    PARAMETERS_CHANGED,
    OPTIMISATION_DISABLED,
    OPTIMISATION_ENABLED,
    FUNCTION_APPEARED,
    FUNCTION_DISAPPEARED,
    CHAKRA_RULE_COUNT
};

extern const struct rule chakra_rules[CHAKRA_RULE_COUNT];
