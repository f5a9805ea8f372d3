/* Loading a merge's inputs on several threads, each of which folds what it has loaded. */
#include "merge/merge.h"

#include "base/parallel.h"
#include "load/load.h"
#include "merge/stream.h"
#include "model/combine.h"
#include "model/cost.h"
#include "model/validate.h"
#include "packed/header.h"
#include "packed/writer.h"

#include <pthread.h>

/*
 * A thread folds its parts into one at either limit, which bounds its memory. Folding sixteen runs
 * costs little more than reading them. Parsing an input costs far more, so such parts fold sooner.
 */
enum { MOST_PARTS_HELD = 16, MOST_PARSED_PARTS_HELD = 6, MOST_BYTES_HELD = 256 << 20 };

/* What became of one input. */
struct outcome {
    struct error *error;
    bool is_live;
    bool loaded;
    bool was_parsed; /* and not taken as the bytes that it had */
    const struct family *family;
};

/* What one thread has loaded. */
struct worker {
    struct part_store store;
    struct merge_notes notes;
};

struct job {
    const struct merge_input *inputs;
    size_t count;
    const struct merge_options *options;
    struct outcome *outcomes;
    SPAN(struct worker) workers;

    pthread_mutex_t lock; /* for the rest */
    size_t next, done;
    const struct family *family; /* of the first input that loaded */
    bool stopped;
};

static void job_deinit(struct job *job)
{
    for (size_t i = 0; job->outcomes && i < job->count; i++)
        error_destroy(job->outcomes[i].error);
    memory_free(job->outcomes);
    FOR_EACH (worker, job->workers) {
        part_store_deinit(&worker->store);
        buffer_deinit(&worker->notes.differing_code);
    }
    memory_free(job->workers.items);
}

static struct error *check_mergeable(const struct profile *profile, bool is_whole, const char *name)
{
    TRY(profile_check_named(&profile->header, name, "merge"));
    return is_whole ? load_require_data(profile, name) : NULL;
}

/* Replaces the input's text with the same profile as a current .profb. */
static struct error *pack_input(struct input *input, const struct merge_options *options)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    TRY(load_input(input, options->warnings, &profile));
    TRY(check_mergeable(&profile, true, input->name));
    if (profile_has_cost(&profile.header) || profile.is_left_out_unless_included)
        TRY(selection_apply(&options->selection, &profile));
    input->storage.length = 0;
    TRY(render_profb(&input->storage, &profile));
    input->text = buffer_slice(&input->storage);
    return NULL;
}

/*
 * The records of a current .profb are not looked at yet, since its checksum has vouched for them.
 */
static struct error *load_part(const struct job *job, const struct merge_input *source,
                               struct input *input, struct part_store *store,
                               struct outcome *outcome)
{
    CLEANUP(profile_deinit) struct profile empty = {0};
    struct packed_file file;
    size_t record_count;
    TRY(input_reopen(input, source->path));
    bool is_packed = packed_is_current(input->text);
    if (is_packed) {
        TRY(packed_file_open(&file, input->name, input->text));
        TRY(packed_read_header(&file, &empty.arena, &empty.header, &record_count));
        TRY(check_mergeable(&empty, !record_count, input->name));
    }
    /* Charging the cost of what is left out takes the whole of a profile, and not one record. */
    if (!is_packed ||
        (profile_has_cost(&empty.header) && !selection_is_everything(&job->options->selection))) {
        outcome->was_parsed = true;
        TRY(pack_input(input, job->options));
        TRY(packed_file_open(&file, input->name, input->text));
        profile_deinit(&empty);
        TRY(packed_read_header(&file, &empty.arena, &empty.header, &record_count));
    }
    outcome->family = empty.header.family;
    outcome->is_live = profile_is_live(&empty.header);
    return part_store_add(store, &file, source->weight);
}

static struct error *fold(const struct job *job, struct worker *worker)
{
    CLEANUP(buffer_deinit) struct buffer sum = {0};
    struct packed_file file;
    TRY(merge_packed(&worker->store, &job->options->selection, 1, &sum, &worker->notes));
    TRY(packed_file_open(&file, "<merged>", buffer_slice(&sum)));
    return part_store_add(&worker->store, &file, 1);
}

static bool claim_input(struct job *job, size_t *index)
{
    pthread_mutex_lock(&job->lock);
    bool claimed = !job->stopped && job->next < job->count;
    *index = job->next;
    job->next += claimed;
    pthread_mutex_unlock(&job->lock);
    return claimed;
}

/* Returns whether the merge goes on. */
static bool report_input(struct job *job, const struct outcome *outcome, bool fatal)
{
    pthread_mutex_lock(&job->lock);
    if (outcome->loaded && !job->family)
        job->family = outcome->family;
    job->stopped |= fatal || (outcome->loaded && outcome->family != job->family);
    bool goes_on = !job->stopped;
    if (job->options->progress)
        job->options->progress(++job->done, job->count);
    pthread_mutex_unlock(&job->lock);
    return goes_on;
}

static bool is_fatal(const struct job *job, const struct error *error)
{
    return error && (!job->options->skip_bad || error_is_no_memory(error));
}

