/*
 * The collector's pauses. Each is charged to the next allocation that the JVM samples, so a line's
 * share of them follows its share of the bytes. One from System.gc() is charged to that call.
 */
#pragma once

#include <jvmti.h>

/* Writes the pauses that no allocation followed. */
void pauses_finish(jvmtiEnv *jvmti, JNIEnv *jni);

/* JVMTI's callbacks. */
void JNICALL pauses_on_start(jvmtiEnv *jvmti);
void JNICALL pauses_on_end(jvmtiEnv *jvmti);
void JNICALL pauses_on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
                                  jclass class, jlong size);
void JNICALL pauses_on_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                            void *address, void **new_address);
