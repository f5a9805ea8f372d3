/* Loading a merge's inputs on several threads, each of which folds what it has loaded. */
#include "merge/merge.h"

#include "load/load.h"
#include "merge/stream.h"
#include "model/combine.h"
#include "packed/reader.h"
#include "packed/writer.h"

#include <pthread.h>

/* A thread folds its parts into one at either limit, which bounds its memory. */
enum { MOST_PARTS_HELD = 16, MOST_BYTES_HELD = 256 << 20 };

/* What became of one input. */
struct outcome {
    struct error *error;
    bool loaded;
    const struct family *family;
};

struct job {
    const struct merge_input *inputs;
    size_t count;
    const struct merge_options *options;
    struct outcome *outcomes;

    pthread_mutex_t lock; /* for the rest */
    size_t next, done;
    const struct family *family; /* of the first input that loaded */
    bool stopped;
};

struct worker {
    struct job *job;
    pthread_t thread;
    bool started;
    VECTOR(struct packed_part) parts;
    size_t bytes_held;
    struct merge_notes notes;
    struct error *error;
};

typedef VECTOR(struct worker) worker_list;

static void drop_parts(struct worker *worker)
{
    FOR_EACH (part, worker->parts)
        buffer_deinit(&part->bytes);
    worker->parts.length = worker->bytes_held = 0;
}

static void workers_deinit(worker_list *workers)
{
    FOR_EACH (worker, *workers) {
        drop_parts(worker);
        vector_release(&worker->parts);
        buffer_deinit(&worker->notes.differing_code);
        error_destroy(worker->error);
    }
    vector_release(workers);
}

static void job_deinit(struct job *job)
{
    for (size_t i = 0; job->outcomes && i < job->count; i++)
        error_destroy(job->outcomes[i].error);
    memory_free(job->outcomes);
}

static struct error *check_mergeable(const struct profile *profile, bool is_whole, const char *name)
{
    TRY(profile_check_named(&profile->header, name, "merge"));
    return is_whole ? load_require_data(profile, name) : NULL;
}

/* A .profb stays as it is, since the checksum has vouched for it. Any other input is packed. */
static struct error *load_packed(const struct job *job, const char *path, struct buffer *bytes,
                                 const struct family **family)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    TRY(input_open(&input, path));
    bool is_packed = packed_is_current(input.text) && input.text.start == input.storage.data;
    if (is_packed) {
        struct packed_reader reader;
        TRY(packed_reader_open(&reader, input.name, input.text, &profile.arena));
        profile.header = reader.header;
        TRY(check_mergeable(&profile, !reader.records_left, input.name));
    } else {
        TRY(load_input(&input, job->options->warnings, &profile));
        TRY(check_mergeable(&profile, true, input.name));
    }
    *family = profile.header.family;

    if (!is_packed)
        return render_profb(bytes, &profile);
    *bytes = input.storage;
    input.storage = (struct buffer){0};
    return NULL;
}

static struct error *fold(struct worker *worker)
{
    struct packed_part sum = {.name = "<merged>", .weight = 1};
    struct error *error =
        merge_packed(worker->parts.items, worker->parts.length, &worker->job->options->selection,
                     &sum.bytes, &worker->notes);
    drop_parts(worker);
    worker->parts.items[worker->parts.length++] = sum;
    return error;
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

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct job *job = worker->job;
    bool goes_on = true;
    for (size_t index; goes_on && !worker->error && claim_input(job, &index);) {
        struct outcome *outcome = &job->outcomes[index];
        struct packed_part part = {job->inputs[index].path, {0}, job->inputs[index].weight};
        outcome->error = load_packed(job, part.name, &part.bytes, &outcome->family);
        if (!outcome->error && !VECTOR_PUSH(&worker->parts, part))
            outcome->error = error_no_memory();
        outcome->loaded = !outcome->error;
        worker->bytes_held += part.bytes.length;
        if (outcome->error)
            buffer_deinit(&part.bytes);
        goes_on = report_input(job, outcome, is_fatal(job, outcome->error));
        if (goes_on && outcome->loaded &&
            (worker->parts.length >= MOST_PARTS_HELD || worker->bytes_held >= MOST_BYTES_HELD))
            worker->error = fold(worker);
    }
    /*
     * The last merge has only one thread. Folding a few parts for it would cost more than it saves.
     */
    if (goes_on && !worker->error && job->options->threads > 1 &&
        worker->parts.length > MOST_PARTS_HELD / 2)
        worker->error = fold(worker);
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
    if (notes->bits & COMBINE_SATURATED)
        warn_user(warnings, "a count overflowed 64 bits, and was saturated");
    return NULL;
}

/* Gives all parts and notes to the first worker. */
static struct error *gather(worker_list *workers)
{
    struct worker *first = workers->items;
    FOR_EACH (worker, *workers) {
        struct error *error = worker->error;
        worker->error = NULL;
        TRY(error);
        if (worker == first)
            continue;
        for (; worker->parts.length; worker->parts.length--)
            TRY_ALLOCATE(VECTOR_PUSH(&first->parts, worker->parts.items[worker->parts.length - 1]));
        first->notes.bits |= worker->notes.bits;
        put_bytes(&first->notes.differing_code, worker->notes.differing_code.data,
                  worker->notes.differing_code.length);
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
    selection_apply(&options->selection, result);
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
    CLEANUP(workers_deinit) worker_list workers = {0};
    TRY_ALLOCATE(job.outcomes = memory_allocate(count, sizeof *job.outcomes));
    do
        TRY_ALLOCATE(VECTOR_PUSH(&workers, (struct worker){.job = &job}));
    while (workers.length < MIN_OF(options->threads, count));
    struct worker *first = workers.items;
    FOR_EACH (worker, workers) /* the others take over from a thread that cannot start */
        worker->started = worker != first && !pthread_create(&worker->thread, NULL, work, worker);
    work(first);
    FOR_EACH (worker, workers) {
        if (worker->started)
            pthread_join(worker->thread, NULL);
    }
    TRY(judge_outcomes(&job));
    TRY(gather(&workers));
    TRY(merge_packed(first->parts.items, first->parts.length, &options->selection, packed,
                     &first->notes));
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
    return load_input(&merged, options->warnings, result);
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
