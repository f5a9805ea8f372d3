/*
 * The numbers of sites and records that may be unknown. Every format, the merger and the checks
 * work from these tables, so a new number is a member, a bit and a row.
 */
#pragma once

#include "model/profiling_info.h"

/* What a merge does with the values of the runs that know the number. */
enum merge_rule {
    MERGE_ADD,
    MERGE_LEAST,
    MERGE_MOST,
    MERGE_OR,
    MERGE_BY_KIND, /* site_kind.combine does it */
};

enum {
    FIELD_SHAPE = 1 << 0,    /* the code decides it, and not the run */
    FIELD_OWN_TEXT = 1 << 1, /* a baseline has words for it, and not the usual key and number */
    FIELD_NOT_IN_BASELINE = 1 << 2, /* it would change with edits that a reviewer need not see */
};

struct field {
    const char *key;
    uint32_t known; /* its bit in the owner's `known` */
    uint8_t offset, size;
    uint8_t merge;  /* enum merge_rule */
    uint8_t traits; /* the FIELD_ bits */
};

/* Each ends with a row whose key is NULL. Numbers are stored in this order: add, never reorder. */
extern const struct field site_fields[], info_fields[];

enum { MOST_FIELDS = 32 };

#define FOR_EACH_FIELD(row, table) for (const struct field *(row) = (table); (row)->key; (row)++)

/* By enum tristate; ends with NULL. */
extern const char *const tristate_names[];

static inline uint64_t field_get(const struct field *field, const void *owner)
{
    const void *member = (const char *)owner + field->offset;
    return field->size == sizeof(uint64_t)   ? *(const uint64_t *)member
           : field->size == sizeof(uint32_t) ? *(const uint32_t *)member
                                             : *(const uint16_t *)member;
}

/* False if the value is too large. The caller sets the `known` bit. */
MUST_CHECK static inline bool field_set(const struct field *field, void *owner, uint64_t value)
{
    void *member = (char *)owner + field->offset;
    if (field->size == sizeof(uint64_t))
        *(uint64_t *)member = value;
    else if (field->size == sizeof(uint32_t))
        *(uint32_t *)member = (uint32_t)value;
    else
        *(uint16_t *)member = (uint16_t)value;
    return field_get(field, owner) == value;
}

/* NULL if the table has none. */
const struct field *field_named(const struct field *table, struct slice key);
