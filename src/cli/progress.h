/* One line on standard error that rewrites itself. Nothing is shown unless that is a terminal. */
#pragma once

#include "base/common.h"

/* Both may be called on any thread. command_say() clears the line first. */
PRINTF_LIKE(1) void progress_show(const char *format, ...);
void progress_clear(void);

/* For struct run_options. */
void progress_show_tests(size_t ended, size_t total, const char *running);
void progress_show_text(const char *text);
