/* The calls in the user's own code from which a method is reached through code that is not. */
#pragma once

#include "ledger/ledger.h"

struct origin_of_calls {
    const struct ledger_line *caller; /* NULL if none is known */
    int32_t index;
    double share; /* of the method's calls */
};

/* The call that leads to most of the method's calls, past generated and library methods. */
struct origin_of_calls main_origin(const struct ledger *ledger, enum side side,
                                   const struct ledger_line *line);

/* Whether, in NEW, that call leads to library code which calls the method back. */
bool is_called_back_from(const struct ledger *ledger, const struct ledger_line *line,
                         const struct ledger_line *caller, int32_t index);
