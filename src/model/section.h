/*
 * Sections: further counts of a method or of a whole profile, each under a tag. Every format keeps
 * and merges a section whatever its tag, so a new one needs no new format version.
 */
#pragma once

#include "base/common.h"

/* profdump-formats(5) lists the keys of each. */
#define SECTION_ARRIVAL "arrival"         /* which types reached a site first */
#define SECTION_CALLERS "callers"         /* who calls the method */
#define SECTION_COST "cost"               /* the parts of the cost estimate */
#define SECTION_DECISIONS "decisions"     /* what the compiler did */
#define SECTION_DEOPTIMIZED "deoptimized" /* in how many runs each reason occurred */
#define SECTION_DISPATCH "dispatch"       /* what the compiler is predicted to do with a call */
#define SECTION_OUTSIDE "outside" /* the cost that a call causes in methods that were left out */
#define SECTION_PASSED "passed"   /* the sizes of what a call passes */
#define SECTION_REACHED "reached" /* as the callers, but past methods that were left out */

/* Of the whole profile: cost in methods that were left out, to which no known call leads. */
#define SECTION_UNTRACED "untraced"

/* Of the whole profile, if it was pruned: the cost of all that was too small to keep. */
#define SECTION_REST "rest"

/* The keys in SECTION_CALLERS. */
#define KEY_CALLS "calls"     /* the entry has the caller's name, and the place of its call */
#define KEY_OMITTED "omitted" /* calls that only the recording made, whose cost is not counted */

/* The key in SECTION_PASSED: of the arrays that the named callee loops over, in all the calls. */
#define KEY_ELEMENTS "elements"

/* The key in SECTION_DEOPTIMIZED. The entry has the reason's name, and is left out for one run. */
#define KEY_RUNS "runs"

/* The index of an entry that is about the whole method or profile. */
enum { WHOLE = INT32_MIN };

/* Entries that agree in all but the count are added up by a merge. */
struct section_entry {
    const char *tag, *key; /* lower-case letters, digits and underscores */
    const char *name;      /* any text, such as a type or a method; may be NULL */
    int32_t index;         /* a place in the method's code, or WHOLE */
    uint64_t count;
};

/* In section_entry_compare() order, so the entries of one section stand together. */
typedef SPAN(struct section_entry) section_list;

/* By tag, index, key and name. */
int section_entry_compare(const struct section_entry *a, const struct section_entry *b);

/* Sorts the entries, and adds up the equal ones. False if a sum had to be saturated. */
bool sections_fold(section_list *sections);

/* The entries under `tag`, and those of them at `index`. They borrow from the list. */
section_list sections_tagged(section_list sections, const char *tag);
section_list sections_at(section_list sections, const char *tag, int32_t index);

/* The entry that agrees with `like` in all but the count, or NULL. */
const struct section_entry *sections_find(section_list sections, struct section_entry like);

/* The sum of the entries that have `key`. */
uint64_t sections_total(section_list sections, const char *key);

/* Puts the list in order. Returns what is wrong with it, or NULL. */
const char *sections_validate(section_list sections);
