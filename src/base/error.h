/*
 * A function that can fail returns NULL or an error that the caller owns. Messages have the form
 * "file:line:column: what is wrong; what to do". They may quote names from a profile, so whoever
 * prints one escapes it.
 */
#pragma once

#include "base/common.h"

#include <stdarg.h>

struct error;

#define NEW_ERROR __attribute__((warn_unused_result, returns_nonnull))

NEW_ERROR PRINTF_LIKE(1) struct error *error_new(const char *format, ...);
NEW_ERROR struct error *error_from_list(const char *format, va_list arguments);

/* The formatted text, then ": " and the description of errno. */
NEW_ERROR PRINTF_LIKE(1) struct error *error_system(const char *format, ...);

NEW_ERROR struct error *error_no_memory(void);

/* Consumes `cause`, and puts the formatted text and ": " before its message. */
NEW_ERROR PRINTF_LIKE(2) struct error *error_wrap(struct error *cause, const char *format, ...);

/* Any other error names its file already, but running out of memory does not. NULL stays NULL. */
MUST_CHECK struct error *error_name_file(struct error *error, const char *name);

/* Adds the formatted text to the end of the message. */
NEW_ERROR PRINTF_LIKE(2) struct error *error_append(struct error *error, const char *format, ...);

/* Running out of memory says nothing about the input, so it must never be skipped as bad input. */
bool error_is_no_memory(const struct error *error);

const char *error_message(const struct error *error);
void error_destroy(struct error *error);

/* Returns the error, if there is one, from the calling function. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        struct error *try_error = (call);                                                          \
        if (try_error)                                                                             \
            return try_error;                                                                      \
    } while (0)

/* The same for an allocation, which fails by being NULL or false. */
#define TRY_ALLOCATE(allocation)                                                                   \
    do {                                                                                           \
        if (!(allocation))                                                                         \
            return error_no_memory();                                                              \
    } while (0)

/* Where warnings go. A NULL pointer to this drops them. `report` may be called on any thread. */
struct warnings {
    void (*report)(void *context, const char *message);
    void *context;
};

PRINTF_LIKE(2) void warn_user(const struct warnings *warnings, const char *format, ...);
