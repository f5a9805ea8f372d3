#include "record/pace.h"

#include "base/hash.h"
#include "model/cost.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { TURNS = 40000, LEAST_READINGS = 10 };

static double thread_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/*
 * Independent sums keep a core full, so the loop slows as a program does when a neighbour shares
 * that core. They stay in registers, and the empty statement stops any compiler from merging turns.
 * Stored profiles hold its time, so the loop must never change.
 */
void pace_read(struct pace *pace)
{
    register uint32_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
    double start = thread_nanoseconds();
    for (register uint32_t turn = TURNS; turn; turn--) {
        a += turn, b ^= turn, c -= turn, d += turn, e ^= turn, f -= turn;
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(turn));
        a ^= b, c ^= d, e += f;
        __asm__ volatile("" : "+r"(a), "+r"(c), "+r"(e));
    }
    pace->nanoseconds += thread_nanoseconds() - start;
    pace->readings++;
}

/* A digest of the lines that name the first processor's model, on x86 and on ARM. */
static uint64_t digest_processor(void)
{
    static const char *const keys[] = {"vendor_id",       "cpu family", "model",
                                       "CPU implementer", "CPU part",   NULL};
    FILE *file = fopen("/proc/cpuinfo", "re");
    uint64_t digest = 0;
    for (char line[256]; file && fgets(line, sizeof line, file) && *line != '\n';) {
        if (slice_starts_with_any(slice_of(line), keys))
            digest = hash_bytes(line, strlen(line), digest);
    }
    if (file)
        fclose(file);
    return digest;
}

struct error *pace_note(struct pace *pace, struct time_tally *tally)
{
    char processor[16];
    snprintf(processor, sizeof processor, "%08" PRIx32, (uint32_t)digest_processor());
    while (pace->readings < LEAST_READINGS)
        pace_read(pace);
    TRY(time_tally_put(
        tally, (struct tallied_time){.entry = {SECTION_SAMPLING, KEY_RUNS, NULL, WHOLE, 1}}));
    return time_tally_put(
        tally, (struct tallied_time){.entry = {SECTION_SAMPLING, KEY_PACE, processor, WHOLE,
                                               round_count(pace->nanoseconds / pace->readings)}});
}
