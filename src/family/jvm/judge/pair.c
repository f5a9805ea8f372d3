/* What pairing needs to know about bytecodes. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/judge/names.h"

uint32_t jvm_site_key(const struct site *site)
{
    return (site->op ? hash_without_serials(plain_op_of(site)) : 0) * JVM_KIND_COUNT +
           (uint32_t)(site->kind - jvm_kinds);
}

/* A test whose condition was changed, or a call whose declared class was. */
bool jvm_sites_are_related(const struct site *a, const struct site *b)
{
    if (a->kind != b->kind || site_is_goto(a) || site_is_goto(b))
        return false;
    if (a->kind == SITE_BRANCH || a->kind == SITE_SWITCH || !a->op || !b->op)
        return true;
    const char *a_member = strrchr(a->op, '.'), *b_member = strrchr(b->op, '.');
    return a_member && b_member && !strcmp(a_member, b_member);
}

/*
 * A branch names no operand, so its op cannot tell which branch it is once the order has changed.
 */
bool jvm_site_is_distinctive(const struct site *site)
{
    return site->kind != SITE_BRANCH;
}

bool jvm_site_is_call(const struct site *site)
{
    return (site->kind == SITE_TYPE || site->kind == SITE_CALL) && !site_is_type_check(site);
}

bool jvm_site_can_move(const struct site *site)
{
    return site->op && jvm_site_is_call(site);
}
