/* Stage 4: changes with their evidence and cost, in order, each beneath the one that causes it. */
#pragma once

#include "findings/comparison.h"

/* Adds a change for each claim on the subject, but a note only if it may be shown. */
MUST_CHECK struct error *explain_claims(struct comparison *comparison);

/* Findings before notes, and the costliest first. No change may have a cause yet. */
void sort_changes(struct comparison *comparison);

/* After all subjects: sorts the changes, costliest first, and sets their causes. */
MUST_CHECK struct error *explain_causes(struct comparison *comparison);

/* For rules on whole methods: "12% of the work (5,000 a run)", and the reasons to deoptimize. */
evidence_writer put_work_evidence, put_method_reasons;
