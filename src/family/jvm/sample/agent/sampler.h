/*
 * The thread that looks at each Java thread about once a millisecond. The kernel's timers of CPU
 * time would be simpler, but tick only 100 or 250 times a second and never see a thread wait.
 */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

bool sampler_start(jvmtiEnv *jvmti, JNIEnv *jni);

/* Writes what it still holds. */
void sampler_stop(jvmtiEnv *jvmti, JNIEnv *jni);

/* JVMTI's callbacks. */
void JNICALL sampler_on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
void JNICALL sampler_on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
