/* What the steps that make a profile share. */
#pragma once

#include "family/v8/log/log.h"
#include "family/v8/script/vocabulary.h"

/* A site's index is its token's ordinal times ten, plus one of these. */
enum { SLOT_STATEMENT, SLOT_FIRST_ACCESS, SLOT_CREATION = 8, SLOT_DEOPTIMIZATION, SLOTS };

/* A record while it is filled. */
struct draft {
    struct function *function;
    VECTOR(struct site) sites;
    VECTOR(struct section_entry) entries;
    VECTOR(struct row) reasons;
};

struct maker {
    struct v8_log *log;
    struct profile *profile;
    VECTOR(struct draft) drafts; /* by function.number */
    struct buffer text;
    struct name_table texts;
    struct vocabulary vocabulary;
};

static inline int32_t index_of(uint32_t ordinal, int slot)
{
    return (int32_t)MIN_OF(ordinal, INT32_MAX / SLOTS - 1) * SLOTS + slot;
}

/* Gives the profile's one copy of maker->text, and empties that. */
MUST_CHECK struct error *maker_take_text(struct maker *maker, const char **text);

MUST_CHECK struct error *maker_add_site(struct maker *maker, const struct function *function,
                                        struct position position, struct site site);

/* Does nothing for a count of 0. */
MUST_CHECK struct error *maker_add_cost(struct maker *maker, const struct function *function,
                                        int32_t index, const char *key, uint64_t count);

/* events.c: the accesses and deoptimizations, and where their shapes are made. */
MUST_CHECK struct error *add_events(struct maker *maker);

/* work.c: the statements with their operations, and who calls whom. It completes the counts. */
MUST_CHECK struct error *add_work(struct maker *maker);
