/* Which of a JVM's threads and processes the clock counts. */
#pragma once

#include "record/threads.h"

extern const struct vm_threads jvm_threads;
