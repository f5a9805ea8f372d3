/*
 * The names that stand in a program's source. Any other key of an object is data, such as a token
 * or an address, and must not reach a profile, which people check in and share.
 */
#pragma once

#include "base/name_table.h"
#include "family/v8/script/script.h"

/* Starts as {0}. */
struct vocabulary {
    struct arena arena;
    struct name_table names;
};

void vocabulary_deinit(struct vocabulary *vocabulary);

/* The script must have its path, if it gets one. Code without one was made at run time. */
MUST_CHECK struct error *vocabulary_add(struct vocabulary *vocabulary, const struct script *script);

bool vocabulary_has(const struct vocabulary *vocabulary, struct slice name);

/* Whether only code that was made at run time has a function of that name. */
bool vocabulary_is_generated(const struct vocabulary *vocabulary, struct slice name);
