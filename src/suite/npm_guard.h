/*
 * `npm ci` starts by deleting node_modules. A build in the user's work tree may call it from any
 * script, so that build gets an `npm` which skips it. If the lock file is newer than the last
 * install, it runs `npm install --no-save` instead.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/*
 * Writes that `npm` to a temporary folder, for CLEANUP(folder_remove), and gives the setting of
 * PATH that leads there. It does nothing if there is no npm.
 */
MUST_CHECK struct error *npm_guard_create(struct arena *arena, const char **folder,
                                          name_list *environment);
