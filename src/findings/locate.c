#include "findings/locate.h"

#include "model/prune.h"

/* Leads take a search of the class files, and nobody follows more than a few. */
enum { MOST_WITH_LEADS = 20, MOST_NEW_TYPES = 4, MOST_NEW_CALLERS = 3 };

static struct error *add_new_types(struct locator *locator, const struct change *change,
                                   lead_list *leads)
{
    size_t count = 0;
    FOR_EACH (type, change->new_site->rows) {
        bool is_new =
            type->name && !(change->old_site && rows_find(change->old_site->rows, type->name));
        FOR_EACH (outcome, change->outcomes) /* these know of renamed types */
            is_new &= !type->name || strcmp(outcome->label, type->name) != 0 || !outcome->old_share;
        if (is_new && count++ < MOST_NEW_TYPES)
            TRY(add_creations(locator, type->name, change->new_info, leads));
    }
    return NULL;
}

static const char *old_name_of(const struct pairing *pairing, const char *name)
{
    FOR_EACH (pair, pairing->pairs) {
        if (pair->old_info && pair->new_info && !strcmp(pair->new_info->name, name))
            return pair->old_info->name;
    }
    return name;
}

static size_t count_calls_from(section_list callers, const char *name)
{
    size_t count = 0;
    FOR_EACH (caller, callers)
        count += !compare_optional_names(caller->name, name);
    return count;
}

/* A caller is new if it has more calls of the method in its code than it had. */
static struct error *add_new_callers(struct locator *locator, const struct pairing *pairing,
                                     const struct change *change, lead_list *leads)
{
    enum { MOST_COMPARED = 200 };
    CLEANUP(vector_release) VECTOR(struct section_entry) fresh = {0};
    section_list now = sections_tagged(change->new_info->sections, SECTION_CALLERS),
                 was = change->old_info && !change->moved
                           ? sections_tagged(change->old_info->sections, SECTION_CALLERS)
                           : (section_list){0};
    now.length = MIN_OF(now.length, MOST_COMPARED);
    FOR_EACH (caller, now) {
        if (caller->name && count_calls_from(now, caller->name) >
                                count_calls_from(was, old_name_of(pairing, caller->name)))
            TRY_ALLOCATE(VECTOR_PUSH(&fresh, *caller));
    }
    return add_callers(locator, (section_list){fresh.items, fresh.length}, MOST_NEW_CALLERS, leads);
}

static struct error *add_leads(struct locator *locator, const struct pairing *pairing,
                               struct change *change)
{
    CLEANUP(vector_release) lead_list leads = {0};
    TRY(add_new_types(locator, change, &leads));
    TRY(add_new_callers(locator, pairing, change, &leads));
    TRY_ALLOCATE(ARENA_COPY_LIST(locator->arena, &change->leads, leads));
    return NULL;
}

/*
 * The first site in NEW whose operation is not the one that OLD has next, or WHOLE if that cannot
 * be told. A pruned profile lacks sites, so every gap in it would look like an edit.
 */
static int32_t first_edited_index(const struct pairing *pairing, const struct profiling_info *was,
                                  const struct profiling_info *now)
{
    if (!was || !code_was_edited(was, now) || profile_is_pruned(&pairing->profiles[OLD]->header) ||
        profile_is_pruned(&pairing->profiles[NEW]->header))
        return WHOLE;
    size_t next = 0;
    FOR_EACH (site, now->sites) {
        if (!site->kind->in_code)
            continue;
        while (next < was->sites.length && !was->sites.items[next].kind->in_code)
            next++;
        if (next == was->sites.length ||
            compare_optional_names(was->sites.items[next++].op, site->op))
            return site->index;
    }
    return WHOLE;
}

/* A method that is gone has no line of its own, so it is shown in the method that called it. */
static struct error *find_place_of_gone(struct locator *locator, const struct pairing *pairing,
                                        struct change *change)
{
    const struct ledger_line *caller = change->line ? change->line->main_call.caller : NULL;
    if (!caller || !caller->methods.new_info)
        return NULL;
    const struct method_pair *methods = &caller->methods;
    int32_t index = caller->is_edited
                        ? first_edited_index(pairing, methods->old_info, methods->new_info)
                        : change->line->main_call.index;
    return locator_find(locator, methods->new_info, index, &change->source);
}

static struct error *find_place(struct locator *locator, const struct pairing *pairing,
                                struct change *change)
{
    struct method_lines lines;
    if (!change->new_info)
        return find_place_of_gone(locator, pairing, change);
    if (change->new_site || (change->has_index && change->old_site))
        return locator_find(locator, change->new_info, change_site(change)->index, &change->source);
    if (!change->sampled_line)
        return locator_find(
            locator, change->new_info,
            first_edited_index(pairing, change->moved ? NULL : change->old_info, change->new_info),
            &change->source);
    TRY(locator_map(locator, change->new_info, &lines));
    return locator_quote(locator, lines.file, change->sampled_line, &change->source);
}

/* A live profile has its own lines, and the only ones of what the recording lacks. */
static struct error *locate_in_old(struct findings *findings, const struct profile *profile,
                                   const struct search_paths *paths,
                                   const struct warnings *warnings)
{
    CLEANUP(locator_deinit) struct locator locator = {0};
    TRY(locator_init(&locator, profile, paths, &findings->arena, warnings));
    FOR_EACH (change, findings->changes) {
        if (change->old_info)
            TRY(locator_find(&locator, change->old_info,
                             change->old_site ? change->old_site->index : WHOLE, &change->source));
    }
    return NULL;
}

struct error *locate_changes(struct findings *findings, const struct pairing *pairing,
                             const struct search_paths *paths, const struct warnings *warnings)
{
    CLEANUP(locator_deinit) struct locator locator = {0};
    size_t with_leads = 0;
    if (pairing_has_live_side(pairing) && !profile_is_live(&pairing->profiles[NEW]->header))
        return locate_in_old(findings, pairing->profiles[OLD], paths, warnings);
    if (findings->changes.length)
        TRY(locator_init(&locator, pairing->profiles[NEW], paths, &findings->arena, warnings));
    FOR_EACH (change, findings->changes) {
        const struct site *site = change->new_site;
        TRY(find_place(&locator, pairing, change));
        if (site && site->kind->rows == ROWS_TYPES && change->rule->kind == CHANGE_MORPHISM &&
            change->severity == SEVERITY_REGRESSION && !change->cause && !change->is_about_cost &&
            with_leads++ < MOST_WITH_LEADS)
            TRY(add_leads(&locator, pairing, change));
    }
    return NULL;
}
