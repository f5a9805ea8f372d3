/* The structure of a script: its functions in order, and whose each token and statement is. */
#pragma once

#include "family/v8/script/script.h"

/* Fills the source of a parsed script and makes room for its uses, unless that has been done. */
MUST_CHECK struct error *read_source(struct arena *arena, struct script *script);

/* Fills script->functions. With coverage also their parents, tokens, counts and hashes. */
MUST_CHECK struct error *outline_script(struct arena *arena, struct script *script);

/* The start of the statement that has this token, spelled the same however it is laid out. */
void put_statement(struct buffer *out, const struct script *script, uint32_t token);

/* A token's text, with "?" for what is not ASCII. */
void put_token(struct buffer *out, const struct source *source, size_t token);