static struct error *work(void *context, size_t number)
{
    struct job *job = context;
    struct worker *worker = &job->workers.items[number];
    const struct part_store *store = &worker->store;
    CLEANUP(input_deinit) struct input input = {0}; /* one for all, since fresh pages are slow */
    for (size_t index; claim_input(job, &index);) {
        struct outcome *outcome = &job->outcomes[index];
        const struct merge_input *source = &job->inputs[index];
        outcome->error =
            error_name_file(load_part(job, source, &input, &worker->store, outcome), source->path);
        outcome->loaded = !outcome->error;
        size_t most = outcome->was_parsed ? MOST_PARSED_PARTS_HELD : MOST_PARTS_HELD;
        if (report_input(job, outcome, is_fatal(job, outcome->error)) && store->parts.length > 1 &&
            (store->parts.length >= most || store->bytes >= MOST_BYTES_HELD)) {
            input_deinit(&input);
            memory_trim(); /* or the gaps that loading and folding leave would add up */
            TRY(fold(job, worker));
            memory_trim();
        }
    }
    return NULL;
}

/* In the order of the inputs, so that messages do not depend on the threads. */
static struct error *judge_outcomes(struct job *job)
{
    const struct outcome *first = NULL;
    for (size_t i = 0; i < job->count; i++) {
        struct outcome *outcome = &job->outcomes[i];
        struct error *error = outcome->error;
        if (is_fatal(job, error)) {
            outcome->error = NULL;
            return error;
        }
        if (error)
            warn_user(job->options->warnings, "skipped: %s", error_message(error));
        if (!outcome->loaded)
            continue;
        first = first ? first : outcome;
        TRY(profile_check_compatible(&(struct profile_header){.family = first->family},
                                     job->inputs[first - job->outcomes].path,
                                     &(struct profile_header){.family = outcome->family},
                                     job->inputs[i].path, "merge"));
        if (outcome->is_live != first->is_live)
            return error_new("%s: cannot merge it with %s, since only one was read from a running "
                             "VM, whose counts mean something else; compare them with profdiff",
                             job->inputs[i].path, job->inputs[first - job->outcomes].path);
    }
    return first ? NULL : error_new("none of the inputs could be loaded");
}

static struct error *report_notes(const struct merge_notes *notes, const struct warnings *warnings)
{
    enum { MOST_NAMED = 10 };
    CLEANUP(vector_release) VECTOR(const char *) all = {0};
    const struct buffer *text = &notes->differing_code;
    for (size_t at = 0; at < text->length; at += strlen(text->data + at) + 1)
        TRY_ALLOCATE(VECTOR_PUSH(&all, text->data + at));
    name_list names = {all.items, all.length};
    names_sort_unique(&names);
    for (size_t i = 0; i < MIN_OF(names.length, MOST_NAMED); i++)
        warn_user(warnings,
                  "%s: its code differs between inputs; what does not match is kept apart",
                  names.items[i]);
    if (names.length > MOST_NAMED)
        warn_user(warnings, "the code of %zu more methods differs too", names.length - MOST_NAMED);
    if (notes->has_unreachable_count)
        warn_user(warnings, "an input " UNREACHABLE_COUNT
                            ", and swamps the merge; profdump --check names it");
    if (notes->bits & COMBINE_SATURATED)
        warn_user(warnings, "a count overflowed 64 bits, and was saturated");
    return NULL;
}

/* Gives all parts and notes to the first worker. */
static struct error *gather(struct job *job)
{
    struct worker *first = job->workers.items;
    for (struct worker *worker = first + 1; worker < first + job->workers.length; worker++) {
        TRY(part_store_absorb(&first->store, &worker->store));
        merge_notes_add(&first->notes, &worker->notes);
    }
    return NULL;
}

static bool is_plain_copy(const struct merge_input *inputs, size_t count)
{
    return count == 1 && inputs->weight == 1;
}

static struct error *load_alone(const char *path, const struct merge_options *options,
                                struct profile *result)
{
    TRY(load_file(path, options->warnings, result));
    TRY(check_mergeable(result, true, path));
    TRY(selection_apply(&options->selection, result));
    return NULL;
}

struct error *merge_to_packed(const struct merge_input *inputs, size_t count,
                              const struct merge_options *options, struct buffer *packed)
{
    if (is_plain_copy(inputs, count)) {
        CLEANUP(profile_deinit) struct profile profile = {0};
        TRY(load_alone(inputs->path, options, &profile));
        return render_profb(packed, &profile);
    }
    CLEANUP(job_deinit)
    struct job job = {
        .inputs = inputs, .count = count, .options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    unsigned threads = MAX_OF(options->threads, 1);
    job.workers.length = MIN_OF(threads, count);
    TRY_ALLOCATE((job.outcomes = memory_allocate(count, sizeof *job.outcomes)) &&
                 (job.workers.items = memory_allocate(job.workers.length, sizeof(struct worker))));
    struct worker *first = job.workers.items;
    TRY(parallel_run(work, &job, job.workers.length, threads));
    TRY(judge_outcomes(&job));
    TRY(gather(&job));
    TRY(merge_packed(&first->store, &options->selection, threads, packed, &first->notes));
    return report_notes(&first->notes, options->warnings);
}

struct error *merge_files(const struct merge_input *inputs, size_t count,
                          const struct merge_options *options, struct profile *result)
{
    if (is_plain_copy(inputs, count))
        return load_alone(inputs->path, options, result);
    CLEANUP(input_deinit) struct input merged = {.name = "<merged>"};
    TRY(merge_to_packed(inputs, count, options, &merged.storage));
    merged.text = buffer_slice(&merged.storage);
    return load_input(&merged, NULL, result);
}

struct error *merge_paths(name_list paths, const struct merge_options *options,
                          struct profile *result)
{
    CLEANUP(memory_release)
    struct merge_input *inputs = memory_allocate(paths.length, sizeof *inputs);
    TRY_ALLOCATE(inputs);
    for (size_t i = 0; i < paths.length; i++)
        inputs[i] = (struct merge_input){paths.items[i], 1};
    return merge_files(inputs, paths.length, options, result);
}
