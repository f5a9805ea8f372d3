#include "packed/numbering.h"

#include "packed/numbers.h"
#include "packed/string_list.h"

/* What `numbers` holds for a name until numbering_finish(). */
enum { UNUSED, USED };

void numbering_deinit(struct numbering *numbering)
{
    memory_free(numbering->numbers);
    name_table_deinit(&numbering->others);
}

struct error *numbering_note(struct numbering *numbering, const struct record_writer *records)
{
    if (!numbering->numbers)
        TRY_ALLOCATE(numbering->numbers =
                         memory_allocate(numbering->table.length, sizeof *numbering->numbers));
    FOR_EACH (name, records->names) {
        uint32_t place;
        if (string_list_find(numbering->table, *name, &place))
            numbering->numbers[place] = USED;
        else
            TRY_ALLOCATE(name_table_add(&numbering->others, NULL, *name, strlen(*name)));
    }
    return NULL;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct name_entry *const *)a)->name, (*(struct name_entry *const *)b)->name);
}

struct error *numbering_finish(struct numbering *numbering, struct buffer *strings)
{
    CLEANUP(string_writer_deinit) struct string_writer writer = {0};
    CLEANUP(vector_release) VECTOR(struct name_entry *) others = {0};
    for (size_t i = 0; i < numbering->others.capacity; i++) {
        if (numbering->others.slots[i].name)
            TRY_ALLOCATE(VECTOR_PUSH(&others, &numbering->others.slots[i]));
    }
    SORT(others, compare_entries);
    name_list table = numbering->table;
    for (size_t place = 0, other = 0; place < table.length || other < others.length;) {
        if (place < table.length && numbering->numbers[place] == UNUSED) {
            place++;
            continue;
        }
        int order = place == table.length ? 1
                    : other == others.length
                        ? -1
                        : strcmp(table.items[place], others.items[other]->name);
        const char *name = order <= 0 ? table.items[place] : others.items[other]->name;
        if (order <= 0)
            numbering->numbers[place++] = (uint32_t)writer.count;
        if (order >= 0)
            others.items[other++]->number = writer.count;
        string_writer_add(&writer, name, strlen(name));
    }
    string_writer_finish(&writer, strings);
    return buffer_status(strings);
}

void numbering_put_names(const struct numbering *numbering, const struct record_writer *records,
                         struct buffer *out)
{
    FOR_EACH (name, records->names) {
        uint32_t place;
        put_little_endian(out, PACKED_NAME_BYTES,
                          string_list_find(numbering->table, *name, &place)
                              ? numbering->numbers[place]
                              : name_table_find(&numbering->others, *name, strlen(*name))->number);
    }
}
