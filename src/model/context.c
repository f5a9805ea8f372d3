#include "model/context.h"

#include <string.h>

const char *const context_kind_names[] = {"calls",      "conditional", "receivers",
                                          "instanceof", "samples",     NULL};

int context_compare(const struct context *a, const struct context *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    int order = COMPARE(a->bci, b->bci);
    for (size_t i = 0; !order && i < MIN_OF(a->callers.length, b->callers.length); i++) {
        const struct frame *a_frame = &a->callers.items[i], *b_frame = &b->callers.items[i];
        if (a_frame->method != b_frame->method)
            order = strcmp(a_frame->method, b_frame->method);
        if (!order)
            order = COMPARE(a_frame->bci, b_frame->bci);
    }
    return order ? order : COMPARE(a->callers.length, b->callers.length);
}
