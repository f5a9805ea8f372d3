/*
 * A program may give node:vm any text as a script's filename, such as a customer's address. That
 * is data, and must not reach a profile, which people check in and share.
 */
#pragma once

#include "family/v8/log/log.h"

/*
 * Gives the path "<script>" to each script whose own is no file and does not stand in the program's
 * source. The scripts must have their paths and source maps. It leaves a log alone unless the
 * recorder made it, since the files of another may be on another machine.
 */
MUST_CHECK struct error *hide_made_up_paths(struct v8_log *log);
