#include "findings/comparison.h"

#include "findings/judge.h"

struct comparison comparison_start(struct findings *findings, struct pairing *pairing,
                                   const struct ledger *ledger)
{
    const struct profile_header *old_header = &ledger->profiles[OLD]->header,
                                *new_header = &ledger->profiles[NEW]->header;
    return (struct comparison){.findings = findings,
                               .options = ledger->options,
                               .pairing = pairing,
                               .ledger = ledger,
                               .judge = old_header->family->judge,
                               .headers = {old_header, new_header},
                               .sources_differ = producers_count_differently(
                                   &old_header->producer, &new_header->producer)};
}

void comparison_deinit(struct comparison *comparison)
{
    vector_release(&comparison->site_pairs);
    vector_release(&comparison->outcomes);
    vector_release(&comparison->claims);
    vector_release(&comparison->changes);
    vector_release(&comparison->remarks);
    buffer_deinit(&comparison->text);
}

void turn_to(struct comparison *comparison, const struct subject *subject)
{
    bool same_methods = comparison->infos[OLD] == subject->infos[OLD] &&
                        comparison->infos[NEW] == subject->infos[NEW];
    for (enum side side = OLD; side < SIDES; side++) {
        comparison->infos[side] = subject->infos[side];
        comparison->sites[side] = subject->sites[side];
    }
    comparison->moved = subject->moved;
    if (!same_methods)
        comparison->is_edited = subject->infos[OLD] && subject->infos[NEW] &&
                                code_was_edited(subject->infos[OLD], subject->infos[NEW]);
    if (!same_methods)
        policy_thresholds(comparison->options->policy, subject_name(comparison),
                          comparison->thresholds);
}
