#include "family/jvm/sample/agent/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SLOT_BITS = 18, SLOTS = 1 << SLOT_BITS, MOST_METHODS = SLOTS / 2 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int descriptor = -1;
static bool is_closed;
static uint8_t pending[1 << 16];
static size_t pending_length;
static _Atomic uint64_t written;

static struct known_method {
    jmethodID id;
    uint32_t number;
} methods[SLOTS];
static uint32_t method_count;

/* A failed write leaves the file without its end, which the reader reports. */
static void flush(void)
{
    for (size_t done = 0; done < pending_length && !is_closed;) {
        ssize_t length = write(descriptor, pending + done, pending_length - done);
        if (length > 0)
            done += (size_t)length;
        else if (!length || errno != EINTR)
            is_closed = true;
    }
    written += pending_length;
    pending_length = 0;
}

static void put_byte(uint8_t byte)
{
    if (pending_length == sizeof pending)
        flush();
    pending[pending_length++] = byte;
}

static void put_number(uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        put_byte((uint8_t)(number | 0x80));
    put_byte((uint8_t)number);
}

static void put_text(const char *text)
{
    for (; text && *text; text++)
        put_byte((uint8_t)*text);
    put_byte(0);
}

/* JVMs in containers may share a process id, so the name has a random part. */
bool output_open(const char *folder, const char *command, const char *class_path)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" JVM_FILE_PREFIX "%d-XXXXXX", folder, getpid());
    descriptor = mkostemp(path, O_CLOEXEC);
    is_closed = descriptor < 0;
    put_text(SAMPLES_MAGIC);
    put_text(command);
    put_text(class_path);
    flush();
    return !is_closed;
}

static void put_lines(jvmtiEnv *jvmti, jmethodID id)
{
    jint count;
    jvmtiLineNumberEntry *lines;
    if ((*jvmti)->GetLineNumberTable(jvmti, id, &count, &lines)) { /* native, or without -g */
        put_number(0);
        return;
    }
    put_number((uint64_t)count);
    for (jint i = 0; i < count; i++) {
        put_number((uint64_t)lines[i].start_location);
        put_number((uint64_t)lines[i].line_number);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)lines);
}

static bool put_method(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID id)
{
    jclass class;
    char *holder = NULL, *name = NULL, *signature = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, id, &class))
        return false;
    bool is_named = !(*jvmti)->GetClassSignature(jvmti, class, &holder, NULL) &&
                    !(*jvmti)->GetMethodName(jvmti, id, &name, &signature, NULL);
    if (is_named) {
        put_number(RECORD_METHOD);
        put_text(holder);
        put_text(name);
        put_text(signature);
        put_lines(jvmti, id);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)holder);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    (*jni)->DeleteLocalRef(jni, class);
    return is_named;
}

/* The method's slot, or the free one where it belongs. */
static struct known_method *find_slot(jmethodID id)
{
    uint64_t slot = (uintptr_t)id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    while (methods[slot].id && methods[slot].id != id)
        slot = (slot + 1) % SLOTS;
    return &methods[slot];
}

static bool make_known(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID id)
{
    struct known_method *slot = find_slot(id);
    if (id && !slot->id && method_count < MOST_METHODS && put_method(jvmti, jni, id))
        *slot = (struct known_method){id, method_count++};
    return slot->id;
}

void output_sample(jvmtiEnv *jvmti, JNIEnv *jni, enum sample_record kind, int64_t amount,
                   const jvmtiFrameInfo *frames, jint depth)
{
    if (amount < 1000)
        return;
    pthread_mutex_lock(&lock);
    uint64_t known = 0;
    for (jint i = 0; i < depth; i++)
        known += make_known(jvmti, jni, frames[i].method);
    put_number(kind);
    put_number((uint64_t)(kind == RECORD_ARRAY ? amount : (amount + 500) / 1000));
    put_number(known);
    for (jint i = 0; i < depth; i++) {
        const struct known_method *method = find_slot(frames[i].method);
        if (!method->id)
            continue;
        put_number(method->number);
        put_number(frames[i].location < 0 ? 0 : (uint64_t)frames[i].location + 1);
    }
    pthread_mutex_unlock(&lock);
}

void output_this_thread(jvmtiEnv *jvmti, JNIEnv *jni, enum sample_record kind, int64_t amount)
{
    jint depth;
    jvmtiFrameInfo *frames =
        malloc(MOST_FRAMES * sizeof *frames); /* the stack may be nearly full */
    if (!frames || (*jvmti)->GetStackTrace(jvmti, NULL, 0, MOST_FRAMES, frames, &depth))
        depth = 0;
    output_sample(jvmti, jni, kind, amount, frames, depth);
    free(frames);
}

uint64_t output_size(void)
{
    return written;
}

void output_close(const char *failure)
{
    pthread_mutex_lock(&lock);
    if (failure) {
        put_number(RECORD_FAILURE);
        put_text(failure);
    }
    put_number(RECORD_END);
    flush();
    is_closed = true;
    pthread_mutex_unlock(&lock);
}
