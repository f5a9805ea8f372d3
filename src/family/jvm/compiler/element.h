/* One line of a -XX:LogFile, which holds one XML tag. */
#pragma once

#include "base/slice.h"

struct element {
    struct slice tag; /* "parse", or "/parse" */
    struct slice attributes;
};

/* False if the line is not a whole tag. */
bool element_parse(struct slice line, struct element *element);

/* The attribute's value, with its XML escapes. Empty if there is none. */
struct slice element_text(const struct element *element, const char *name);

/* `otherwise` if the attribute is missing, or is not such a number. */
int32_t element_integer(const struct element *element, const char *name, int32_t otherwise);
double element_decimal(const struct element *element, const char *name, double otherwise);
