#include "load/format.h"

/* Not written yet. */
static bool recognises(struct slice text)
{
    (void)text;
    return false;
}

const struct input_format jvmci_input = {recognises, NULL};
