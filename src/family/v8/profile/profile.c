#include "family/v8/profile/profile.h"

#include "family/v8/name.h"
#include "family/v8/profile/maker.h"
#include "family/v8/profile/scripts.h"
#include "family/v8/script/names.h"
#include "model/run_facts.h"
#include "model/validate.h"

static void maker_deinit(struct maker *maker)
{
    FOR_EACH (draft, maker->drafts) {
        vector_release(&draft->sites);
        vector_release(&draft->entries);
        vector_release(&draft->reasons);
    }
    vector_release(&maker->drafts);
    buffer_deinit(&maker->text);
    name_table_deinit(&maker->texts);
    vocabulary_deinit(&maker->vocabulary);
}

struct error *maker_take_text(struct maker *maker, const char **text)
{
    struct slice spelled = buffer_slice(&maker->text);
    maker->text.length = 0;
    TRY(buffer_status(&maker->text));
    TRY_ALLOCATE(*text = name_table_intern(&maker->texts, &maker->profile->arena, spelled.start,
                                           slice_length(spelled)));
    return NULL;
}

struct error *maker_add_site(struct maker *maker, const struct function *function,
                             struct position position, struct site site)
{
    site.line = line_in(function, position);
    site.known |= SITE_HAS_LINE;
    TRY_ALLOCATE(VECTOR_PUSH(&maker->drafts.items[function->number].sites, site));
    return NULL;
}

struct error *maker_add_cost(struct maker *maker, const struct function *function, int32_t index,
                             const char *key, uint64_t count)
{
    TRY_ALLOCATE(!count ||
                 VECTOR_PUSH(&maker->drafts.items[function->number].entries,
                             (struct section_entry){SECTION_COST, key, NULL, index, count}));
    return NULL;
}

static struct error *start_drafts(struct maker *maker)
{
    FOR_EACH (script, maker->log->scripts) {
        FOR_EACH (function, (*script)->functions) {
            (*function)->number = maker->drafts.length;
            TRY_ALLOCATE(VECTOR_PUSH(&maker->drafts, (struct draft){.function = *function}));
        }
    }
    return NULL;
}

static struct error *finish_draft(struct profile *profile, struct draft *draft)
{
    const struct function *function = draft->function;
    struct arena *arena = &profile->arena;
    struct profiling_info info = {.known = INFO_HAS_LINE | INFO_HAS_DEOPTIMIZATIONS,
                                  .line = function->line,
                                  .is_library = function->is_ignored};
    if (!function->calls && !draft->sites.length)
        return NULL;
    if (function->script->covered) {
        info.known |=
            INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES | INFO_HAS_CODE_SIZE | INFO_HAS_CODE_HASH;
        info.invocations = function->calls;
        info.backedges = function->turns;
        info.code_size = (uint32_t)function->tokens.length;
        info.code_hash = function->code_hash;
    }
    TRY_ALLOCATE((info.name = arena_string(arena, function->name)) &&
                 ARENA_COPY_LIST(arena, &info.sites, draft->sites) &&
                 ARENA_COPY_LIST(arena, &info.sections, draft->entries) &&
                 ARENA_COPY_LIST(arena, &info.deoptimizations, draft->reasons));
    sections_fold(&info.sections);
    TRY(validate_info(&profile->header, &info));
    TRY_ALLOCATE(VECTOR_PUSH(&profile->methods, info));
    return NULL;
}

static struct error *state_producer(const struct v8_log *log, bool has_counts,
                                    struct profile *profile)
{
    static const char *const counted[] = {RECORDS_COUNTS,          SECTION_COST,  SECTION_CALLERS,
                                          RECORDS_DEOPTIMIZATIONS, RECORDS_TRAPS, NULL};
    struct producer *producer = &profile->header.producer;
    const char *vm = arena_format(&profile->arena, "V8 %s", log->version);
    TRY_ALLOCATE(vm);
    TRY(producer_add(&profile->arena, &producer->vms, vm));
    TRY(has_counts ? profile_note_estimate(profile) : NULL);
    return producer_state(&profile->arena, producer, "v8-log", has_counts ? counted : counted + 3);
}

struct error *v8_make_profile(struct v8_log *log, bool has_counts, const struct warnings *warnings,
                              struct profile *profile)
{
    CLEANUP(maker_deinit) struct maker maker = {.log = log, .profile = profile};
    profile->header = (struct profile_header){.family = &v8_family, .runs = 1};
    profile->is_left_out_unless_included = name_is_library;
    TRY(state_producer(log, has_counts, profile));
    TRY(name_scripts(log, warnings));
    TRY(start_drafts(&maker));
    TRY(add_work(&maker));
    TRY(add_events(&maker));
    FOR_EACH (draft, maker.drafts)
        TRY(finish_draft(profile, draft));
    profile_sort(profile);
    return NULL;
}
