/* Walking several .profb files together, name by name, in ranges that threads can share out. */
#pragma once

#include "merge/parts.h"
#include "packed/reader.h"

/* One part's records in a range: from its reader's place up to record `end`. */
struct walk_source {
    struct packed_reader reader;
    size_t end;
    uint64_t weight;
};

typedef SPAN(struct walk_source) walk_range;

struct walk_plan {
    name_list table;                /* the strings of all parts; see unite_string_tables() */
    struct profile_header *headers; /* by part */
    SPAN(walk_range) ranges;
};

/* The plan lies in `arena`, and borrows from the parts, of which there is at least one. */
MUST_CHECK struct error *walk_plan_make(struct walk_plan *plan, const struct packed_part *parts,
                                        size_t count, unsigned threads, struct arena *arena);

struct walk {
    walk_range sources;
    struct packed_record *heads;      /* each source's next record; it has no name at the end */
    VECTOR(struct stored_part) taken; /* all the records of one name, source by source */
    bool repeats;                     /* a source has several of those */
};

/* Moves the range's readers on. Call walk_deinit() whether or not this succeeds. */
MUST_CHECK struct error *walk_start(struct walk *walk, walk_range range);
void walk_deinit(struct walk *walk);

/* Takes the records of the next name, which are none at the end. */
MUST_CHECK struct error *walk_next(struct walk *walk);

/* Whether records that a walk took differ in their counters alone. */
bool parts_are_twins(const struct stored_part *parts, size_t count);
