/*
 * The numbers of sites and records that may be unknown, so that each stored format lists them once.
 */
#pragma once

#include "model/profiling_info.h"

struct field {
    const char *key;
    uint16_t known; /* its bit in the owner's `known` */
    uint8_t offset, size;
};

enum { SITE_FIELD_COUNT = 10, INFO_FIELD_COUNT = 6 };

extern const struct field site_fields[SITE_FIELD_COUNT], info_fields[INFO_FIELD_COUNT];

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
