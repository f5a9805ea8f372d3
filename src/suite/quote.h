/* Quoting what a test's command printed. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

/* Appends "| ", the line and a newline. Colour codes are dropped, and other controls escaped. */
void put_quoted_output(struct buffer *out, struct slice line);
