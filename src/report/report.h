/* Writing a diff. A new format is one report_ function, and a row in the table in report.c. */
#pragma once

#include "base/escape.h"
#include "diff/diff.h"

/* Appends to `out`. Only formats for terminals heed `color`. */
typedef struct error *diff_renderer(struct buffer *out, const struct diff *diff, bool color);

MUST_CHECK diff_renderer report_text, report_json, report_markdown, report_github, report_html,
    report_unified, report_policy;

/* report_html() without the page around it. */
MUST_CHECK struct error *put_diff_html(struct buffer *out, const struct diff *diff, bool is_alone);

/* report_markdown() without its heading, as one of `among` diffs that share a comment. */
MUST_CHECK struct error *put_diff_markdown(struct buffer *out, const struct diff *diff,
                                           size_t among);

/* The format called `name`; without a name, the one that `path`'s extension implies, or text. */
MUST_CHECK struct error *report_choose(const char *name, const char *path, diff_renderer **render);

/* Wording that the formats share. Names in it are not escaped. */

/* By enum ruling: "fail", and "FAIL". */
extern const char *const ruling_names[], *const ruling_labels[];

/* "1 regression, 0 changes, 0 improvements in 52 methods compared" */
void put_diff_totals(struct buffer *out, const struct diff *diff);

/* "Measured time: +9.1% (+7.2% to +11.0%, in 6 runs of each side), over the budget of 2%. ..." */
void put_measurement(struct buffer *out, const struct diff *diff);

/*
 * That, if anything was timed, and `between`. Then "Estimated cost: +12.3% (dispatch +10.1%, work
 * +2.2%)." Nothing without a cost.
 */
void put_cost_summary(struct buffer *out, const struct diff *diff, const char *between);

/*
 * "Slower by an estimated 12.3%, most of all at Shop.java:8. Fix it there, ...": whether, how much,
 * where, and what to do. Only for a diff that has an answer.
 */
void put_answer(struct buffer *out, const struct diff *diff);

/* Without a budget on cost, nothing says whether the run is slower. */
static inline bool diff_has_answer(const struct diff *diff)
{
    return diff->ledger.has_cost && diff->options.has_budget;
}

/* "call went megamorphic, +12.3%" */
void put_change_title(struct buffer *out, const struct change *change);

/* "Shop.pay(Shop$Order)int #8", or "test2 Elem #7". */
void put_change_place(struct buffer *out, const struct change *change);

/* "199,744" for one run, or "unknown". */
void put_samples_of(struct buffer *out, const struct profiling_info *info, const struct site *site);

/* "new type: Flat is created in Tolls.<clinit>, at Tolls.java:12" */
void put_change_lead(struct buffer *out, const struct diff *diff, const struct lead *lead);

/* The changes that follow from this one, which stand right after it. */
size_t count_followers(const struct diff *diff, const struct change *change);
