/* The evidence for nulls, exceptions and traps. */
#include "family/jvm/judge/stages.h"

#include "model/baseline_words.h"
#include "model/describe.h"

void put_null_state(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_string(out, baseline_seen_words[comparison->sites[side]->null_seen]);
}

void put_exception_state(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_string(out, baseline_seen_words[profiling_info_exception_at(comparison->infos[side],
                                                                    comparison->sites[side])]);
}

void put_traps(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_reason_names(out, traps_on(comparison, side));
}
