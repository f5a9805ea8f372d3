/* Printing a .profb as a baseline while it is read, which spares building the whole profile. */
#pragma once

#include "base/input.h"

/*
 * Writes a current .profb to standard output, and sets `streamed`. It leaves one alone that is
 * empty, or whose methods have an order of their own.
 */
MUST_CHECK struct error *stream_dump(const struct input *input, unsigned threads, bool *streamed);
