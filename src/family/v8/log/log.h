/* Reading the log of one of V8's isolates. src/logging/log.cc in V8 writes it. */
#pragma once

#include "base/input.h"
#include "base/name_table.h"
#include "family/v8/log/stacks.h"

#define LOG_FIRST_LINE "v8-version,"

/* A map from before the log's first details. Its lineage is the same in each process of a node. */
struct early_map {
    uint64_t lineage;
    struct map *map;
};

/* Starts as {0}. It points into the input's text. */
struct v8_log {
    struct arena arena;
    const char *version;             /* "11.3.244.8-node.38" */
    VECTOR(struct script *) scripts; /* in the order that they came */
    struct name_table scripts_by_id; /* of those whose source was logged */
    VECTOR(struct early_map) early_maps;
    bool keeps_all_lineages; /* set it before reading, to have every map among those */
    struct sampled_time sampled;
    uint64_t increments; /* of counters, that the coverage explains; it errs on the high side */
    bool keeps_stacks;   /* set it before reading, to fill the next */
    struct stack_log stacks;
};

void v8_log_deinit(struct v8_log *log);

MUST_CHECK struct error *v8_log_read(const struct input *input, struct v8_log *log);
