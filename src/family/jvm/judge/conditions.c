/*
 * Whether two branches of an edited method are one test. A profile has neither operands nor jump
 * targets, so this goes by opcodes, and by whether a rewrite would explain the counts as well.
 */
#include "family/jvm/judge/stages.h"

#include <math.h>

enum {
    REACH = 3,        /* how many jumps to each side a rewrite is looked for */
    MOST_PASSED = 32, /* and over how many sites of other kinds */
    JUMP_BYTES = 3,
};

/* In each row an opcode and its inverse, then both again for the operands in the other order. */
static const char *const forms[][5] = {{"ifeq", "ifne"},
                                       {"ifnull", "ifnonnull"},
                                       {"if_icmpeq", "if_icmpne"},
                                       {"if_acmpeq", "if_acmpne"},
                                       {"iflt", "ifge", "ifgt", "ifle"},
                                       {"if_icmplt", "if_icmpge", "if_icmpgt", "if_icmple"}};

struct form {
    const char *test; /* the first of its row */
    bool is_inverse;
};

static struct form form_of(const struct site *site)
{
    for (size_t i = 0; site->kind == SITE_BRANCH && site->op && i < LENGTH_OF(forms); i++) {
        int column = slice_find_word(slice_of(site->op), forms[i]);
        if (column >= 0)
            return (struct form){forms[i][0], column % 2};
    }
    return (struct form){site->op, false};
}

const char *plain_op_of(const struct site *site)
{
    return form_of(site).test;
}

static bool test_alike(const struct site *a, const struct site *b)
{
    return a && b && !compare_optional_names(plain_op_of(a), plain_op_of(b));
}

bool jvm_sites_are_opposite(const struct site *a, const struct site *b)
{
    return a->kind == SITE_BRANCH && a->op != b->op && test_alike(a, b) &&
           form_of(a).is_inverse != form_of(b).is_inverse;
}

/* One side's branch, amid the jumps around it. */
struct surroundings {
    const struct site *jumps[2 * REACH + 1]; /* NULL beyond the method's ends */
    const struct site *source; /* the call or instanceof whose result it tests, if there is one */
    double calls;
};

static const struct site *jump_at(const struct surroundings *around, int offset)
{
    return offset < -REACH || offset > REACH ? NULL : around->jumps[REACH + offset];
}

static struct surroundings look_around(const struct profiling_info *info, const struct site *branch)
{
    struct surroundings around = {
        .jumps[REACH] = branch, .calls = (double)MAX_OF(info->invocations, MAX_OF(info->runs, 1))};
    ptrdiff_t place = branch - info->sites.items;
    for (ptrdiff_t way = -1; way <= 1; way += 2) {
        for (ptrdiff_t passed = 1, found = 0; passed <= MOST_PASSED && found < REACH; passed++) {
            ptrdiff_t at = place + way * passed;
            if (at >= 0 && (size_t)at < info->sites.length &&
                info->sites.items[at].kind == SITE_BRANCH)
                around.jumps[REACH + way * ++found] = &info->sites.items[at];
        }
    }
    if (place && branch[-1].op && (branch[-1].kind == SITE_TYPE || branch[-1].kind == SITE_CALL)) {
        int64_t length = slice_starts_with(slice_of(branch[-1].op), "invokeinterface") ? 5 : 3;
        around.source = branch[-1].index + length == branch->index ? &branch[-1] : NULL;
    }
    return around;
}

static bool are_close(double a, double b)
{
    return fabs(a - b) <= 0.05 * MAX_OF(a, b);
}

/* Whether the jumps at these offsets ran as often for each call of their methods. */
static bool run_alike(const struct surroundings *a, int a_offset, const struct surroundings *b,
                      int b_offset)
{
    return are_close((double)jump_at(a, a_offset)->count / a->calls,
                     (double)jump_at(b, b_offset)->count / b->calls);
}

static bool counts_agree(uint64_t a_part, const struct site *a, uint64_t b_part,
                         const struct site *b)
{
    uint32_t a_share = share_of(a_part, site_total(a)), b_share = share_of(b_part, site_total(b));
    return !a_share == !b_share && (a_share == SHARE_ALL) == (b_share == SHARE_ALL) &&
           MAX_OF(a_share, b_share) - MIN_OF(a_share, b_share) < SHARE_ALL / 50;
}

