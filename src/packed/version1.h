/* Reading a .profb of version 1, which earlier releases wrote. */
#pragma once

#include "model/profile.h"
#include "packed/file.h"

/* The whole file, in the profile's own order. The profile does not point into the file's bytes. */
MUST_CHECK struct error *packed_read_version1(const struct packed_file *file,
                                              struct profile *profile);
