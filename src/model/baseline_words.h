/* The words of baseline text, which its loader and its renderer share. */
#pragma once

#include "model/site.h"

#define BASELINE_TITLE "Profile data for "
#define BASELINE_NO_DATA "No profile data found."

/* ChakraCore's own text has no last line. Ours does, so that a cut file is refused. */
#define BASELINE_END "End of profile: "

/* Stands for the types that have no row. A type of this name is written with an escape. */
#define BASELINE_OTHER "other"

/* By enum tristate; ends with NULL. */
static const char *const baseline_seen_words[] = {"unknown", "not seen", "seen",
                                                  "seen in some runs", NULL};

/* What a site's null_seen is when no line says. HotSpot records it for every call and check. */
static inline uint8_t baseline_usual_null_seen(const struct site *site)
{
    bool recorded = site->op && (site->kind == SITE_TYPE || site->kind == SITE_CALL);
    return recorded ? TRI_FALSE : TRI_UNKNOWN;
}
