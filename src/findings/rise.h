/* Which findings answer the question that a budget's verdict raises: where did the cost rise? */
#pragma once

#include "findings/comparison.h"

/* The rules that hold for any family with a cost. */
enum { UNTRACED_ROSE, SMALL_METHODS_ROSE, CALLBACK_EDITED, RISE_RULE_COUNT };
extern const struct rule rise_rules[RISE_RULE_COUNT];

/* Before the causes are traced: adds findings until they explain a failure. */
MUST_CHECK struct error *show_where_cost_rose(struct comparison *comparison);

/* After the policy: the findings that do not explain a rise get only a line. */
void mark_brief_findings(struct comparison *comparison);
