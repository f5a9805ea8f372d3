#include "family/jvm/live/sampler.h"

#include "base/slice.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Two pages hold a second of one thread's samples. More would soon pass a user's limit on locked
 * memory.
 */
enum { RING_PAGES = 2 };

struct sampled_thread {
    pid_t id;
    struct perf_event_mmap_page *ring; /* NULL if it is not sampled */
    bool is_listed;
};

/* What follows a sample's header, given the event's sample_type. */
struct sample_body {
    uint64_t address, stack_size, top_of_stack, copied_size;
};

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void stop_thread(const struct sampled_thread *thread)
{
    if (thread->ring)
        munmap(thread->ring, (1 + RING_PAGES) * page_size());
}

void sampler_deinit(struct sampler *sampler)
{
    FOR_EACH (thread, sampler->threads)
        stop_thread(thread);
    vector_release(&sampler->threads);
    vector_release(&sampler->samples);
}

static bool is_wanted(const struct sampler *sampler, pid_t id)
{
    char path[64], name[32] = {0};
    snprintf(path, sizeof path, "/proc/%d/task/%d/comm", (int)sampler->process, (int)id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    if (read(file, name, sizeof name - 1) > 0)
        name[strcspn(name, "\n")] = '\0';
    close(file);
    return sampler->kinds->kind_of(slice_of(name), sampler->threads.length - 1) == THREAD_PROGRAM;
}

/* The mapping keeps the event alive, so thousands of threads need no descriptors. */
static struct perf_event_mmap_page *start_thread(struct sampler *sampler, pid_t id)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_CPU_CLOCK,
                                    .sample_period = SAMPLE_MICROSECONDS * UINT64_C(1000),
                                    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_STACK_USER,
                                    .sample_stack_user = sizeof(uint64_t),
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    int file = (int)syscall(SYS_perf_event_open, &event, id, -1, -1, PERF_FLAG_FD_CLOEXEC);
    void *ring = file < 0 ? MAP_FAILED
                          : mmap(NULL, (1 + RING_PAGES) * page_size(), PROT_READ | PROT_WRITE,
                                 MAP_SHARED, file, 0);
    if (ring != MAP_FAILED) {
        sampler->watched++;
    } else if (errno != ESRCH) {
        sampler->refusal = errno;
        sampler->refused++;
    }
    if (file >= 0)
        close(file);
    return ring == MAP_FAILED ? NULL : ring;
}

static void copy_from_ring(const struct perf_event_mmap_page *ring, uint64_t position, void *bytes,
                           size_t length)
{
    size_t page = page_size();
    for (size_t i = 0; i < length; i++)
        ((char *)bytes)[i] = ((const char *)ring)[page + (position + i) % (RING_PAGES * page)];
}

/* An x86 call leaves its return address on the stack. Other processors keep it in a register. */
static uint64_t return_address(const struct sample_body *body)
{
#ifdef __x86_64__
    return body->copied_size ? body->top_of_stack : 0;
#else
    (void)body;
    return 0;
#endif
}

static struct error *drain(struct sampler *sampler, struct perf_event_mmap_page *ring)
{
    uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    struct perf_event_header header;
    for (uint64_t tail = ring->data_tail; tail < head; tail += MAX_OF(header.size, sizeof header)) {
        struct sample_body body = {0};
        copy_from_ring(ring, tail, &header, sizeof header);
        if (header.type != PERF_RECORD_SAMPLE)
            continue;
        copy_from_ring(ring, tail + sizeof header, &body,
                       MIN_OF(sizeof body, header.size - sizeof header));
        TRY_ALLOCATE(VECTOR_PUSH(&sampler->samples,
                                 (struct code_sample){body.address, return_address(&body)}));
    }
    __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
    return NULL;
}

static int compare_threads(const void *a, const void *b)
{
    return COMPARE(((const struct sampled_thread *)a)->id, ((const struct sampled_thread *)b)->id);
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

static struct error *list_threads(struct sampler *sampler)
{
    char path[64];
    size_t known = sampler->threads.length;
    snprintf(path, sizeof path, "/proc/%d/task", (int)sampler->process);
    CLEANUP(close_folder) DIR *folder = opendir(path);
    sampler->has_ended = !folder;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct slice name = slice_of(entry->d_name);
        struct sampled_thread thread = {.is_listed = true};
        if (!take_int32(&name, &thread.id))
            continue;
        struct sampled_thread *found =
            known ? bsearch(&thread, sampler->threads.items, known, sizeof thread, compare_threads)
                  : NULL;
        if (found) {
            found->is_listed = true;
            continue;
        }
        TRY_ALLOCATE(VECTOR_PUSH(&sampler->threads, thread));
        if (is_wanted(sampler, thread.id))
            sampler->threads.items[sampler->threads.length - 1].ring =
                start_thread(sampler, thread.id);
    }
    return NULL;
}

struct error *sampler_poll(struct sampler *sampler)
{
    size_t kept = 0;
    TRY(list_threads(sampler));
    FOR_EACH (thread, sampler->threads)
        TRY(thread->ring ? drain(sampler, thread->ring) : NULL);
    FOR_EACH (thread, sampler->threads) {
        if (thread->is_listed)
            sampler->threads.items[kept++] =
                (struct sampled_thread){thread->id, thread->ring, false};
        else
            stop_thread(thread);
    }
    sampler->threads.length = kept;
    SORT(sampler->threads, compare_threads);
    return NULL;
}
