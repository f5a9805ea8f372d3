/* Adding up lists of named counts. */
#include "model/combine_parts.h"

#include <string.h>

/* A scan beats hashing for the few rows that a VM keeps. */
enum { MOST_ROWS_SCANNED = 16 };

void combiner_deinit(struct combiner *combiner)
{
    vector_release(&combiner->rows);
    name_table_deinit(&combiner->row_index);
}

static struct summed_row *find_or_append(struct combiner *combiner, const char *name)
{
    size_t length = combiner->rows.length;
    for (size_t i = 0; i < MIN_OF(length, MOST_ROWS_SCANNED); i++) {
        const char *known = combiner->rows.items[i].row.name;
        if (known == name || !strcmp(known, name))
            return &combiner->rows.items[i];
    }
    if (length >= MOST_ROWS_SCANNED) {
        struct name_entry *entry = name_table_add(&combiner->row_index, NULL, name, strlen(name));
        if (!entry)
            return NULL;
        if (entry->number)
            return &combiner->rows.items[entry->number];
        entry->number = length;
    }
    if (!VECTOR_PUSH(&combiner->rows, (struct summed_row){.row.name = name}))
        return NULL;
    return &combiner->rows.items[length];
}

struct summed_row *combiner_add_row(struct combiner *combiner, const struct row *row,
                                    uint64_t weight)
{
    struct summed_row *sum = find_or_append(combiner, row->name);
    if (sum)
        add_weighted(&sum->row.count, row->count, weight, combiner->notes);
    return sum;
}

bool combiner_add_rows(struct combiner *combiner, row_list rows, uint64_t weight)
{
    FOR_EACH (row, rows) {
        if (!combiner_add_row(combiner, row, weight))
            return false;
    }
    return true;
}

bool combiner_take_rows(struct combiner *combiner, row_list *rows)
{
    *rows = (row_list){.length = combiner->rows.length};
    if (!rows->length)
        return true;
    rows->items = arena_allocate(combiner->arena, rows->length, sizeof *rows->items);
    if (!rows->items)
        return false;
    for (size_t i = 0; i < rows->length; i++)
        rows->items[i] = combiner->rows.items[i].row;
    combiner->rows.length = 0;
    if (combiner->row_index.length)
        name_table_deinit(&combiner->row_index);
    return true;
}
