/* Each subject is measured, the family decides what its compiler does, and doubts are weighed. */
#include "findings/findings.h"

#include "findings/accept.h"
#include "findings/bytes.h"
#include "findings/decide.h"
#include "findings/decide_cost.h"
#include "findings/explain.h"
#include "findings/measure.h"
#include "findings/publish.h"
#include "findings/remarks.h"
#include "findings/repeat.h"
#include "findings/rise.h"
#include "findings/time.h"
#include "findings/weigh.h"

/* Subjects go through the stages one at a time, so that no stage's results pile up in memory. */
static struct error *judge_subjects(struct comparison *comparison, const struct subject *subjects,
                                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        turn_to(comparison, &subjects[i]);
        TRY(measure_subject(comparison));
        if (subject_is_unlisted(comparison))
            continue;
        TRY(decide_claims(comparison));
        if (!comparison->claims.length)
            continue;
        weigh_claims(comparison);
        TRY(explain_claims(comparison));
    }
    return NULL;
}

static struct error *judge_cost(struct comparison *comparison, const struct subject *subject)
{
    turn_to(comparison, subject);
    comparison->claims.length = comparison->outcomes.length = 0;
    TRY(comparison->judge->decide_cost(comparison));
    weigh_claims(comparison);
    return explain_claims(comparison);
}

static struct error *judge_methods_and_sites(struct comparison *comparison)
{
    subject_list *sites = &comparison->site_pairs;
    FOR_EACH (methods, comparison->pairing->pairs) {
        if (latest_info(methods)->is_skimmed) {
            comparison->warm_sites += methods->new_info->tally.warm_on_both;
            comparison->cooled_sites += methods->new_info->tally.cooled;
            continue;
        }
        struct subject whole = subject_of_methods(methods);
        TRY(judge_subjects(comparison, &whole, 1));
        TRY(pair_sites(comparison->pairing, methods, sites));
        TRY(judge_subjects(comparison, sites->items, sites->length));
    }
    TRY(pair_strays(comparison->pairing, comparison->options->policy, sites));
    return judge_subjects(comparison, sites->items, sites->length);
}

struct error *find_changes(struct findings *findings, struct pairing *pairing,
                           const struct ledger *ledger, const struct time_ledger *times,
                           const struct verdict *verdict)
{
    CLEANUP(comparison_deinit)
    struct comparison comparison = comparison_start(findings, pairing, ledger);
    comparison.times = times;
    comparison.verdict = verdict;
    measure_profiles(&comparison);
    if (pairing_has_live_side(pairing) && comparison.judge->compare_live) {
        TRY(comparison.judge->compare_live(&comparison));
        sort_changes(&comparison);
        TRY(accept_changes(&comparison));
        return publish_changes(&comparison);
    }
    TRY(judge_methods_and_sites(&comparison));
    TRY(ledger->has_cost ? for_each_cost_subject(&comparison, judge_cost) : NULL);
    TRY(doubt_unrepeated(&comparison));
    TRY(show_where_bytes_changed(&comparison));
    TRY(ledger->has_cost && verdict ? show_where_cost_rose(&comparison) : NULL);
    TRY(make_room_for_time(&comparison));
    TRY(explain_causes(&comparison));
    TRY(remark_on_limits(&comparison));
    TRY(accept_changes(&comparison));
    if (ledger->has_cost && verdict)
        mark_brief_findings(&comparison);
    TRY(explain_time(&comparison));
    return publish_changes(&comparison);
}
