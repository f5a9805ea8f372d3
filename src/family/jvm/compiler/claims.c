#include "family/jvm/compiler/claims.h"

/* A method and its callers start counting at different moments, so parts add up only this well. */
#define SLACK 0.02

void code_claims_deinit(struct code_claims *claims)
{
    arena_deinit(&claims->arena);
}

double call_divide(const struct compiled_step *call, const struct site *site,
                   double shares[MOST_TARGETS])
{
    double total = 0;
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        const struct call_target *target = &call->targets[i];
        const struct row *row = NULL;
        if (i < call->guards && site && site->count)
            row = rows_find(site->rows, target->receiver->name);
        shares[i] = i >= call->guards ? 0
                    : row             ? (double)row->count / (double)site->count
                                      : target->share;
        total += shares[i];
    }
    if (call->has_table && total <= 1)
        return 1 - total;
    for (size_t i = 0; i < MOST_TARGETS; i++)
        shares[i] = total > 0 ? shares[i] / total : i == 0;
    return 0;
}

/* A name with several records, as of classes that the VM generates, gets none of them. */
static struct error *find_records(struct code_claims *claims, const struct compiler_log *log,
                                  struct profile *profile)
{
    CLEANUP(name_table_deinit) struct name_table names = {0};
    struct arena *arena = &claims->arena;
    TRY_ALLOCATE(claims->records =
                     arena_allocate(arena, profile->methods.length, sizeof *claims->records));
    TRY_ALLOCATE(claims->by_method = arena_allocate(arena, log->symbols.methods.length,
                                                    sizeof(struct claimed_record *)));
    FOR_EACH (info, profile->methods) {
        struct claimed_record *record = &claims->records[info - profile->methods.items];
        size_t known = names.length;
        struct name_entry *entry = name_table_add(&names, NULL, info->name, strlen(info->name));
        *record = (struct claimed_record){
            info, 1, arena_allocate(arena, info->sites.length, sizeof *record->claimed_sites)};
        TRY_ALLOCATE(entry && record->claimed_sites);
        entry->pointer = names.length > known ? record : NULL;
    }
    FOR_EACH (item, log->symbols.methods) {
        const struct logged_method *method = *item;
        const struct name_entry *entry =
            name_table_find(&names, method->name, strlen(method->name));
        claims->by_method[method->number] = entry ? entry->pointer : NULL;
    }
    return NULL;
}

static const struct site *site_of(const struct code_claims *claims,
                                  const struct compiled_step *step)
{
    const struct claimed_record *record = claims->by_method[step->frame->method->number];
    return record ? profiling_info_site_at(record->info, step->bci) : NULL;
}

/* The calls that the profile shows from there to the frame's method, or 0. */
static uint64_t traced_calls(const struct code_claims *claims, const struct compiled_frame *frame)
{
    const struct claimed_record *callee = claims->by_method[frame->method->number];
    if (!callee)
        return 0;
    section_list callers = sections_at(callee->info->sections, SECTION_CALLERS, frame->call->bci);
    FOR_EACH (caller, callers) {
        if (!compare_optional_names(caller->name, frame->call->frame->method->name))
            return caller->count;
    }
    return 0;
}

/* How often the frame is entered. */
static double calls_of(const struct code_claims *claims, const struct compiled_frame *frame)
{
    const struct compiled_step *call = frame->call;
    double shares[MOST_TARGETS], share = 0;
    bool is_target = false;
    uint64_t traced = traced_calls(claims, frame);
    if (traced && call->claimed > 0)
        return call->claimed * (double)traced;
    call_divide(call, site_of(claims, call), shares);
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        is_target |= call->targets[i].method == frame->method;
        share += call->targets[i].method == frame->method ? shares[i] : 0;
    }
    return call->executions * (is_target ? share : 1);
}

static double claim(double wanted, double left)
{
    return wanted > 0 && wanted > left - SLACK ? left : wanted;
}

/* How often the frame is entered for each entry into its compilation. */
static double calls_for_each_entry(const struct code_claims *claims,
                                   const struct compiled_frame *frame)
{
    double calls = 1;
    for (; frame->call; frame = frame->call->frame) {
        const struct claimed_record *caller = claims->by_method[frame->call->frame->method->number];
        if (caller)
            calls *=
                (double)traced_calls(claims, frame) / (double)MAX_OF(caller->info->invocations, 1);
    }
    return calls;
}

/* A recursive method is inlined into itself, so only some of its calls enter the compilation. */
static double reach_of_root(const struct code_claims *claims, const struct compilation *compilation)
{
    double copies = 0;
    FOR_EACH (frame, compilation->frames) {
        if ((*frame)->method == compilation->frames.items[0]->method)
            copies += calls_for_each_entry(claims, *frame);
    }
    return 1 / copies;
}

