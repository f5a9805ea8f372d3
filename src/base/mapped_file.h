/* A file's bytes, read in place. That is several times as fast as copying them. */
#pragma once

#include "base/slice.h"

/* Starts as {0}. */
struct mapped_file {
    struct slice bytes;
};

/* False unless it is a regular file of at most `most` bytes that can be mapped. */
bool mapped_file_open(struct mapped_file *mapping, int descriptor, size_t most);
void mapped_file_deinit(struct mapped_file *mapping);
