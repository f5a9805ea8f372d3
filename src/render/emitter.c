#include "render/emitter.h"

#include "base/escape.h"

void emit_key(struct emitter *emitter, const char *key)
{
    struct buffer *out = emitter->out;
    if (emitter->wants_comma && (emitter->json || !emitter->line_break))
        put_string(out, emitter->line_break ? "," : ", ");
    if (emitter->line_break)
        put_string(out, emitter->line_break);
    emitter->line_break = NULL;
    emitter->wants_comma = true;
    if (!key)
        return;
    if (emitter->json)
        put_char(out, '"');
    put_string(out, key);
    put_string(out, emitter->json ? "\": " : ": ");
}

void emit_open(struct emitter *emitter, const char *key, char bracket)
{
    emit_key(emitter, key);
    put_char(emitter->out, bracket);
    emitter->wants_comma = false;
}

void emit_close(struct emitter *emitter, char bracket)
{
    put_char(emitter->out, bracket);
    emitter->wants_comma = true;
    emitter->line_break = NULL;
}

void emit_count(struct emitter *emitter, const char *key, uint64_t value)
{
    emit_key(emitter, key);
    put_unsigned(emitter->out, value);
}

void emit_integer(struct emitter *emitter, const char *key, int64_t value)
{
    emit_key(emitter, key);
    put_signed(emitter->out, value);
}

void emit_bool(struct emitter *emitter, const char *key, bool value)
{
    emit_key(emitter, key);
    put_string(emitter->out, value ? "true" : "false");
}

void emit_share(struct emitter *emitter, const char *key, uint32_t millionths)
{
    emit_key(emitter, key);
    put_fixed(emitter->out, millionths, 6);
}

void emit_text(struct emitter *emitter, const char *key, const char *text)
{
    if (!text)
        return;
    emit_key(emitter, key);
    put_quoted(emitter->out, text);
}

void emit_word(struct emitter *emitter, const char *key, const char *word)
{
    emit_key(emitter, key);
    if (emitter->json)
        put_quoted(emitter->out, word);
    else
        put_string(emitter->out, word);
}
