/* Loading a profile in any format, recognised by its content. */
#pragma once

#include "base/input.h"
#include "model/profile.h"

/*
 * `profile` starts as {0}; call profile_deinit() whether or not these succeed. A file that is well
 * formed but holds no data loads: ask profile_has_data().
 */
MUST_CHECK struct error *load_file(const char *path, const struct warnings *warnings,
                                   struct profile *profile);
MUST_CHECK struct error *load_input(struct input *input, const struct warnings *warnings,
                                    struct profile *profile);

/* What loading says of a count that no run can reach. `warnings` may be NULL. */
void warn_of_unreachable_counts(const char *name, const struct warnings *warnings,
                                const struct profile *profile);

/* An error that names the file unless profile_has_data(). */
MUST_CHECK struct error *load_require_data(const struct profile *profile, const char *name);
