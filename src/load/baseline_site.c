#include "load/baseline_site.h"

#include "model/baseline_words.h"

struct error *baseline_expected(const struct builder *builder, const char *place, const char *what)
{
    return input_error(builder->input, place, "the baseline is damaged or cut off: expected %s",
                       what);
}

struct error *baseline_read_rows(struct builder *builder, struct slice text, row_list *rows,
                                 uint64_t *other, bool *has_other)
{
    for (struct slice name; take_item(&text, " | ", &name);) {
        struct row row = {0};
        struct slice number = name;
        bool named = take_after_last(&name, ' ', &number);
        if (!take_unsigned(&number, &row.count) || !slice_is_empty(number))
            return baseline_expected(builder, number.start, "a count");
        if (named && other && slice_equals(name, BASELINE_OTHER)) {
            *other = row.count;
            *has_other = true;
            continue;
        }
        if (named)
            TRY(builder_unescape(builder, name, &row.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
    }
    return builder_take_rows(builder, rows);
}

bool take_site_count(struct slice *text, struct site *site, uint32_t bit, uint64_t *count)
{
    *count = 0;
    site->known &= ~(uint32_t)bit;
    if (take_prefix(text, "?"))
        return true;
    site->known |= bit;
    return take_unsigned(text, count);
}

struct error *baseline_read_op(struct builder *builder, struct slice text, struct site *site)
{
    if (take_prefix(&text, " "))
        return builder_unescape(builder, text, &site->op);
    return slice_is_empty(text) ? NULL
                                : baseline_expected(builder, text.start, "the end of the line");
}

struct error *baseline_read_section_entry(struct builder *builder, const char *tag,
                                          struct slice text)
{
    struct section_entry entry = {.tag = tag, .index = WHOLE};
    struct slice key;
    if ((!take_prefix(&text, "-: ") &&
         !(take_int32(&text, &entry.index) && take_prefix(&text, ": "))) ||
        !take_unsigned(&text, &entry.count) || !take_prefix(&text, " ") ||
        !take_item(&text, " ", &key))
        return baseline_expected(builder, text.start, "#INDEX: COUNT KEY");
    TRY(builder_unescape(builder, key, &entry.key));
    if (!slice_is_empty(text))
        TRY(builder_unescape(builder, text, &entry.name));
    TRY_ALLOCATE(VECTOR_PUSH(&builder->entries, entry));
    return NULL;
}

bool take_section_heading(struct slice *line)
{
    return !slice_is_empty(*line) && line->end[-1] == ':' && take_prefix(line, BASELINE_SECTION) &&
           take_suffix(line, ":");
}
