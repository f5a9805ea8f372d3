#include "render/markdown.h"

#include "base/escape.h"

enum { MOST_NAME_BYTES = 600 };

/* Every character that Markdown, HTML or GitHub could act on becomes a character reference. */
void put_markdown_text(struct buffer *out, const char *text)
{
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    put_escaped(&plain, text);
    const char *start = buffer_string(&plain);
    for (const char *at = start; *at; at++) {
        if (at - start >= MOST_NAME_BYTES && (*at & 0xc0) != 0x80) {
            put_string(out, "...");
            break;
        }
        if (strchr("\\`*_[]<>&|~$@:", *at))
            put_format(out, "&#%d;", *at);
        else
            put_char(out, *at);
    }
    out->failed |= plain.failed;
}

void put_markdown_code(struct buffer *out, const char *text)
{
    bool plain = *text && !strpbrk(text, "`|<>&\\\n") && strlen(text) < MOST_NAME_BYTES;
    put_string(out, plain ? "`" : "<code>");
    (plain ? put_escaped : put_markdown_text)(out, text);
    put_string(out, plain ? "`" : "</code>");
}
