#include "family/chakra/family.h"
#include "family/jvm/family.h"
#include "family/v8/family.h"

/* Version 1 of .profb stored a family as its position here: add, never reorder. */
const struct family *const families[] = {&jvm_family, &chakra_family, &chakra_dpl_family,
                                         &v8_family, NULL};
