#include "suite/quote.h"

#include "base/escape.h"

#include <ctype.h>

/* The length of the colour code, such as ESC [ 1 ; 3 1 m, that the text starts with; or 0. */
static size_t color_code_length(struct slice text)
{
    struct slice rest = text;
    if (!take_prefix(&rest, "\033["))
        return 0;
    while (!slice_is_empty(rest) && (isdigit((unsigned char)*rest.start) || *rest.start == ';'))
        rest.start++;
    return take_prefix(&rest, "m") ? (size_t)(rest.start - text.start) : 0;
}

void put_quoted_output(struct buffer *out, struct slice line)
{
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    while (!slice_is_empty(line)) {
        size_t skipped = color_code_length(line);
        if (skipped)
            line.start += skipped;
        else
            put_char(&plain, *line.start++);
    }
    put_string(out, "| ");
    put_escaped_lines(out, buffer_slice(&plain));
    put_char(out, '\n');
    out->failed |= plain.failed;
}
