/*
 * Usage: check-oracle TABLE... Checks each row of ChakraCore's tables of value type names and
 * joins.
 */
#include "base/input.h"
#include "family/chakra/value_type.h"

#include <stdio.h>

static uint16_t take_value(struct slice *row)
{
    struct slice cell;
    uint64_t value = 0;
    take_item(row, "\t", &cell);
    take_unsigned(&cell, &value);
    return (uint16_t)value;
}

static bool row_agrees(const struct family *family, struct slice heading, struct slice row)
{
    CLEANUP(buffer_deinit) struct buffer names = {0};
    if (slice_starts_with(heading, "a\tb\tmerged")) {
        uint16_t a = take_value(&row), b = take_value(&row), merged = take_value(&row);
        return value_type_join(family, a, b) == merged && value_type_join(family, b, a) == merged;
    }
    bool of_flags = take_prefix(&row, "ImplicitCallFlags\t");
    take_prefix(&row, "ValueType\t");
    uint16_t value = take_value(&row);
    if (family == FAMILY_CHAKRA_DPL) {
        put_value_type_short_name(&names, value);
        put_char(&names, '\t');
    }
    put_value_name(&names, family, of_flags ? VALUE_IMPLICIT_CALLS : VALUE_TYPE, value);
    return slice_same(buffer_slice(&names), row);
}

int main(int argc, char **argv)
{
    size_t rows = 0, wrong = 0;
    for (int i = 1; i < argc; i++) {
        CLEANUP(input_deinit) struct input table = {0};
        struct error *error = input_open(&table, argv[i]);
        if (error) {
            fprintf(stderr, "%s\n", error_message(error));
            error_destroy(error);
            return 2;
        }
        struct slice rest = table.text, heading = rest, row;
        take_line(&rest, &heading);
        for (; take_line(&rest, &row); rows++) {
            if (!row_agrees(strstr(argv[i], "/legacy_") ? FAMILY_CHAKRA : FAMILY_CHAKRA_DPL,
                            heading, row) &&
                wrong++ < 10)
                printf("%s: %.*s\n", argv[i], SLICE_ARGUMENTS(row));
        }
    }
    printf("%zu rows, %zu wrong\n", rows, wrong);
    return wrong > 0;
}
