/* V8 writes a comma, a backslash and all that is not printable ASCII in a field as an escape. */
#pragma once

#include "base/buffer.h"

/* Consumes one character of a field that is not empty, and gives it as a UTF-16 code unit. */
uint16_t take_unit(struct slice *field);

/* Appends the field as valid text, whether its escapes are of characters or of bytes. */
void put_field(struct buffer *out, struct slice field);

/* The same where each escape is known to be a UTF-16 code unit, as in a script's URL and source. */
void put_field_of_units(struct buffer *out, struct slice field);

/* The same where each is known to be a byte of UTF-8, as in the place of a deoptimization. */
void put_field_of_bytes(struct buffer *out, struct slice field);
