/* Writing the mappings and lists that YAML's flow style and JSON share, on one line. */
#pragma once

#include "base/buffer.h"

struct emitter {
    struct buffer *out;
    bool json;
    bool wants_comma;

    /* If set, the next key or item starts with this instead of ", ". Cleared by use. */
    const char *line_break;
};

/* A key needs no quotes in YAML; NULL stands for an item of a list. */
void emit_key(struct emitter *emitter, const char *key);

/* `bracket` is '{' or '['; emit_close() takes its mate. */
void emit_open(struct emitter *emitter, const char *key, char bracket);
void emit_close(struct emitter *emitter, char bracket);

void emit_count(struct emitter *emitter, const char *key, uint64_t value);
void emit_integer(struct emitter *emitter, const char *key, int64_t value);
void emit_bool(struct emitter *emitter, const char *key, bool value);
void emit_share(struct emitter *emitter, const char *key, uint32_t millionths);

/* Nothing is written for NULL. */
void emit_text(struct emitter *emitter, const char *key, const char *text);

/* One of our own words, which needs no quotes in YAML. */
void emit_word(struct emitter *emitter, const char *key, const char *word);
