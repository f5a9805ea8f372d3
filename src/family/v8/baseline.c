/* A V8 site in baseline text: "#31: 5000 polymorphic load x", with its shapes beneath. */
#include "family/v8/family.h"

#include "load/baseline_site.h"
#include "render/baseline_parts.h"

#define DICTIONARY "+dictionary"

static void put_names(struct buffer *out, const char *key, row_list rows)
{
    if (!rows.length)
        return;
    put_format(out, BASELINE_DETAIL "%s", key);
    put_baseline_rows(out, rows, false);
    put_char(out, '\n');
}

static void put_site(struct buffer *out, const struct family *family, const struct site *site)
{
    (void)family;
    put_baseline_count(out, site->known & SITE_HAS_COUNT, site->count);
    if (site_is_access(site))
        put_format(out, " %s%s", cache_state_names[site->value], site->flags ? DICTIONARY : "");
    put_baseline_op(out, site);
    put_names(out, "shapes: ", site->rows);
    put_names(out, "reasons: ", site->traps);
}

static bool take_state(struct slice *text, struct site *site)
{
    struct slice rest = *text, word;
    if (!take_prefix(&rest, " ") || !take_item(&rest, " ", &word))
        return false;
    text->start = word.end;
    site->flags = take_suffix(&word, DICTIONARY) ? ACCESS_SAW_DICTIONARY : 0;
    site->known |= SITE_HAS_VALUE | SITE_HAS_FLAGS;
    int state = slice_find_word(word, cache_state_names);
    site->value = (uint16_t)MAX_OF(state, 0);
    return state > 0;
}

static struct error *read_entry(struct builder *builder, struct slice text, struct site *site)
{
    if (!take_site_count(&text, site, SITE_HAS_COUNT, &site->count))
        return baseline_expected(builder, text.start, "a count");
    const char *place = text.start;
    if (site_is_access(site) && !take_state(&text, site))
        return baseline_expected(builder, place, "a state, such as 'monomorphic'");
    return baseline_read_op(builder, text, site);
}

static struct error *read_detail(struct builder *builder, struct slice text, struct site *site)
{
    row_list *rows = take_prefix(&text, "shapes: ")    ? &site->rows
                     : take_prefix(&text, "reasons: ") ? &site->traps
                                                       : NULL;
    return rows ? baseline_read_rows(builder, text, rows, NULL, NULL)
                : baseline_expected(builder, text.start, "'shapes:' or 'reasons:'");
}

const struct baseline_syntax v8_baseline_syntax = {put_site, read_entry, read_detail, NULL, NULL};
