/*
 * One fuzz target for each parser. libFuzzer drives them, and the ordinary tests replay their
 * finds.
 */
#pragma once

#include "base/common.h"

/* Aborts on a fault. False if no target has that name. */
bool fuzz_target_run(const char *name, const uint8_t *bytes, size_t length);
