/*
 * Keeping names as text. Every name in the model is valid UTF-8 without NUL, but may hold anything.
 */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

/*
 * For terminals and line-based files: control characters, direction overrides and bytes that are
 * not UTF-8 become \uXXXX, as does any ASCII character in `also`. put_unescaped() undoes it.
 */
void put_escaped(struct buffer *buffer, const char *text);
void put_escaped_with(struct buffer *buffer, const char *text, const char *also);

/* As put_escaped(), but newlines and tabs stay: for messages, and for another program's output. */
void put_escaped_lines(struct buffer *buffer, struct slice text);

/*
 * Appends a name as a VM or put_escaped() wrote it. Decodes \uXXXX and surrogate pairs, whether
 * escaped or in Java's modified UTF-8. What UTF-8 text cannot hold (NUL, a lone surrogate) stays
 * as \uXXXX, and a stray byte is read as Latin-1.
 */
void put_unescaped(struct buffer *buffer, struct slice text);

/* The same for binary formats, in which a backslash is only a backslash. */
void put_utf8(struct buffer *buffer, struct slice bytes);

/*
 * Appends UTF-16 text as UTF-8, without the byte order mark that it must start with. Returns how
 * many bytes it read, which is fewer than all at a lone surrogate or half a unit.
 */
size_t put_utf16(struct buffer *buffer, struct slice bytes);

/* A double-quoted string that JSON and YAML read alike. */
void put_quoted(struct buffer *buffer, const char *text);

/* For XML and HTML, in content or in a quoted attribute. Newlines and tabs stay. */
void put_markup(struct buffer *buffer, const char *text);

/* One word of a shell command, quoted only if it has to be. */
void put_shell_word(struct buffer *buffer, const char *word);

/* Whether `text` can be a name in the model as it stands. */
bool is_valid_text(struct slice text);

/* Whether it is ASCII without a NUL, so that any part of it is valid text. */
bool is_ascii_text(struct slice text);

/* Text that is put together from names and then escaped as a whole. This empties it. */
typedef void text_escaper(struct buffer *out, const char *text);
void flush_escaped(struct buffer *out, struct buffer *text, text_escaper *put);
