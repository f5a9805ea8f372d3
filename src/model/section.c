#include "model/section.h"

#include "model/site.h"

#include <stdlib.h>
#include <string.h>

int section_entry_compare(const struct section_entry *a, const struct section_entry *b)
{
    int order = compare_optional_names(a->tag, b->tag);
    order = order ? order : COMPARE(a->index, b->index);
    order = order ? order : compare_optional_names(a->key, b->key);
    return order ? order : compare_optional_names(a->name, b->name);
}

static int compare_entries(const void *a, const void *b)
{
    return section_entry_compare(a, b);
}

bool sections_fold(section_list *sections)
{
    size_t kept = 0;
    bool exact = true;
    SORT(*sections, compare_entries);
    FOR_EACH (entry, *sections) {
        if (!kept || section_entry_compare(&sections->items[kept - 1], entry)) {
            sections->items[kept++] = *entry;
            continue;
        }
        uint64_t *sum = &sections->items[kept - 1].count;
        exact &= entry->count <= UINT64_MAX - *sum;
        *sum = saturating_add(*sum, entry->count);
    }
    sections->length = kept;
    return exact;
}

/* How many entries sort before the place (`tag`, `index`). */
static size_t count_before(section_list sections, const char *tag, int64_t index)
{
    size_t low = 0, high = sections.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(sections.items[middle].tag, tag);
        if (order < 0 || (!order && sections.items[middle].index < index))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static section_list between(section_list sections, const char *tag, int64_t first, int64_t last)
{
    size_t start = count_before(sections, tag, first), end = count_before(sections, tag, last + 1);
    return (section_list){start < end ? sections.items + start : NULL, end - start};
}

section_list sections_tagged(section_list sections, const char *tag)
{
    return between(sections, tag, INT32_MIN, INT32_MAX);
}

section_list sections_at(section_list sections, const char *tag, int32_t index)
{
    return between(sections, tag, index, index);
}

const struct section_entry *sections_find(section_list sections, struct section_entry like)
{
    return sections.length
               ? bsearch(&like, sections.items, sections.length, sizeof like, compare_entries)
               : NULL;
}

uint64_t sections_total(section_list sections, const char *key)
{
    uint64_t total = 0;
    FOR_EACH (entry, sections) {
        if (!strcmp(entry->key, key))
            total = saturating_add(total, entry->count);
    }
    return total;
}

static bool is_word(const char *text)
{
    return text && *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

const char *sections_validate(section_list sections)
{
    bool in_order = true;
    FOR_EACH (entry, sections) {
        if (!is_word(entry->tag) || !is_word(entry->key))
            return "a section's tag and keys are lower-case letters, digits and underscores";
        if (entry->name && !*entry->name)
            return "a section's entry has an empty name";
        in_order &= entry == sections.items || section_entry_compare(entry - 1, entry) < 0;
    }
    if (in_order)
        return NULL;
    SORT(sections, compare_entries);
    for (size_t i = 1; i < sections.length; i++) {
        if (!section_entry_compare(&sections.items[i - 1], &sections.items[i]))
            return "a section's entry is a duplicate";
    }
    return NULL;
}
