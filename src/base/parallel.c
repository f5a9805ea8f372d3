#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>

struct pool {
    parallel_task *task;
    void *context;
    size_t count;

    pthread_mutex_t lock; /* for the rest */
    size_t next, failed_task;
    struct error *error;
};

static void keep_earlier_error(struct pool *pool, size_t number, struct error *error)
{
    if (pool->error && pool->failed_task < number) {
        error_destroy(error);
        return;
    }
    error_destroy(pool->error);
    pool->error = error;
    pool->failed_task = number;
}

static void *run_tasks(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->error && pool->next < pool->count) {
        size_t number = pool->next++;
        pthread_mutex_unlock(&pool->lock);
        struct error *error = pool->task(pool->context, number);
        pthread_mutex_lock(&pool->lock);
        if (error)
            keep_earlier_error(pool, number, error);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Linux may queue a new thread behind its parent for 10 ms, which is a third of a large diff. */
static void move_off_this_core(pthread_t thread)
{
    cpu_set_t all, others;
    int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof all, &all) != 0)
        return;
    others = all;
    CPU_CLR((size_t)core, &others);
    if (!pthread_setaffinity_np(thread, sizeof others, &others))
        pthread_setaffinity_np(thread, sizeof all, &all);
}

struct error *parallel_run(parallel_task *task, void *context, size_t count, unsigned threads)
{
    struct pool pool = {task, context, count, .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t wanted = MIN_OF(threads, count), started = 0;
    CLEANUP(memory_release) pthread_t *others = memory_allocate(wanted, sizeof *others);
    TRY_ALLOCATE(others);
    /* If a thread cannot start, those that did take its tasks. */
    while (started + 1 < wanted && !pthread_create(&others[started], NULL, run_tasks, &pool))
        move_off_this_core(others[started++]);
    run_tasks(&pool);
    while (started)
        pthread_join(others[--started], NULL);
    return pool.error;
}
