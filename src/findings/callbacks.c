#include "findings/callbacks.h"

#include "findings/accept.h"
#include "findings/cost_causes.h"
#include "findings/origins.h"
#include "findings/rise.h"
#include "model/describe.h"

/* Unedited code makes the call about as often as it did, and yet it leads to more cost. */
static bool is_dearer_call(const struct comparison *comparison, const struct change *change)
{
    if (change->severity != SEVERITY_REGRESSION || !change->is_about_cost || !change->line ||
        change->line->is_edited || !change->new_site || cost_is_accepted(comparison, change))
        return false;
    const struct site *was = profiling_info_site_at(change->old_info, change->new_site->index);
    const double *scale = comparison->ledger->scale;
    /* A pruned side lacks the call if it was cheap. */
    return was ? are_within_factor((double)was->count * scale[OLD],
                                   (double)change->new_site->count * scale[NEW], 1.1)
               : profile_is_pruned(comparison->headers[OLD]);
}

static bool calls_back(const struct comparison *comparison, const struct change *call,
                       const struct ledger_line *line)
{
    return is_called_back_from(comparison->ledger, line, call->line, call->new_site->index);
}

static struct error *add_note(struct comparison *comparison, const struct ledger_line *line)
{
    struct change note = {&rise_rules[CALLBACK_EDITED], SEVERITY_NOTE,
                          line->methods.new_info->name, line->methods.old_info,
                          line->methods.new_info,       .why = rise_rules[CALLBACK_EDITED].why,
                          .is_about_cost = true,        .line = line};
    const char **texts[SIDES] = {&note.old_text, &note.new_text};
    for (enum side side = OLD; side < SIDES; side++) {
        put_counted(&comparison->text, info_on(&line->methods, side)->code_size, "byte");
        put_string(&comparison->text, side == NEW ? " of other code, " : " of code, ");
        put_counted(&comparison->text, round_count(line->calls[side]), "call");
        TRY(buffer_take(&comparison->text, &comparison->findings->arena, texts[side]));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, note));
    return NULL;
}

struct error *add_edited_callbacks(struct comparison *comparison)
{
    CLEANUP(vector_release) change_vector calls = {0};
    FOR_EACH (change, comparison->changes)
        TRY_ALLOCATE(!is_dearer_call(comparison, change) || VECTOR_PUSH(&calls, *change));
    FOR_EACH (line, comparison->ledger->lines) {
        bool is_suspect = false;
        if (!line->is_edited || line->is_platform || line->is_generated || !line->methods.old_info)
            continue;
        FOR_EACH (call, calls)
            is_suspect = is_suspect || calls_back(comparison, call, line);
        TRY(is_suspect ? add_note(comparison, line) : NULL);
    }
    return NULL;
}

/* The library's own code and its other callbacks, such as equals(), run differently for the same
 * reason. */
static void follow_edit(struct comparison *comparison, struct change *edit, struct change *call)
{
    edit->severity = SEVERITY_REGRESSION;
    edit->cause = NULL;
    call->cause = edit;
    FOR_EACH (change, comparison->changes) {
        if (is_finding(change) && change->line &&
            (change->line->is_platform || !change->line->is_edited) &&
            change->severity != SEVERITY_IMPROVEMENT && calls_back(comparison, call, change->line))
            change->cause = edit;
    }
}

void follow_edited_callbacks(struct comparison *comparison)
{
    FOR_EACH (edit, comparison->changes) {
        if (edit->rule != &rise_rules[CALLBACK_EDITED])
            continue;
        FOR_EACH (call, comparison->changes) {
            if (!call->cause && is_dearer_call(comparison, call) &&
                calls_back(comparison, call, edit->line))
                follow_edit(comparison, edit, call);
        }
    }
}
