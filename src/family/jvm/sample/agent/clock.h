#pragma once

#include <stdint.h>
#include <time.h>

/* Nanoseconds. 0 for the clock of a thread that has gone. */
static inline int64_t read_clock(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) ? 0 : (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}
