/*
 * Whether one of V8's counters has passed 2^32, where it starts again from 0 and leaves no mark.
 *
 * Every count is made by one built-in function, and the log has samples of the time spent in it.
 * The preload script ends a long thread by timing a known number of counts. That turns the time
 * into a number of counts, which the coverage must explain. Time spent on anything else plays no
 * part.
 */
#pragma once

#include "family/v8/log/log.h"

/* The log must have its coverage. */
bool counter_has_wrapped(const struct v8_log *log);
