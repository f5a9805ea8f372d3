/*
 * The samples that a recording keeps; see time_spent.h. They differ from run to run, so they all
 * stand in the header, and the records stay repeatable. There an entry's name is its method's,
 * followed by a tab and its own name if it has one.
 */
#pragma once

#include "model/time_spent.h"

struct selection;

/* In a baseline, all the methods that take too little time to be listed. */
#define OTHER_METHODS "(other methods)"

/* Whether every one of its runs was sampled. */
bool profile_has_samples(const struct profile_header *header);

/* In place of any that it has, and scaled to its number of runs. The names are copied. */
MUST_CHECK struct error *profile_keep_samples(struct profile *profile,
                                              const struct profile *samples);

/* `samples` starts as {0}, and is left so if the profile has none. */
MUST_CHECK struct error *profile_get_samples(const struct profile_header *header,
                                             struct profile *samples);

/* The time of the methods that the selection leaves out then belongs to none. */
MUST_CHECK struct error *select_kept_samples(const struct selection *selection,
                                             struct profile *profile);

/*
 * The header's sections for a baseline, in `arena`: one sum for each method that matters, without
 * the lines that any edit would shift.
 */
MUST_CHECK struct error *sections_for_baseline(const struct profile_header *header,
                                               struct arena *arena, section_list *sections);
