/* A user's own v8.log, which has states and deoptimizations but no counts. */
#include "family/v8/profile/profile.h"
#include "load/format.h"

static bool recognises(struct slice text)
{
    return slice_find_line(text, LOG_FIRST_LINE);
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    bool has_events = false;
    TRY(v8_log_read(input, &log));
    FOR_EACH (script, log.scripts)
        has_events |= (*script)->events != NULL;
    if (!has_events)
        return input_error(
            input, input->text.end,
            "the V8 log has no inline caches of any function: it is cut off, or node "
            "ran without --log-ic --log-code");
    struct error *error = v8_make_profile(&log, false, warnings, profile);
    return error ? error_wrap(error, "%s", input->name) : NULL;
}

const struct input_format v8_log_input = {MARK_AMID_OUTPUT, recognises, load};
