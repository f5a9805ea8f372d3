/* The kinds of site in a JVM's profile. */
#include "family/jvm/family.h"
#include "family/jvm/judge/judge.h"
#include "model/combine_parts.h"
#include "model/describe.h"
#include "model/validate.h"

static bool op_starts_with(const struct site *site, const char *prefix)
{
    return site->op && !strncmp(site->op, prefix, strlen(prefix));
}

bool site_is_goto(const struct site *site)
{
    return site->kind == SITE_BRANCH &&
           (op_starts_with(site, "goto") || op_starts_with(site, "jsr"));
}

bool site_is_type_check(const struct site *site)
{
    return op_starts_with(site, "checkcast") || op_starts_with(site, "instanceof") ||
           op_starts_with(site, "aastore");
}

/* JVMCI text does not show what kind of site it is until the site has run. */
static bool is_blank(const struct site *site)
{
    return !site->op && site->kind >= SITE_CALL && !site->count && !site->traps.length;
}

/* If one run reached a site and another did not, the blank of the second joins the real site. */
static void absorb_blank(site_list *sites)
{
    struct site *last = &sites->items[sites->length - 1];
    if (sites->length < 2 || last[-1].index != last->index || !is_blank(last))
        return;
    last[-1].null_seen |= last->null_seen;
    last[-1].exception_seen |= last->exception_seen;
    *last = (struct site){0};
    sites->length--;
}

/* Whether a part has something else at this bci. */
static bool parts_disagree(const struct site_sum *sum)
{
    const struct site *site = sum->first;
    FOR_EACH (part, sum->parts) {
        const struct site *own =
            part->site ? NULL : profiling_info_site_at(part->info, site->index);
        if (own && !is_blank(own) && !is_blank(site))
            return true;
    }
    return false;
}

static bool combine(struct combiner *combiner, struct site_sum *sum)
{
    if (!combine_counted_site(combiner, sum))
        return false;
    /* Native Image may give one bci different kinds of site in different calling contexts. */
    sum->parts_differ |=
        parts_disagree(sum) && !producer_records(&combiner->header->producer, RECORDS_CONTEXTS);
    absorb_blank(&sum->info->sites);
    return true;
}

static void describe(struct buffer *out, const struct family *family, const struct site *site,
                     uint64_t runs)
{
    (void)family;
    size_t start = out->length;
    if (site->kind == SITE_BRANCH && site->known & SITE_HAS_TAKEN) {
        put_string(out, "taken ");
        put_site_share(out, site, site_share(site, NULL), site->spread);
    } else if (site->kind == SITE_TYPE) {
        put_string(out, morphism_name(site_morphism(site)));
        put_string(out, site->rows.length || site_other(site) ? ": " : "");
    }
    put_site_mix(out, site);
    if (!(site->known & SITE_HAS_COUNT))
        return;
    bool bracketed = out->length > start,
         is_call = site->kind >= SITE_TYPE && !site_is_type_check(site);
    put_string(out, bracketed ? " (" : "");
    put_counted(out, site->count, is_call ? "call" : "time");
    if (runs > 1) {
        put_string(out, " in ");
        put_counted(out, runs, "run");
    }
    put_string(out, bracketed ? ")" : "");
}

enum {
    SHARES = SITE_HAS_COUNT | SITE_HAS_SPREAD | SITE_HAS_OUT_OF,
    TYPES = SITE_HAS_MORPHISM | SITE_HAS_OTHER | SITE_HAS_FAILED | SITE_HAS_OTHER_CALLEES,
};

#define COUNTED                                                                                    \
    .in_code = true, .validate = validate_counted_site, .combine = combine,                        \
    .settle = settle_counted_site, .describe = describe

const struct site_kind jvm_kinds[JVM_KIND_COUNT] = {
    {"branch", "Branch info", "Branch", SHARES | SITE_HAS_TAKEN, COUNTED, .judge = decide_branch},
    {"switch", "Switch info", "Switch", SHARES, ROWS_ARMS, COUNTED, .judge = decide_switch},
    {"type", "Type info", "Type", SHARES | TYPES, ROWS_TYPES, COUNTED, .judge = decide_dispatch},
    {"call", "Call info", "Call", SITE_HAS_COUNT, COUNTED},
    {"trap", "Trap info", "Trap", .is_incidental = true, COUNTED},
};
