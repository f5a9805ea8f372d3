#include "render/baseline_parts.h"

#include "base/escape.h"

static void put_row_name(struct buffer *out, const char *name, bool in_brackets)
{
    if (!strcmp(name, BASELINE_OTHER))
        put_string(out, "\\u006fther");
    else
        put_escaped_with(out, name, in_brackets ? "|()" : "|");
}

void put_last_on_line(struct buffer *out, const char *name)
{
    put_escaped(out, name);
    if (out->length && !out->failed && out->data[out->length - 1] == ' ') {
        out->length--;
        put_string(out, "\\u0020");
    }
}

void put_baseline_rows(struct buffer *out, row_list rows, bool in_brackets)
{
    FOR_EACH (row, rows) {
        if (row != rows.items)
            put_string(out, " | ");
        if (row->name) {
            put_row_name(out, row->name, in_brackets);
            put_char(out, ' ');
        }
        put_unsigned(out, row->count);
    }
}

void put_baseline_other(struct buffer *out, row_list rows, uint64_t other)
{
    put_string(out, rows.length ? " | " BASELINE_OTHER " " : BASELINE_OTHER " ");
    put_unsigned(out, other);
}

void put_baseline_count(struct buffer *out, bool known, uint64_t count)
{
    if (known)
        put_unsigned(out, count);
    else
        put_char(out, '?');
}

void put_baseline_detail(struct buffer *out, const char *key, bool known, uint64_t value)
{
    put_format(out, BASELINE_DETAIL "%s: ", key);
    put_baseline_count(out, known, value);
    put_char(out, '\n');
}

void put_baseline_op(struct buffer *out, const struct site *site)
{
    if (site_shown_op(site)) {
        put_char(out, ' ');
        put_last_on_line(out, site_shown_op(site));
    }
    put_char(out, '\n');
}
