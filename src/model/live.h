/*
 * A live profile: one that was read from a VM that went on running. Each read is a run. Counters
 * stop once the top tier takes a method over, so counts and shares are those of the warm-up, and
 * only the samples (kept_samples.h) say what is hot. It has a dispatch section but never a cost.
 *
 * Its producer has SOURCE_LIVE and MODE_TIERED. Its records and sites carry their own lines
 * (INFO_HAS_LINE, SITE_HAS_LINE), since the code's files may be on another machine.
 */
#pragma once

#include "model/profile.h"

/* Among the producer's sources. */
#define SOURCE_LIVE "live"

/* Of a method. Under KEY_RUNS, the reads that found it at the tier that the name gives: "4". */
#define SECTION_TIER "tier"

/* Of a method. Under KEY_FILE, the reads in which its class named this source file: "Map.java". */
#define SECTION_SOURCE "source"
#define KEY_FILE "file"

static inline bool profile_is_live(const struct profile_header *header)
{
    return names_contain(header->producer.sources, SOURCE_LIVE);
}

/* One read's entry for a method whose best code is of tier 0 (none) to 4. */
static inline struct section_entry tier_entry(unsigned tier)
{
    static const char *const names[] = {"0", "1", "2", "3", "4"};
    return (struct section_entry){SECTION_TIER, KEY_RUNS, names[MIN_OF(tier, 4U)], WHOLE, 1};
}

/* One read's entry for the file's name, which has no folder. It borrows the name. */
static inline struct section_entry source_file_entry(const char *file)
{
    return (struct section_entry){SECTION_SOURCE, KEY_FILE, file, WHOLE, 1};
}

/* The tier at which most reads found the method, the higher of equals. NULL if unknown. */
const char *method_tier(const struct profiling_info *info);

/* The same for the name of its source file. */
const char *method_source_file(const struct profiling_info *info);

/* How often its compiled code was thrown away, in the mean of the reads. */
static inline uint64_t method_recompiles(const struct profiling_info *info)
{
    return info->decompiles / MAX_OF(info->runs, 1);
}

/* "tier 4, recompiled 3 times", as far as that is known, after `lead` if there is any of it. */
void put_compiled_state(struct buffer *out, const char *lead, const struct profiling_info *info);
