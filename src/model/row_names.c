#include "model/row_names.h"

#include "base/name_table.h"

static bool may_repeat_a_name(row_list rows)
{
    enum { FEW_ROWS = 8 };
    if (rows.length > FEW_ROWS)
        return true;
    for (size_t i = 1; i < rows.length; i++) {
        if (rows_find((row_list){rows.items, i}, rows.items[i].name))
            return true;
    }
    return false;
}

bool rows_number_repeats(struct arena *arena, row_list rows)
{
    if (!may_repeat_a_name(rows))
        return true;
    CLEANUP(name_table_deinit) struct name_table uses = {0};
    FOR_EACH (row, rows) {
        for (const char *name = row->name;;) {
            struct name_entry *entry = name_table_add(&uses, NULL, row->name, strlen(row->name));
            if (!entry)
                return false;
            if (!entry->number) {
                entry->number = 1;
                break;
            }
            entry = name_table_find(&uses, name, strlen(name));
            row->name = arena_format(arena, "%s#%zu", name, ++entry->number);
            if (!row->name)
                return false;
        }
    }
    return true;
}

struct slice row_name_unnumbered(const char *name)
{
    struct slice rest = slice_of(name), digits;
    uint64_t number;
    bool numbered = take_after_last(&rest, '#', &digits) && take_unsigned(&digits, &number) &&
                    slice_is_empty(digits) && !slice_is_empty(rest);
    return numbered ? rest : slice_of(name);
}
