#include "render/page.h"

#include "base/embed.h"
#include "base/escape.h"
#include "base/hash.h"
#include "model/describe.h"

#include <inttypes.h>
#include <stdio.h>

EMBED(page_style, "src/render/page.css");
EMBED(page_script, "src/render/page.js");
EMBED(treemap_script, "src/render/treemap.js");

void page_put_name(struct buffer *out, const char *name)
{
    for (struct slice rest = slice_of(name), line; take_until(&rest, "\n", &line);) {
        CLEANUP(buffer_deinit) struct buffer part = {0};
        put_slice(&part, line);
        put_markup(out, buffer_string(&part));
        put_string(out, "\\u000a");
        out->failed |= part.failed;
        name = rest.start;
    }
    put_markup(out, name);
}

void page_put_code(struct buffer *out, const char *name)
{
    put_string(out, "<code>");
    page_put_name(out, name);
    put_string(out, "</code>");
}

void page_open(struct buffer *out, const char *title, const char *subject)
{
    put_format(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>%s%s",
               title, *subject ? ": " : "");
    page_put_name(out, subject);
    put_format(out, "</title>\n<style>\n%s</style>\n<main>\n<h1>%s <span class=\"dim\">",
               page_style, title);
    page_put_name(out, subject);
    put_string(out, "</span></h1>\n<p id=\"stale\" role=\"alert\" hidden>What this link points to "
                    "is not on this page. The link may be from a report on other code.</p>\n");
}

void page_close(struct buffer *out)
{
    put_format(out, "</main>\n<script>\n%s%s</script>\n</html>\n", page_script, treemap_script);
}

void page_put_controls(struct buffer *out)
{
    put_string(out, "<form id=\"controls\" role=\"search\" autocomplete=\"off\">\n"
                    "<input id=\"search\" name=\"q\" type=\"search\" aria-label=\"Search\" "
                    "placeholder=\"Search (press /)\">\n"
                    "<select id=\"result\" name=\"result\" aria-label=\"Result\"><option "
                    "value=\"\">any result</option></select>\n"
                    "<select id=\"kind\" name=\"kind\" aria-label=\"Kind\"><option value=\"\">any "
                    "kind</option></select>\n"
                    "<select id=\"severity\" name=\"severity\" aria-label=\"Severity\"><option "
                    "value=\"\">any severity</option></select>\n"
                    "<output id=\"count\"></output>\n</form>\n");
}

void page_open_list(struct buffer *out, const char *noun)
{
    put_format(out, "<div class=\"list\" data-noun=\"%s\">\n", noun);
}

void page_put_levels(struct buffer *out, const struct family *family, const char *name)
{
    static const char *const keys[] = {"package", "owner", "member"};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    struct name_levels levels = {slice_of(""), slice_of(""), slice_of(name)};
    levels = family->name_levels ? family->name_levels(name) : levels;
    const struct slice parts[] = {levels.package, levels.owner, levels.member};
    for (size_t i = 0; i < LENGTH_OF(parts); i++) {
        put_format(out, " data-%s=\"", keys[i]);
        put_slice(&text, parts[i]);
        flush_escaped(out, &text, page_put_name);
        put_char(out, '"');
    }
}

struct page_id page_id_of(char letter, const char *name, uint64_t detail)
{
    struct page_id id;
    snprintf(id.text, sizeof id.text, "%c%012" PRIx64, letter,
             hash_bytes(name, strlen(name), detail) >> 16);
    return id;
}

void page_put_link(struct buffer *out, struct page_id id)
{
    put_format(out, " <a class=\"link\" href=\"#%s\" aria-label=\"Link to this\">#</a>", id.text);
}

void page_put_percent(struct buffer *out, uint32_t share)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_percent(&text, share);
    flush_escaped(out, &text, put_markup);
}

void page_put_bar(struct buffer *out, uint32_t share)
{
    put_string(out, "<span class=\"bar\"><i style=\"width:");
    put_fixed(out, (share + 500) / 1000, 1);
    put_string(out, "%\"></i></span><span class=\"share\">");
    page_put_percent(out, share);
    put_string(out, "</span>");
}

void page_put_place(struct buffer *out, const struct source_place *place)
{
    if (!place->path)
        return;
    put_string(out, " <code class=\"place\">");
    page_put_name(out, place->path);
    put_format(out, ":%u</code>", place->line);
}

void page_put_excerpt(struct buffer *out, const struct source_place *place)
{
    size_t indent = SIZE_MAX;
    uint32_t number = place->excerpt_line;
    FOR_EACH (line, place->excerpt)
        indent = **line ? MIN_OF(indent, strspn(*line, " ")) : indent;
    put_string(out, place->excerpt.length ? "<div class=\"source\">" : "");
    FOR_EACH (line, place->excerpt) {
        const char *tag = number == place->line ? "mark" : "span";
        put_format(out, "<%s data-line=\"%u\">", tag, number++);
        page_put_name(out, **line ? *line + indent : "");
        put_format(out, "</%s>", tag);
    }
    put_string(out, place->excerpt.length ? "</div>" : "");
}

void page_put_lead_line(struct buffer *out, struct page_id id, const char *name,
                        struct source_place place)
{
    put_format(out, " <a href=\"#%s\"><code>", id.text);
    page_put_name(out, place.path ? place.path : name);
    if (place.path)
        put_format(out, ":%u", place.line);
    put_string(out, "</code></a>");
    if (place.excerpt.length)
        place.excerpt = (name_list){place.excerpt.items + (place.line - place.excerpt_line), 1};
    place.excerpt_line = place.line;
    page_put_excerpt(out, &place);
}

void page_open_map(struct buffer *out, const char *measure, bool shows_change, bool has_tint)
{
    put_format(out,
               "<section class=\"overview\" data-tint=\"%s\"><h2>Where the %s %s</h2>\n"
               "<nav aria-label=\"Levels of the map\"></nav><div class=\"map\"></div>\n"
               "<p class=\"legend\">Area is the share of the %s.",
               shows_change ? "change"
               : has_tint   ? "overhead"
                            : "",
               measure, shows_change ? "changed" : "is", measure);
    if (shows_change)
        put_string(out, " <i class=\"rose\"></i>rose <i class=\"fell\"></i>fell");
    else if (has_tint)
        put_string(out, " <i class=\"overhead\"></i>is not plain work");
    put_string(out, "</p>\n<template>");
}

void page_put_cell(struct buffer *out, const struct family *family, const char *name, double size,
                   double tint)
{
    const double least_size = 1e-5;
    if (size < least_size)
        return;
    put_string(out, "<i");
    page_put_levels(out, family, name);
    put_format(out, " data-size=\"%.6f\" data-tint=\"%.6f\"></i>\n", size, tint);
}

void page_close_map(struct buffer *out)
{
    put_string(out, "</template></section>\n");
}
