#include "family/chakra/judge/rules.h"

#include "findings/explain.h"

static void put_presence(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    put_string(out, !info                           ? "absent"
                    : profiling_info_has_data(info) ? "has profile data"
                                                    : "no profile data");
}

const struct rule chakra_rules[CHAKRA_RULE_COUNT] = {
    [VALUE_WIDENED] = {"value-widened", CHANGE_VALUE_TYPE, SEVERITY_REGRESSION,
                       "value type widened",
                       "The JIT can specialise less here, and must handle more kinds of value.",
                       NULL, NULL},
    [VALUE_CHANGED] = {"value-changed", CHANGE_VALUE_TYPE, SEVERITY_CHANGE, "value type changed",
                       "The JIT will specialise for a different kind of value here.", NULL, NULL},
    [VALUE_NARROWED] = {"value-narrowed", CHANGE_VALUE_TYPE, SEVERITY_IMPROVEMENT,
                        "value type narrowed",
                        "The JIT can specialise for fewer kinds of value here.", NULL, NULL},
    [IMPLICIT_CALLS_GAINED] =
        {"implicit-calls-gained", CHANGE_IMPLICIT_CALLS, SEVERITY_REGRESSION,
         "implicit calls gained",
         "Script code may now run here unseen, so the JIT cannot hoist or reuse values across it.",
         NULL, NULL},
    [IMPLICIT_CALLS_CHANGED] = {"implicit-calls-changed", CHANGE_IMPLICIT_CALLS, SEVERITY_CHANGE,
                                "implicit calls changed",
                                "Script code runs here unseen for a different reason.", NULL, NULL},
    [IMPLICIT_CALLS_LOST] = {"implicit-calls-lost", CHANGE_IMPLICIT_CALLS, SEVERITY_IMPROVEMENT,
                             "implicit calls lost",
                             "The JIT may now hoist and reuse values across this code.", NULL,
                             NULL},
    [SLOT_POLYMORPHIC] = {"slot-polymorphic", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                          "site went polymorphic",
                          "The JIT can no longer assume one target or object shape here.", NULL,
                          NULL},
    [SLOT_MONOMORPHIC] = {"slot-monomorphic", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                          "site became monomorphic",
                          "The JIT can now assume one target or object shape here.", NULL, NULL},
    [TARGET_CHANGED] = {"target-changed", CHANGE_RECEIVER, SEVERITY_CHANGE, "call target changed",
                        "The JIT will inline a different function here.", NULL, NULL},
    [FLAGS_CHANGED] = {"flags-changed", CHANGE_SITE, SEVERITY_CHANGE, "site's flags changed",
                       "The JIT picks its fast paths here by these flags.", NULL, NULL},
    [SLOT_APPEARED] = {"slot-appeared", CHANGE_SITE, SEVERITY_CHANGE, "site appeared",
                       "The function's code has changed.", NULL, NULL},
    [SLOT_DISAPPEARED] = {"slot-disappeared", CHANGE_SITE, SEVERITY_CHANGE, "site disappeared",
                          "The function's code has changed.", NULL, NULL},
    [PARAMETERS_CHANGED] = {"parameters-changed", CHANGE_SITE, SEVERITY_CHANGE,
                            "parameter count changed", "The function's code has changed.", NULL,
                            NULL},
    [OPTIMISATION_DISABLED] = {"optimisation-disabled", CHANGE_DEOPTIMIZATION, SEVERITY_REGRESSION,
                               "new deoptimization",
                               "Compiled code was thrown away here, and is compiled again without "
                               "the optimisation that failed.",
                               NULL, put_method_reasons},
    [OPTIMISATION_ENABLED] = {"optimisation-enabled", CHANGE_DEOPTIMIZATION, SEVERITY_IMPROVEMENT,
                              "deoptimization is gone",
                              "Compiled code is no longer thrown away for this reason.", NULL,
                              put_method_reasons},
    [FUNCTION_APPEARED] = {"function-appeared", CHANGE_METHOD, SEVERITY_CHANGE, "function appeared",
                           "The JIT has a profile of this function on one side only.", NULL,
                           put_presence},
    [FUNCTION_DISAPPEARED] = {"function-disappeared", CHANGE_METHOD, SEVERITY_CHANGE,
                              "function disappeared",
                              "The JIT has a profile of this function on one side only.", NULL,
                              put_presence},
};
