#include "family/jvm/judge/judge.h"

#include "family/jvm/judge/live.h"
#include "family/jvm/judge/names.h"
#include "family/jvm/judge/stages.h"

const struct judge jvm_judge = {
    .rules = jvm_rules,
    .rule_count = JVM_RULE_COUNT,
    .pairing = {.naming = &jvm_naming,
                .site_key = jvm_site_key,
                .sites_are_related = jvm_sites_are_related,
                .sites_are_opposite = jvm_sites_are_opposite,
                .site_is_distinctive = jvm_site_is_distinctive,
                .site_can_move = jvm_site_can_move},
    .measure_site = jvm_measure_site,
    .decide_method = jvm_decide_method,
    .decide_site = jvm_decide_site,
    .decide_cost = jvm_decide_cost,

    .find_causes = jvm_find_causes,
    .remark = jvm_remark,
    .compare_live = jvm_compare_live,
    .judges_methods_apart = true,
    .blesses_in_part = true,
};
