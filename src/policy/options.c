#include "policy/options.h"

#include "base/slice.h"

#include <math.h>
#include <stdlib.h>

const char *const change_kind_names[] = {
    "morphism",       "receiver",   "branch",         "switch", "null",    "exception",
    "deoptimization", "value_type", "implicit_calls", "method", "site",    "hotness",
    "inlining",       "allocation", "work",           "time",   "locking", NULL};
const char *const severity_names[] = {"regression", "change", "improvement", "note", NULL};

struct error *severities_parse(const char *list, unsigned *mask)
{
    *mask = 0;
    struct slice rest = slice_of(list), name;
    do {
        take_item(&rest, ",", &name);
        skip_spaces(&name);
        int severity = slice_find_word(name, severity_names);
        if (severity < 0 && !slice_equals(name, "none"))
            return error_new(
                "'%.*s' is no severity; choose from regression, change, improvement, note and none",
                SLICE_ARGUMENTS(name));
        *mask |= severity < 0 ? 0 : 1U << severity;
    } while (!slice_is_empty(rest));
    return NULL;
}

struct error *budget_parse(const char *text, double *fraction)
{
    char *end;
    *fraction = strtod(text, &end) / 100;
    bool is_plain = end > text && strspn(text, "0123456789.") == (size_t)(end - text);
    if (is_plain && isfinite(*fraction) && (!*end || !strcmp(end, "%")))
        return NULL;
    return error_new("'%s' is no budget; give a percentage, such as 2%% or 0.5", text);
}

struct error *time_limit_parse(const char *text, double *seconds)
{
    const double day = 86400;
    char *end;
    *seconds = strtod(text, &end);
    return end != text && !*end && *seconds >= 0 && *seconds <= day
               ? NULL
               : error_new("the time is a number of seconds from 0 to %g, not '%s'", day, text);
}