/* A compilation's root method gets the calls that its inlined copies elsewhere have not taken. */
static void weigh_frame(const struct code_claims *claims, struct compiled_frame *frame)
{
    struct claimed_record *record = claims->by_method[frame->method->number];
    if (frame->is_weighed)
        return;
    frame->is_weighed = true;
    frame->calls = frame->call ? calls_of(claims, frame) : 0;
    if (!record)
        return;
    double invocations = (double)MAX_OF(record->info->invocations, 1);
    frame->reach = frame->call ? frame->calls / invocations : frame->reach;
    frame->share = claim(frame->reach, record->unclaimed);
    record->unclaimed -= frame->share;
}

/* Where the profile has no counts, as inside method handles, each call is taken to run once. */
static void weigh_step(const struct code_claims *claims, struct compiled_step *step)
{
    struct claimed_record *record = claims->by_method[step->frame->method->number];
    const struct site *site = site_of(claims, step);
    weigh_frame(claims, step->frame);
    if (!site || !step->is_call) {
        step->executions = step->frame->calls;
        return;
    }
    double *claimed = &record->claimed_sites[site - record->info->sites.items];
    step->claimed = claim(step->frame->reach, MAX_OF(1 - *claimed, 0));
    *claimed += step->claimed;
    /* A site's own count misses the calls before its method was profiled; the prediction's has
     * them. */
    uint64_t predicted = 0;
    section_list dispatch = sections_at(record->info->sections, SECTION_DISPATCH, step->bci);
    FOR_EACH (entry, dispatch)
        predicted = saturating_add(predicted, entry->count);
    step->executions = step->claimed * (double)(predicted ? predicted : site->count);
}

/* For each method: what inlines it and has not claimed yet, and its own compilations. */
struct turn {
    size_t waits_for;
    struct queued *first;
};

struct queued {
    struct compilation *compilation;
    struct queued *next; /* of the same method, and older */
};

static size_t root_of(const struct compilation *compilation)
{
    return compilation->frames.items[0]->method->number;
}

/* Lets a method's compilations claim, and then those of each method that waited only for them. */
static struct error *take_turns(const struct code_claims *claims, struct turn *turns, size_t method)
{
    CLEANUP(vector_release) VECTOR(size_t) ready = {0};
    TRY_ALLOCATE(VECTOR_PUSH(&ready, method));
    for (size_t i = 0; i < ready.length; i++) {
        size_t root = ready.items[i];
        for (; turns[root].first; turns[root].first = turns[root].first->next) {
            const struct compilation *compilation = turns[root].first->compilation;
            compilation->frames.items[0]->reach = reach_of_root(claims, compilation);
            weigh_frame(claims, compilation->frames.items[0]);
            for (struct compiled_step *step = compilation->steps; step; step = step->next)
                weigh_step(claims, step);
            FOR_EACH (frame, compilation->frames) {
                size_t inlined = (*frame)->method->number;
                weigh_frame(claims, *frame);
                if (inlined != root && !--turns[inlined].waits_for)
                    TRY_ALLOCATE(VECTOR_PUSH(&ready, inlined));
            }
        }
    }
    return NULL;
}

/*
 * The latest compilation goes first, but a method waits for those that inline it: when it is
 * compiled again for a new caller, the old callers go on running their own copies. The second
 * round is for methods that inline each other.
 */
struct error *claims_settle(struct code_claims *claims, struct compiler_log *log,
                            struct profile *profile)
{
    TRY(find_records(claims, log, profile));
    size_t count = log->compilations.length;
    struct turn *turns = arena_allocate(&claims->arena, log->symbols.methods.length, sizeof *turns);
    struct queued *queue = arena_allocate(&claims->arena, count, sizeof *queue);
    TRY_ALLOCATE(turns && queue);
    for (size_t i = count; i--;) {
        struct compilation *compilation = &log->compilations.items[i];
        size_t root = root_of(compilation);
        queue[i] = (struct queued){compilation, turns[root].first};
        turns[root].first = &queue[i];
        FOR_EACH (frame, compilation->frames)
            turns[(*frame)->method->number].waits_for += (*frame)->method->number != root;
    }
    for (int round = 0; round < 2; round++) {
        FOR_EACH (compilation, log->compilations) {
            const struct turn *turn = &turns[root_of(compilation)];
            if (turn->first && (round || !turn->waits_for))
                TRY(take_turns(claims, turns, root_of(compilation)));
        }
    }
    return NULL;
}
