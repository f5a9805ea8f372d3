#include "model/family.h"

#include <stddef.h>

const char *const family_names[] = {"jvm", "chakra", "chakra-dpl", NULL};
