/* Which methods and sites of OLD are which of NEW. */
#pragma once

#include "base/hash.h"
#include "base/name_table.h"
#include "pair/rules.h"
#include "pair/sides.h"
#include "policy/policy.h"

/* What the later stages judge: a method, or with `sites` a site. One side of each may be NULL. */
struct subject {
    const struct profiling_info *infos[SIDES];
    const struct site *sites[SIDES];
    bool moved; /* the site changed methods, so `infos` are two different methods */
};

typedef VECTOR(struct subject) subject_list;

/* Starts as {0}, with `rules` set. */
struct pairing {
    const struct pairing_rules *rules;
    const struct profile *profiles[SIDES];
    struct arena arena;
    VECTOR(struct method_pair) pairs;  /* every record of both sides */
    struct name_table renames;         /* of types */
    struct name_table operand_renames; /* of the methods that ops name, as the family spells them */
    subject_list strays; /* sites without a mate in their own method, which may have moved */
    SPAN(struct method_pair) moves; /* for each site that changed methods, from where to where */
};

void pairing_deinit(struct pairing *pairing);

/* A method that a partial profile lacks may have run there, so it is left out. */
MUST_CHECK struct error *pair_methods(struct pairing *pairing, const struct profile *old_profile,
                                      const struct profile *new_profile);

/* The last step of pair_methods(): pairs what is left by its code, its callers and its counts. */
MUST_CHECK struct error *pair_renamed_methods(struct pairing *pairing, const struct family *family);

/* Respells the op of a site of either side, so that a renamed method has one name on both. */
MUST_CHECK struct error *pairing_respell_op(struct pairing *pairing, const char **op);

/* Replaces `pairs` with the sites of both methods, except the strays, which are set aside. */
MUST_CHECK struct error *pair_sites(struct pairing *pairing, const struct method_pair *methods,
                                    subject_list *pairs);

/*
 * After all methods: replaces `pairs` with the strays, paired where they moved. Fills `moves`.
 */
MUST_CHECK struct error *pair_strays(struct pairing *pairing, const struct policy *policy,
                                     subject_list *pairs);

/* Adds every site of both methods. Time and memory grow in step with their number. */
MUST_CHECK struct error *pair_edited_sites(const struct pairing_rules *rules,
                                           const struct method_pair *methods, subject_list *pairs);

/* Notes a type's name in NEW; the highest score wins. A NULL name means that memory ran out. */
MUST_CHECK struct error *pairing_note_rename(struct pairing *pairing, const char *old_name,
                                             const char *new_name, int score);

/* What a renamed type of OLD is called in NEW. NULL if its methods do not show that. */
const char *pairing_new_name(const struct pairing *pairing, struct slice old_name);

/* Whether the two records are known to describe different code. */
bool code_was_edited(const struct profiling_info *old_info, const struct profiling_info *new_info);

/* The counts of the branch, had its test been the opposite one. */
struct site negated_branch(const struct site *branch);

/* True too if either lists no types. */
bool sites_saw_same_types(const struct site *a, const struct site *b);

/* Whether two sites of one kind went much the same way. */
bool sites_behave_alike(const struct site *a, const struct site *b);

static inline uint64_t mix_key(uint64_t key, uint64_t value)
{
    return hash_bytes(&value, sizeof value, key);
}

static inline struct subject subject_of_methods(const struct method_pair *methods)
{
    return (struct subject){.infos = {methods->old_info, methods->new_info}};
}

static inline bool subject_has_both_sites(const struct subject *subject)
{
    return subject->sites[OLD] && subject->sites[NEW];
}

static inline const struct site *subject_site(const struct subject *subject)
{
    return subject->sites[subject->sites[NEW] ? NEW : OLD];
}
