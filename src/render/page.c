#include "render/page.h"

#include "base/escape.h"
#include "model/describe.h"
#include "model/ranking.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ": .incbin \"" path                   \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(page_style, "src/render/page.css");
EMBED(page_script, "src/render/page.js");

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

void page_open(struct buffer *out, const char *title)
{
    put_string(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    page_put_name(out, title);
    put_format(out, "</title>\n<style>\n%s</style>\n<main>\n<h1>", page_style);
    page_put_name(out, title);
    put_string(out, "</h1>\n");
}

void page_close(struct buffer *out)
{
    put_format(
        out,
        "<button id=\"more\" hidden>Show more</button>\n</main>\n<script>\n%s</script>\n</html>\n",
        page_script);
}

void page_put_controls(struct buffer *out)
{
    put_string(
        out,
        "<div id=\"controls\" role=\"search\">\n"
        "<label>Search <input id=\"search\" type=\"search\" placeholder=\"press /\"></label>\n"
        "<label>Kind <select id=\"kind\"><option value=\"\">all</option></select></label>\n"
        "<label>Severity <select id=\"severity\"><option value=\"\">all</option></select></label>\n"
        "<output id=\"count\"></output>\n</div>\n");
}

static void put_segment(struct buffer *out, const char *css_class, uint32_t share)
{
    put_format(out, "<i class=\"%s\" style=\"width:", css_class);
    put_fixed(out, (share + 500) / 1000, 1);
    put_string(out, "%\"></i>");
}

static void put_percent_markup(struct buffer *out, uint32_t share)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_percent(&text, share);
    put_markup(out, buffer_string(&text));
    out->failed |= text.failed;
}

void page_put_bar(struct buffer *out, const char *css_class, uint32_t share)
{
    put_string(out, "<span class=\"bar\">");
    put_segment(out, css_class, share);
    put_string(out, "</span><span class=\"share\">");
    put_percent_markup(out, share);
    put_string(out, "</span>");
}

const char *page_morphism_class(uint32_t morphism)
{
    static const char *const classes[] = {"plain", "mono", "bi", "mega"};
    return classes[MIN_OF(morphism, MEGAMORPHIC)];
}

/* A bar that is `length` long, and is divided as the virtual calls are. */
static void put_morphism_bar(struct buffer *out, const struct profile_totals *totals,
                             uint32_t length)
{
    put_string(out, "<span class=\"bar\">");
    for (uint32_t morphism = 0; morphism <= MEGAMORPHIC; morphism++) {
        uint64_t share = morphism            ? share_of(totals->calls[morphism], totals->all_calls)
                         : totals->all_calls ? 0
                                             : SHARE_ALL;
        if (share)
            put_segment(out, page_morphism_class(morphism), (uint32_t)(share * length / SHARE_ALL));
    }
    put_string(out, "</span>");
}

static void put_call_mix(struct buffer *out, const char *label, const struct profile *profile)
{
    struct profile_totals totals = profile_totals(profile);
    put_format(out, "<div class=\"row\"><b>%s</b>", label);
    put_morphism_bar(out, &totals, SHARE_ALL);
    put_string(out, "<span class=\"share\">");
    put_percent_markup(out, share_of(totals.calls[MEGAMORPHIC], totals.all_calls));
    put_string(out, " mega</span></div>\n");
}

struct error *page_put_overview(struct buffer *out, const struct profile *before,
                                const struct profile *profile)
{
    enum { METHODS_SHOWN = 8 };
    CLEANUP(vector_release) ranking ranks = {0};
    uint64_t work = profile_work(profile);
    TRY(rank_profile(profile, RANK_METHODS, &ranks));
    if (!ranks.length)
        return NULL;
    put_string(out, "<section class=\"overview\"><div><h3>Where the work is</h3>\n");
    for (size_t i = 0; i < MIN_OF(ranks.length, METHODS_SHOWN); i++) {
        struct profile_totals totals = {0};
        profile_totals_add(&totals, &profile->header, ranks.items[i].info);
        put_string(out, "<div class=\"row\"><code title=\"");
        page_put_name(out, ranks.items[i].info->name);
        put_string(out, "\">");
        page_put_name(out, profile->header.family->brief_name(ranks.items[i].info->name).start);
        put_string(out, "</code>");
        put_morphism_bar(out, &totals, share_of(totals.work, ranks.items[0].weight));
        put_string(out, "<span class=\"share\">");
        put_percent_markup(out, share_of(totals.work, work));
        put_string(out, "</span></div>\n");
    }
    put_string(out, "</div><div class=\"calls\"><h3>Virtual calls</h3>\n");
    if (before)
        put_call_mix(out, "old", before);
    put_call_mix(out, before ? "new" : "all", profile);
    put_string(out, "<p class=\"legend\">");
    for (uint32_t morphism = 0; morphism <= MEGAMORPHIC; morphism++)
        put_format(out, "<span><i class=\"%s\"></i>%s</span> ", page_morphism_class(morphism),
                   morphism ? call_morphism_name(&profile->header, morphism) : "No virtual calls");
    put_string(out, "</p></div></section>\n");
    return NULL;
}
