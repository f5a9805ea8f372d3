/* Gives a file the same name, however another process spells it. */
#pragma once

#include "base/common.h"

#include <linux/limits.h>
#include <sys/types.h>

/*
 * As realpath() would in `thread`, but the file need not exist. A relative path starts at `folder`,
 * a descriptor of that thread or AT_FDCWD. A link at the end is followed only if `follows_last`.
 * False, with errno set, if the result is too long or the thread cannot be inspected.
 */
MUST_CHECK bool claim_path_resolve(pid_t thread, int folder, const char *path, bool follows_last,
                                   char resolved[PATH_MAX]);
