/* What the loader and the renderer of JVMCI text share. */
#pragma once

#include "base/common.h"

/* The record's name when the text has no "===" header. */
#define JVMCI_UNNAMED "(unnamed)"

/* A probability in millionths as Java's "%.6f" prints it: the shortest decimal form, half up. */
uint32_t java_millionths(double probability);
