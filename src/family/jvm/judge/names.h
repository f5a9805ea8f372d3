/* Names that javac or the VM numbered: "lambda$run$3", "Outer$1", "$Proxy66". */
#pragma once

#include "findings/judge.h"

extern const struct naming jvm_naming;

bool name_has_serial(const char *name);

/* Equal for names that differ only in those numbers. */
uint32_t hash_without_serials(const char *name);
