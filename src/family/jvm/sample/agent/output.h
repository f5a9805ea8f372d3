/* Writing the file of samples. Any Java thread may call these, but no signal handler. */
#pragma once

#include "family/jvm/sample/format.h"

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

bool output_open(const char *folder, const char *command, const char *class_path);

/* `amount` is in nanoseconds, or for RECORD_ARRAY in bytes. */
void output_sample(jvmtiEnv *jvmti, JNIEnv *jni, enum sample_record kind, int64_t amount,
                   const jvmtiFrameInfo *frames, jint depth);
void output_this_thread(jvmtiEnv *jvmti, JNIEnv *jni, enum sample_record kind, int64_t amount);

/* Bytes so far. */
uint64_t output_size(void);

/* Ends the file; later calls write nothing. `failure` is NULL if all went well. */
void output_close(const char *failure);
