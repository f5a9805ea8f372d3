/* What it costs to make or copy an array whose length is a constant. */
#include "family/jvm/cost/estimator.h"

/* The weight of an array or a native call covers this many, and C2 removes no longer array. */
enum { SHORT_ARRAY = 64 };

/* `type` is "byte", "byte[]" or "[B". Any other element is taken for a compressed reference. */
static double element_size(struct slice type)
{
    static const struct {
        const char *name, *descriptor;
        double size;
    } types[] = {{"byte", "[B", 1},  {"boolean", "[Z", 1}, {"char", "[C", 2},
                 {"short", "[S", 2}, {"long", "[J", 8},    {"double", "[D", 8}};
    take_suffix(&type, "[]");
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        if (slice_equals(type, types[i].name) || slice_equals(type, types[i].descriptor))
            return types[i].size;
    }
    return 4;
}

static double further_bytes(struct value length, struct slice type)
{
    return length.origin == ORIGIN_INTEGER && length.number > SHORT_ARRAY
               ? (length.number - SHORT_ARRAY) * element_size(type)
               : 0;
}

void count_array(struct estimator *estimator, struct method *method, const struct step *step)
{
    double bytes = further_bytes(operand_of(estimator, method, step, 0), step->code.holder);
    count_cost(estimator, method, step->code.bci, KEY_ARRAY, step->executions);
    count_cost(estimator, method, step->code.bci, KEY_CLEARED, step->executions * bytes);
}

void count_copy(struct estimator *estimator, struct method *method, const struct step *step)
{
    enum { SOURCE = 0, DESTINATION = 2, LENGTH = 4 };
    struct slice type = operand_of(estimator, method, step, SOURCE).type;
    if (slice_is_empty(type))
        type = operand_of(estimator, method, step, DESTINATION).type;
    count_cost(estimator, method, step->code.bci, KEY_COPIED,
               step->executions * further_bytes(operand_of(estimator, method, step, LENGTH), type));
}
