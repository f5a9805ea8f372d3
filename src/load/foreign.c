#include "load/format.h"

/* Not written yet. */
const char *foreign_format_advice(struct slice bytes)
{
    (void)bytes;
    return NULL;
}
