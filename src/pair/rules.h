/* What a family tells pairing about its names and sites. */
#pragma once

#include "model/profile.h"

struct pairing;

/* The parts of a method's name. `brief_owner` is its class without the package. */
struct method_name {
    struct slice owner, brief_owner, member, signature;
};

/* For a family whose compiler or VM numbers some names, so that an edit may renumber them. */
struct naming {
    bool (*has_serial)(const char *name);
    void (*put_without_serials)(struct buffer *out, const char *name);

    /* False if the name does not have those parts. */
    bool (*split)(const char *name, struct method_name *parts);

    /* The rest is for names that hold the names of types. Either all are NULL, or none. */

    /* Calls pairing_note_rename() for each type's new name that this pair of methods shows. */
    struct error *(*note_renames)(struct pairing *pairing, const char *old_method,
                                  const char *new_method, int score);

    /* Whether the name is made from another method's, and so is renumbered along with that. */
    bool (*is_derived)(const char *name);

    /* For such names: whether the noted renames lead from one to the other. */
    enum tristate (*follows_rename)(const struct pairing *pairing, const char *old_method,
                                    const char *new_method);

    /* For two types at a site that neither their names nor a noted rename paired. */
    bool (*may_be_one_type)(const struct pairing *pairing, const char *old_name,
                            const char *new_name);

    /* Notes a method's new name. `with_owner` says that its class is gone, and the other is new. */
    struct error *(*note_move)(struct pairing *pairing, const struct method_name *was,
                               const struct method_name *now, bool with_owner);

    /* Writes the op with the new names that note_move() has noted. */
    void (*put_renamed_op)(struct buffer *out, const struct pairing *pairing, const char *op);
};

static inline bool name_is_derived(const struct naming *naming, const char *name)
{
    return naming && naming->is_derived && naming->is_derived(name);
}

struct pairing_rules {
    const struct naming *naming; /* may be NULL */

    /* Equal for sites that do the same thing, wherever they are. */
    uint32_t (*site_key)(const struct site *site);

    /*
     * Whether an edit may have made one site of the other, though their keys differ; and whether a
     * key tells enough to pair sites out of order. If both are NULL, sites are paired by place.
     */
    bool (*sites_are_related)(const struct site *a, const struct site *b);
    bool (*site_is_distinctive)(const struct site *site);

    /* Whether one branch is taken just when the other is not. May be NULL. */
    bool (*sites_are_opposite)(const struct site *a, const struct site *b);

    /* Whether the site has an op that tells enough to pair it across methods. May be NULL. */
    bool (*site_can_move)(const struct site *site);
};