/* How often `branch` went the way that `model` calls taken. */
static uint64_t taken_as(const struct site *branch, const struct site *model)
{
    return jvm_sites_are_opposite(branch, model) ? site_total(branch) - branch->taken
                                                 : branch->taken;
}

static bool go_alike(const struct site *a, const struct site *b)
{
    return test_alike(a, b) && counts_agree(a->taken, a, taken_as(b, a), b);
}

/* Whether a jump near the other side's is the branch unchanged, as when two ifs swap places. */
static bool has_better_mate(const struct surroundings *here, const struct surroundings *there)
{
    for (int offset = -REACH; offset <= REACH; offset++) {
        const struct site *rival = jump_at(there, offset);
        if (offset && go_alike(jump_at(here, 0), rival) && run_alike(here, 0, there, offset) &&
            !go_alike(jump_at(here, offset), rival))
            return true;
    }
    return false;
}

static bool jumps_were_edited(const struct surroundings *a, const struct surroundings *b)
{
    for (int offset = -REACH; offset <= REACH; offset++) {
        const struct site *a_jump = jump_at(a, offset), *b_jump = jump_at(b, offset);
        if (a_jump && b_jump ? compare_optional_names(a_jump->op, b_jump->op) : a_jump != b_jump)
            return true;
    }
    return false;
}

/* The most that the operands of the jump can fill, with the jump before them. */
static int64_t room_before(const struct surroundings *around, int offset)
{
    const struct site *before = jump_at(around, offset - 1);
    return (int64_t)jump_at(around, offset)->index - (before ? before->index : -JUMP_BYTES);
}

/*
 * `a > 0 && b > 0` has the same opcodes in either order. What shows the swap is that the last test
 * runs more or less often, and yet the whole condition holds as often as before.
 */
static bool ends_reordered_chain(const struct surroundings *a, const struct surroundings *b,
                                 int last)
{
    const struct site *a_last = jump_at(a, last), *b_last = jump_at(b, last);
    if (!test_alike(a_last, b_last) || site_is_goto(a_last) || run_alike(a, last, b, last))
        return false;
    uint64_t taken = taken_as(b_last, a_last);
    const uint64_t ways[][SIDES] = {
        {a_last->taken, taken}, {site_total(a_last) - a_last->taken, site_total(b_last) - taken}};
    for (int first = last - 1; first >= last - 2; first--) {
        if (!test_alike(jump_at(a, first), b_last) || !test_alike(jump_at(b, first), a_last))
            continue;
        /* Two separate ifs may have a dead arm too, but then a statement stands between them. */
        bool operands_fit = room_before(a, last) <= room_before(b, first) &&
                            room_before(b, last) <= room_before(a, first);
        for (size_t way = 0; way < LENGTH_OF(ways); way++) {
            if (are_close((double)ways[way][OLD] / a->calls, (double)ways[way][NEW] / b->calls) &&
                (ways[way][OLD] || operands_fit))
                return true;
        }
    }
    return false;
}

static bool test_other_results(const struct site *a, const struct site *b)
{
    return a && b ? jvm_site_key(a) != jvm_site_key(b) && !jvm_sites_are_related(a, b) : a != b;
}

bool branches_are_one_test(const struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    struct surroundings a = look_around(comparison->infos[OLD], old_site),
                        b = look_around(comparison->infos[NEW], new_site);
    if (!test_alike(old_site, new_site) || test_other_results(a.source, b.source))
        return false;
    /*
     * `!disabled` became `enabled`, or `<` became `<=`: another opcode, and no arms were swapped.
     */
    if (jvm_sites_are_opposite(old_site, new_site) &&
        counts_agree(old_site->taken, old_site, new_site->taken, new_site))
        return false;
    /* Other values reach a test once a guard has moved ahead of it, or its loop is rotated. */
    if (!run_alike(&a, 0, &b, 0) && jumps_were_edited(&a, &b))
        return false;
    for (int last = 0; last < REACH; last++) {
        if (ends_reordered_chain(&a, &b, last))
            return false;
    }
    return !has_better_mate(&a, &b) && !has_better_mate(&b, &a);
}
