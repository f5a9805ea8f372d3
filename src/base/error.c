#include "base/error.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Long enough for any message; a name of many kilobytes is cut rather than printed. */
enum { MESSAGE_BYTES = 4096 };

struct error {
    char message[MESSAGE_BYTES];
};

static const struct error no_memory = {"out of memory"};

struct error *error_no_memory(void)
{
    return (struct error *)&no_memory;
}

bool error_is_no_memory(const struct error *error)
{
    return error == &no_memory;
}

static struct error *compose(const char *cause, const char *format, va_list arguments)
{
    struct error *error = memory_allocate(1, sizeof *error);
    if (!error)
        return error_no_memory();
    vsnprintf(error->message, sizeof error->message, format, arguments);
    if (cause) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, ": %s", cause);
    }
    return error;
}

struct error *error_from_list(const char *format, va_list arguments)
{
    return compose(NULL, format, arguments);
}

struct error *error_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(NULL, format, arguments);
    va_end(arguments);
    return error;
}

struct error *error_system(const char *format, ...)
{
    if (errno == ENOMEM)
        return error_no_memory();
    char description[128];
    const char *cause = strerror_r(errno, description, sizeof description);
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(cause, format, arguments);
    va_end(arguments);
    return error;
}

struct error *error_wrap(struct error *cause, const char *format, ...)
{
    if (error_is_no_memory(cause))
        return cause;
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(cause->message, format, arguments);
    va_end(arguments);
    error_destroy(cause);
    return error;
}

struct error *error_append(struct error *error, const char *format, ...)
{
    if (error_is_no_memory(error))
        return error;
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return error;
}

const char *error_message(const struct error *error)
{
    return error->message;
}

void error_destroy(struct error *error)
{
    if (!error_is_no_memory(error))
        memory_free(error);
}

void warn_user(const struct warnings *warnings, const char *format, ...)
{
    if (!warnings)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warnings->report(warnings->context, message);
}
