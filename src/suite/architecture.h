/* Architectures, and the baseline that each is compared with. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "model/producer.h"

/* The architecture that this command runs on. */
const char *architecture_of_host(void);

/* Whether it is one that JVMs run on, in the spelling of baseline files. */
bool architecture_is_known(const char *name);

/* An error unless the name can be part of a file's name. */
MUST_CHECK struct error *architecture_check(const char *name);

struct baseline_files {
    const char *own, *shared; /* STEM.ARCH.baseline and STEM.baseline */
    const char *used;         /* the first of those that exists, or NULL */
};

MUST_CHECK struct error *baseline_find(struct arena *arena, const char *stem,
                                       const char *architecture, struct baseline_files *files);
