#include "cli/stream_dump.h"

#include "base/output.h"
#include "base/parallel.h"
#include "packed/reader.h"
#include "packed/string_list.h"
#include "render/render.h"

#include <pthread.h>

/* Each thread renders one block of records at a time, and they take turns to write. */
struct dump {
    struct packed_reader reader;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t turn_passed;
    size_t claimed, written; /* blocks */
    bool failed;
};

struct printer {
    struct arena scratch;
    struct counter_places places;
    struct buffer out;
};

static void printer_deinit(struct printer *printer)
{
    arena_deinit(&printer->scratch);
    vector_release(&printer->places);
    buffer_deinit(&printer->out);
}

/* It also reads the first record of the next block, to check the order and the index there. */
static struct error *render_block(struct packed_reader reader, size_t block,
                                  struct printer *printer)
{
    size_t end = (block + 1) * PACKED_BLOCK_RECORDS;
    struct profiling_info previous = {0}, info;
    TRY(packed_reader_move_to_block(&reader, block));
    while (reader.next <= end && reader.next < reader.count) {
        struct packed_record record = {0};
        TRY(packed_reader_take(&reader, &record));
        if (record.name != previous.name) /* or else its sites are still needed, to compare with */
            arena_reset(&printer->scratch);
        TRY(packed_reader_decode(&reader, record, &printer->scratch, &printer->places,
                                 previous.name ? &previous : NULL, &info));
        if (reader.next <= end)
            put_baseline_block(&printer->out, reader.header, &info);
        previous = info;
    }
    return NULL;
}

static bool claim_block(struct dump *dump, size_t *block)
{
    pthread_mutex_lock(&dump->lock);
    *block = dump->claimed;
    bool claimed = !dump->failed && *block < packed_reader_blocks(&dump->reader);
    dump->claimed += claimed;
    pthread_mutex_unlock(&dump->lock);
    return claimed;
}

/* Consumes `error`, from rendering the block. Only the first error in the file is returned. */
static struct error *write_in_turn(struct dump *dump, size_t block, const struct buffer *out,
                                   struct error *error)
{
    pthread_mutex_lock(&dump->lock);
    while (dump->written < block)
        pthread_cond_wait(&dump->turn_passed, &dump->lock);
    if (dump->failed) {
        error_destroy(error);
        error = NULL;
    } else {
        error = error ? error : output_write(NULL, out);
        dump->failed = error;
    }
    dump->written++;
    pthread_cond_broadcast(&dump->turn_passed);
    pthread_mutex_unlock(&dump->lock);
    return error;
}

static struct error *print_blocks(struct dump *dump)
{
    CLEANUP(printer_deinit) struct printer printer = {0};
    for (size_t block; claim_block(dump, &block); printer.out.length = 0)
        TRY(write_in_turn(dump, block, &printer.out, render_block(dump->reader, block, &printer)));
    return NULL;
}

/* A baseline does not show the known types and methods, but damage there is still refused. */
static struct error *run_task(void *context, size_t number)
{
    struct dump *dump = context;
    if (!number) {
        TRY(string_list_check(dump->reader.file, PACKED_KNOWN_TYPES));
        TRY(string_list_check(dump->reader.file, PACKED_KNOWN_METHODS));
    }
    return print_blocks(dump);
}

struct error *stream_dump(const struct input *input, unsigned threads, bool *streamed)
{
    enum { MOST_THREADS = 4 }; /* more would only wait for their turn */
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(buffer_deinit) struct buffer end = {0};
    struct dump dump = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn_passed = PTHREAD_COND_INITIALIZER};
    struct packed_file file;
    struct profile_header header;
    TRY(packed_file_open(&file, input->name, input->text));
    TRY(packed_reader_open(&dump.reader, &file, &arena, &header));
    *streamed = dump.reader.count && slice_is_empty(file.sections[PACKED_POSITIONS].bytes);
    if (!*streamed)
        return NULL;
    TRY(string_list_read(&file, PACKED_STRINGS, &arena, &dump.reader.strings));
    threads = (unsigned)MIN_OF(MIN_OF(threads, MOST_THREADS), packed_reader_blocks(&dump.reader));
    TRY(parallel_run(run_task, &dump, threads, threads));
    put_baseline_end(&end, &header);
    return output_write(NULL, &end);
}
