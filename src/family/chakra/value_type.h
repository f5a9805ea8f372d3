/* ChakraCore's value types and implicit call flags. Their numbers depend on the family. */
#pragma once

#include "base/buffer.h"
#include "family/chakra/family.h"

/* The type of a site that has seen both. */
uint16_t value_type_join(const struct family *family, uint16_t a, uint16_t b);

/* Drops bits that depend only on the order in which values arrived. Compare types after this. */
uint16_t value_type_canonical(const struct family *family, uint16_t type);

/* The name that the family's engine prints; for a .dpl, the verbose one. */
void put_value_name(struct buffer *buffer, const struct family *family, enum site_value_kind kind,
                    uint16_t value);

/* A .dpl type's short name, which is the engine's default and loses detail. */
void put_value_type_short_name(struct buffer *buffer, uint16_t type);

/* The value that `name` stands for. Several may print alike; this gives the plainest. */
MUST_CHECK struct error *value_from_name(const struct family *family, enum site_value_kind kind,
                                         const char *name, uint16_t *value);

/* Whether the family's engine can store this value. */
bool value_is_valid(const struct family *family, enum site_value_kind kind, uint16_t value);
