/* A JVM site in baseline text. Shared by baseline_read.c and baseline_write.c. */
#pragma once

#include "family/jvm/family.h"

/* What a site's null_seen is when no line says. HotSpot records it for every call and check. */
static inline uint8_t usual_null_seen(const struct site *site)
{
    bool recorded = site->op && (site->kind == SITE_TYPE || site->kind == SITE_CALL);
    return recorded ? TRI_FALSE : TRI_UNKNOWN;
}

/* Whether it has a share beside those of its rows: that of `taken`, or of the other types. */
static inline bool has_own_share(const struct site *site)
{
    return site->kind != SITE_SWITCH || !site->rows.length;
}

void put_jvm_site(struct buffer *out, const struct family *family, const struct site *site);
