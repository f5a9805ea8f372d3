#include "family/jvm/sample/agent/arrays.h"

#include "family/jvm/sample/agent/output.h"

#include <math.h>
#include <stdatomic.h>

/*
 * ledger/bytes.c works out the sampling error from the first two values, so change them together.
 */
enum {
    FIRST_INTERVAL = 256 * 1024,
    SAMPLES_PER_DOUBLING = 4096,
    MOST_DOUBLINGS = 12,
    SHORT_ARRAY_BYTES = 16 + 64 * 8, /* C2 may remove an array of up to 64 elements */
};

static _Atomic unsigned samples;

static jint interval_after(unsigned count)
{
    unsigned doublings = count / SAMPLES_PER_DOUBLING;
    return FIRST_INTERVAL << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS);
}

void arrays_start(jvmtiEnv *jvmti)
{
    (*jvmti)->SetHeapSamplingInterval(jvmti, FIRST_INTERVAL);
}

/* An object of this size is an array. The chance that it is sampled grows with its size. */
void arrays_on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jlong size)
{
    if (size <= SHORT_ARRAY_BYTES)
        return;
    unsigned count = samples++;
    double bytes = (double)size / -expm1(-(double)size / interval_after(count));
    output_this_thread(jvmti, jni, RECORD_ARRAY, (int64_t)bytes);
    if ((count + 1) % SAMPLES_PER_DOUBLING == 0)
        (*jvmti)->SetHeapSamplingInterval(jvmti, interval_after(count + 1));
}
