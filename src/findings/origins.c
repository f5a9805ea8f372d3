#include "findings/origins.h"

/*
 * The walk up through callers stops after this many levels, or once too small a share of the calls
 * comes that way.
 */
enum { MOST_LEVELS = 12 };
static const double least_share = 0.05;

struct walk {
    const struct ledger *ledger;
    enum side side;
    const struct origin_of_calls
        *wanted; /* if set, only this call counts, and only for callbacks */
    struct origin_of_calls best;
};

static void arrive(struct walk *walk, struct origin_of_calls call, bool has_passed_library)
{
    const struct origin_of_calls *wanted = walk->wanted;
    bool counts = !wanted || (has_passed_library && wanted->caller == call.caller &&
                              wanted->index == call.index);
    if (counts && call.share > walk->best.share)
        walk->best = call;
}

/* Counts are scaled, so the callers may account for a little more than the method does. */
static double all_calls(const struct profiling_info *info)
{
    uint64_t direct = sections_total(sections_tagged(info->sections, SECTION_CALLERS), KEY_CALLS),
             reached = sections_total(sections_tagged(info->sections, SECTION_REACHED), KEY_CALLS);
    return (double)MAX_OF(MAX_OF(direct, reached), MAX_OF(info->invocations, 1));
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static void climb(struct walk *walk, const struct ledger_line *line, double share,
                  bool has_passed_library, int levels)
{
    const struct profiling_info *info = info_on(&line->methods, walk->side);
    double all = all_calls(info);
    FOR_EACH (entry, info->sections) {
        bool is_reached = !strcmp(entry->tag, SECTION_REACHED);
        if ((!is_reached && strcmp(entry->tag, SECTION_CALLERS) != 0) ||
            strcmp(entry->key, KEY_CALLS) != 0)
            continue;
        struct origin_of_calls call = {ledger_line_named(walk->ledger, walk->side, entry->name),
                                       entry->index, share * (double)entry->count / all};
        if (!call.caller || call.caller == line || call.share < least_share)
            continue;
        bool has_passed = has_passed_library || is_reached || call.caller->is_platform;
        if (!call.caller->is_generated && !call.caller->is_platform)
            arrive(walk, call, has_passed);
        else if (levels)
            climb(walk, call.caller, call.share, has_passed, levels - 1);
    }
}

struct origin_of_calls main_origin(const struct ledger *ledger, enum side side,
                                   const struct ledger_line *line)
{
    struct walk walk = {ledger, .side = side};
    climb(&walk, line, 1, false, MOST_LEVELS);
    return walk.best;
}

bool is_called_back_from(const struct ledger *ledger, const struct ledger_line *line,
                         const struct ledger_line *caller, int32_t index)
{
    struct walk walk = {ledger, NEW, .wanted = &(struct origin_of_calls){caller, .index = index}};
    if (line->methods.new_info)
        climb(&walk, line, 1, false, MOST_LEVELS);
    return walk.best.caller;
}
