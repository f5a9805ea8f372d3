/* The words of baseline text, which its loader and its renderer share. */
#pragma once

#include "model/site.h"

#define BASELINE_TITLE "Profile data for "
#define BASELINE_NO_DATA "No profile data found."

/* ChakraCore's own text has no last line. Ours does, so that a cut file is refused. */
#define BASELINE_END "End of profile: "

/* Heads the lines on the whole profile, which stand last. Version 1 has none of them. */
#define BASELINE_ABOUT "About this profile, in format version "
#define BASELINE_SECTION "Section "
enum { BASELINE_VERSION = 2 };

/* Stands for the types that have no row. A type of this name is written with an escape. */
#define BASELINE_OTHER "other"

/* By enum tristate; ends with NULL. */
static const char *const baseline_seen_words[] = {"unknown", "not seen", "seen",
                                                  "seen in some runs", NULL};
