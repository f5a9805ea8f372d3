/* Methods that nobody wrote. A record has no access flags, so they are known by their shape. */
#pragma once

#include "model/profiling_info.h"

/* Of a class that the VM made, or one that javac adds: for an enum, an access or a bridge. */
bool jvm_is_generated(const struct profiling_info *info);
