/* V8 writes a comma, a backslash and all that is not printable ASCII in a field as an escape. */
#pragma once

#include "base/buffer.h"

/* Consumes one character of a field that is not empty, and gives it as a UTF-16 code unit. */
uint16_t take_unit(struct slice *field);

/* Appends the field as valid text. */
void put_field(struct buffer *out, struct slice field);
