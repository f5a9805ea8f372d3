/* Profiles of different families share neither names nor numbers. */
#pragma once

/* Stored in .profb files: add, never reorder. */
enum family { FAMILY_JVM, FAMILY_CHAKRA, FAMILY_CHAKRA_DPL, FAMILY_COUNT };

/* By enum family; ends with NULL. */
extern const char *const family_names[];
