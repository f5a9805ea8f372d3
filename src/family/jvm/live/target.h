/* The process that is read. It is never stopped, signalled or written to. */
#pragma once

#include "family/jvm/live/memory.h"

#include <sys/types.h>

/* Set `id`, and zero the rest. */
struct target {
    pid_t id;
    int refusal; /* errno, once the process has ended or may not be read */
};

/* Where libjvm.so is mapped. */
MUST_CHECK struct error *target_find_library(struct target *target, uint64_t *address);

/* For a struct remote, whose context is the target. */
bool target_read_page(void *context, uint64_t address, uint8_t page[REMOTE_PAGE]);

/* Consumes `error`. If there was a refusal, that is its cause, and takes its place. */
MUST_CHECK struct error *target_blame(const struct target *target, struct error *error);
