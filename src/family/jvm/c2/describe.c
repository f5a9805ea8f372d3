#include "family/jvm/c2/describe.h"

#include "family/jvm/c2/model.h"
#include "family/jvm/cost/keys.h"
#include "family/jvm/family.h"
#include "model/describe.h"

uint64_t c2_table_calls(const struct profiling_info *info, const char *tag, int32_t index)
{
    section_list costs = sections_at(info->sections, tag, index);
    return saturating_add(sections_total(costs, KEY_VTABLE), sections_total(costs, KEY_ITABLE));
}

/* A call that is mostly direct may still be listed for its table calls, so these must be named. */
static void put_direct(struct buffer *out, const struct profiling_info *info,
                       const struct site *site, const char *words)
{
    enum { LEAST_MENTIONED = 100 };
    uint64_t own = c2_table_calls(info, SECTION_COST, site->index);
    if (own >= LEAST_MENTIONED) {
        put_percent(out, share_of(own, MAX_OF(site->count, own)));
        put_string(out, " through a table, and otherwise ");
    }
    put_string(out, words);
    if (c2_table_calls(info, SECTION_OUTSIDE, site->index) >= LEAST_MENTIONED)
        put_string(out, ", but the code that it reaches calls through a table");
}

static void put_dispatch(struct buffer *out, const struct profile_header *header,
                         const struct profiling_info *info, const struct site *site)
{
    static const char *const words[DISPATCH_COUNT] = {
        "bound without a test of the receiver", "one target, called directly",
        "two receivers, each behind a test",
        "the major receiver behind a test, others through a table", "through a table"};
    if (site->kind != SITE_TYPE || site_is_type_check(site) || !site->count)
        return;
    enum dispatch dispatch = c2_stored_dispatch(info, site);
    section_list first = sections_at(info->sections, SECTION_ARRIVAL, site->index);
    if (dispatch < DISPATCH_MAJOR) {
        put_direct(out, info, site, words[dispatch]);
        return;
    }
    put_string(out, words[dispatch]);
    /*
     * The order of arrival matters only if it kept out a type that would have been the major one.
     */
    bool has_commonest = !site->rows.length ||
                         100 * (double)site->rows.items[0].count <
                             c2_options_of(&header->producer).major_percent * (double)site->count;
    FOR_EACH (row, first)
        has_commonest =
            has_commonest || !compare_optional_names(row->name, site->rows.items[0].name);
    if (dispatch != DISPATCH_TABLE || has_commonest || !first.length || first.length > 2)
        return;
    FOR_EACH (row, first)
        put_format(out, "%s%s", row == first.items ? ", since " : " and ",
                   row->name ? row->name : "?");
    put_string(out, " arrived first and took C2's rows");
}

static void put_logged(struct buffer *out, const struct profiling_info *info, int32_t index)
{
    enum { MOST_QUOTED = 3 };
    section_list all = sections_at(info->sections, SECTION_DECISIONS, index);
    for (size_t i = 0; i < MIN_OF(all.length, MOST_QUOTED); i++) {
        put_format(out, "%s%s", i ? ", " : "", all.items[i].key);
        if (all.items[i].name)
            put_format(out, " (%s)", all.items[i].name);
    }
}

void c2_put_decision(struct buffer *out, const struct profile_header *header,
                     const struct profiling_info *info, const struct site *site)
{
    size_t start = out->length;
    if (producer_records(&header->producer, SECTION_DISPATCH))
        put_dispatch(out, header, info, site);
    section_list costs = sections_at(info->sections, SECTION_COST, site->index);
    if (sections_total(costs, KEY_TOO_BIG) || sections_total(costs, KEY_TOO_DEEP))
        put_string(out, out->length > start ? ", not inlined" : "not inlined");
    if (!sections_at(info->sections, SECTION_DECISIONS, site->index).length)
        return;
    put_string(out, out->length > start ? "; C2's log: " : "C2's log: ");
    put_logged(out, info, site->index);
}

static bool is_inlined(const struct profiling_info *info, const struct site *call)
{
    section_list costs = sections_at(info->sections, SECTION_COST, call->index),
                 logged = sections_at(info->sections, SECTION_DECISIONS, call->index);
    return !sections_total(costs, KEY_TOO_BIG) && !sections_total(costs, KEY_TOO_DEEP) &&
           !sections_total(costs, KEY_NATIVE) && !sections_total(logged, KEY_CALLED) &&
           !sections_total(sections_at(info->sections, SECTION_COST, WHOLE), KEY_INTERPRETED);
}

enum property_answer c2_has_property(const struct profile_header *header,
                                     const struct profiling_info *info, const struct site *site,
                                     enum site_property property)
{
    bool is_virtual = site->kind == SITE_TYPE && !site_is_type_check(site),
         is_known = producer_records(&header->producer, SECTION_DISPATCH);
    if ((!is_virtual && site->kind != SITE_CALL) || (property == IS_INLINED && !is_known))
        return PROPERTY_DOES_NOT_APPLY;
    enum dispatch most = property == IS_MONOMORPHIC ? DISPATCH_ONE : DISPATCH_TWO;
    bool holds =
        !is_virtual || (is_known ? c2_stored_dispatch(info, site) <= most
                                 : site_morphism(site) <= (most == DISPATCH_ONE ? 1U : 2U));
    return holds && (property != IS_INLINED || is_inlined(info, site)) ? PROPERTY_HOLDS
                                                                       : PROPERTY_FAILS;
}
