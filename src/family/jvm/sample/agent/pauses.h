/*
 * The collector's pauses. Each is charged to the next allocation that the JVM samples, so a line's
 * share of them follows its share of the bytes. One from System.gc() is charged to that call.
 */
#pragma once

#include <jvmti.h>

/* For a thread that is allocating. */
void pauses_charge_this_thread(jvmtiEnv *jvmti, JNIEnv *jni);

/* Writes the pauses that no allocation followed. */
void pauses_finish(jvmtiEnv *jvmti, JNIEnv *jni);

/* The code to bind a native method to: `address`, except for Runtime.gc(). */
void *pauses_wrap(jvmtiEnv *jvmti, jmethodID method, void *address);

/* JVMTI's callbacks. */
void JNICALL pauses_on_start(jvmtiEnv *jvmti);
void JNICALL pauses_on_end(jvmtiEnv *jvmti);
