/* What each of the JVM's source formats can record. */
#include "family/jvm/family.h"
#include "model/live.h"

struct error *jvm_state_source(struct arena *arena, struct producer *producer, const char *source,
                               bool counts_check_types)
{
    static const struct {
        const char *source, *records[6];
    } sources[] = {
        {SOURCE_HOTSPOT, {RECORDS_ALL_SITES, RECORDS_COUNTS, RECORDS_TRAPS}},
        {SOURCE_IPROF, {RECORDS_CONTEXTS, RECORDS_COUNTS}},
        {SOURCE_JVMCI, {RECORDS_DEOPTIMIZATIONS}},
        {SOURCE_LIVE,
         {RECORDS_ALL_SITES, RECORDS_COUNTS, RECORDS_TRAPS, SECTION_SOURCE, SECTION_TIER}},
        {NULL, {RECORDS_COUNTS, RECORDS_TRAPS}},
    };
    size_t row = 0;
    while (sources[row].source && compare_optional_names(sources[row].source, source))
        row++;
    TRY(producer_state(arena, producer, source, sources[row].records));
    return counts_check_types ? producer_add(arena, &producer->records, RECORDS_CHECK_TYPES) : NULL;
}

/*
 * Version 1 did not name the source, but each left a mark that no other does. Only a baseline of an
 * .iprof has none, since it drops the contexts; it stays unstated, and so compares with anything.
 */
struct error *jvm_assume_producer(struct profile *profile)
{
    struct producer *producer = &profile->header.producer;
    struct {
        const char *source;
        bool marked;
    } hotspot = {SOURCE_HOTSPOT, producer->mode || producer->type_width},
      iprof = {SOURCE_IPROF, false}, jvmci = {SOURCE_JVMCI, false},
      *marks[] = {&hotspot, &iprof, &jvmci};
    bool counts_failures = false, has_full_check = false, is_first = true;
    FOR_EACH (info, profile->methods) {
        hotspot.marked |= (info->known & INFO_HAS_CODE_HASH) != 0;
        iprof.marked |= info->contexts.length > 0;
        jvmci.marked |= info->probabilities_only;
        FOR_EACH (site, info->sites) {
            bool is_full_check = site_is_type_check(site) && producer->type_width &&
                                 site->rows.length >= producer->type_width;
            counts_failures |= (site->known & SITE_HAS_FAILED) != 0;
            has_full_check |= is_full_check;
            if (is_full_check && !site->failed) /* the 0 was only a mark; see below */
                site->known &= ~(uint32_t)SITE_HAS_FAILED;
        }
    }
    /* For JDK 21 and older, which lose types at a check whose rows are full, version 1 gave each
     * such check a count of failures. A full check without one shows a later JDK. */
    bool keeps_types = !counts_failures && (has_full_check || !hotspot.marked);
    for (size_t i = 0; i < LENGTH_OF(marks); i++) {
        struct producer part = {0};
        if (!marks[i]->marked)
            continue;
        TRY(jvm_state_source(&profile->arena, &part, marks[i]->source, keeps_types));
        TRY(producer_combine(&profile->arena, producer, &part, is_first));
        is_first = false;
    }
    return is_first ? jvm_state_source(&profile->arena, producer, NULL, keeps_types) : NULL;
}
