#include "family/v8/profile/built_ins.h"

#include "model/cost.h"
#include "model/run_facts.h"

enum place { ALONE, AS_METHOD, OF_OBJECT, OF_JSON };

/* V8 compiles most others, such as charCodeAt and push, to a few instructions. */
static const struct {
    enum place place;
    const char *name, *words; /* those that do the same work stand together */
} known[] = {
    {AS_METHOD, "includes or indexOf", " includes indexOf lastIndexOf "},
    {AS_METHOD, "sort or toSorted", " sort toSorted "},
    {AS_METHOD, "reverse", " reverse "},
    {AS_METHOD, "concat", " concat "},
    {AS_METHOD, "slice", " slice "},
    {AS_METHOD, "splice", " splice "},
    {AS_METHOD, "shift", " shift "},
    {AS_METHOD, "unshift", " unshift "},
    {AS_METHOD, "fill", " fill "},
    {AS_METHOD, "flat", " flat "},
    {AS_METHOD, "from", " from "},
    {AS_METHOD, "join", " join "},
    {AS_METHOD, "split", " split "},
    {AS_METHOD, "replace or replaceAll", " replace replaceAll "},
    {AS_METHOD, "test or exec", " test exec match matchAll search "},
    {AS_METHOD, "normalize", " normalize "},
    {AS_METHOD, "localeCompare", " localeCompare "},
    {AS_METHOD, "repeat", " repeat "},
    {AS_METHOD, "then", " then "},
    {OF_OBJECT, "keys or values", " keys values entries "},
    {OF_OBJECT, "fromEntries", " fromEntries "},
    {OF_OBJECT, "assign", " assign "},
    {OF_JSON, "parse", " parse "},
    {OF_JSON, "stringify", " stringify "},
    {ALONE, "structuredClone", " structuredClone "},
    {ALONE, "Promise", " Promise "},
    {ALONE, "Error or TypeError", " Error TypeError RangeError SyntaxError "},
    {ALONE, "RegExp", " RegExp "},
    {ALONE, "Function or eval", " Function eval "},
    {ALONE, "await", " await "},
    {ALONE, "...", " ... "},
};

_Static_assert(LENGTH_OF(known) <= MOST_BUILT_INS, "the tally has a place for each");

static bool stands_at(const struct source *source, size_t token, enum place place)
{
    bool is_member = token_has(source, token, TOKEN_PROPERTY);
    if (place == ALONE || place == AS_METHOD)
        return is_member == (place == AS_METHOD);
    return is_member && token_is(source, token - 2, place == OF_JSON ? " JSON " : " Object ");
}

void built_ins_add(struct built_in_tally *tally, const struct source *source, size_t token,
                   double calls)
{
    for (size_t i = 0; calls > 0 && i < LENGTH_OF(known); i++) {
        if (token_is(source, token, known[i].words) && stands_at(source, token, known[i].place))
            tally->calls[i] += calls;
    }
}

struct error *built_ins_note(const struct built_in_tally *tally, struct profile *profile)
{
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        struct section_entry entry = {SECTION_BUILT_INS, KEY_CALLS, known[i].name, WHOLE,
                                      round_count(tally->calls[i])};
        TRY(entry.count ? profile_set_fact(profile, entry) : NULL);
    }
    return NULL;
}
