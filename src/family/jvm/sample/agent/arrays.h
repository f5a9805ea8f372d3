/* The bytes of long arrays, from the JVM's samples of allocation. */
#pragma once

#include <jvmti.h>

void arrays_start(jvmtiEnv *jvmti);
void arrays_on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jlong size);
