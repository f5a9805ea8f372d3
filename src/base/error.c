#include "base/error.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Long enough for any message; a name of many kilobytes is cut rather than printed. */
enum { MESSAGE_BYTES = 4096 };

struct error {
    char message[MESSAGE_BYTES];
    bool is_no_memory;
};

static const struct error no_memory = {"out of memory", true};

struct error *error_no_memory(void)
{
    return (struct error *)&no_memory;
}

bool error_is_no_memory(const struct error *error)
{
    return error && error->is_no_memory;
}

static struct error *compose(const char *cause, bool is_no_memory, const char *format,
                             va_list arguments)
{
    struct error *error = memory_allocate(1, sizeof *error);
    if (!error)
        return error_no_memory();
    error->is_no_memory = is_no_memory;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    if (cause) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, ": %s", cause);
    }
    return error;
}

struct error *error_from_list(const char *format, va_list arguments)
{
    return compose(NULL, false, format, arguments);
}

struct error *error_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(NULL, false, format, arguments);
    va_end(arguments);
    return error;
}

struct error *error_system(const char *format, ...)
{
    char description[128];
    bool is_no_memory = errno == ENOMEM;
    const char *cause =
        is_no_memory ? no_memory.message : strerror_r(errno, description, sizeof description);
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(cause, is_no_memory, format, arguments);
    va_end(arguments);
    return error;
}

struct error *error_wrap(struct error *cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *error = compose(cause->message, cause->is_no_memory, format, arguments);
    va_end(arguments);
    error_destroy(cause);
    return error;
}

struct error *error_name_file(struct error *error, const char *name)
{
    return error == &no_memory ? error_wrap(error, "%s", name) : error;
}

struct error *error_append(struct error *error, const char *format, ...)
{
    if (error->is_no_memory)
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
    if (error != &no_memory)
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
