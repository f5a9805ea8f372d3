#include "source/leads.h"

#include "model/describe.h"

struct error *add_creations(struct locator *locator, const char *type,
                            const struct profiling_info *user, lead_list *leads)
{
    enum { MOST_PLACES = 3 };
    const struct line_finder *finder = locator->profile->header.family->line_finder;
    CLEANUP(vector_release) creation_list creations = {0};
    TRY(finder ? finder->find_creations(locator, type, user, &creations) : NULL);
    for (size_t i = 0; i < MIN_OF(creations.length, MOST_PLACES); i++) {
        const struct creation *creation = &creations.items[i];
        struct lead lead = {type, creation->method, .is_constant = creation->is_constant,
                            .more = i + 1 == MOST_PLACES ? creations.length - MOST_PLACES : 0};
        TRY(locator_quote(locator, creation->file, creation->line, &lead.place));
        TRY_ALLOCATE(VECTOR_PUSH(leads, lead));
    }
    return NULL;
}

static int compare_busiest_first(const void *a_pointer, const void *b_pointer)
{
    const struct section_entry *a = a_pointer, *b = b_pointer;
    return a->count != b->count ? COMPARE(b->count, a->count) : section_entry_compare(a, b);
}

struct error *add_callers(struct locator *locator, section_list callers, size_t most,
                          lead_list *leads)
{
    size_t named = 0;
    FOR_EACH (entry, callers) {
        if (entry->name)
            callers.items[named++] = *entry;
    }
    callers.length = named;
    SORT(callers, compare_busiest_first);
    for (size_t i = 0; i < MIN_OF(callers.length, most); i++) {
        const struct section_entry *entry = &callers.items[i];
        const struct profiling_info *caller = profile_find(locator->profile, entry->name);
        struct lead lead = {.method = entry->name,
                            .calls = entry->count / locator->profile->header.runs,
                            .more = i + 1 == most ? callers.length - most : 0};
        TRY(locator_find(locator, caller ? caller : &(struct profiling_info){.name = entry->name},
                         entry->index, &lead.place));
        TRY_ALLOCATE(VECTOR_PUSH(leads, lead));
    }
    return NULL;
}

void put_lead(struct buffer *out, const struct family *family, const struct lead *lead)
{
    if (lead->type) {
        put_format(out, "%s is %s%s", lead->type, lead->is_constant ? "used" : "created",
                   lead->method ? " in " : "");
    } else {
        put_string(out, "called ");
        put_counted(out, lead->calls, "time");
        put_string(out, " a run from ");
    }
    if (lead->method)
        put_slice(out, family->brief_name(lead->method));
    put_place_after(out, &lead->place);
    if (!lead->more)
        return;
    put_string(out, " (and ");
    put_counted(out, lead->more, "more place");
    put_char(out, ')');
}

void put_place_after(struct buffer *out, const struct source_place *place)
{
    if (place->path)
        put_format(out, ", at %s:%u", place->path, place->line);
}
