#include "cli/progress.h"

#include "base/escape.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* Guarded by the lock of stderr. */
static bool showing;

/* A line that wraps could not be erased. */
static size_t usable_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1U : 79;
}

void progress_show(const char *format, ...)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && !strcmp(terminal, "dumb")))
        return;
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    CLEANUP(buffer_deinit) struct buffer line = {0};
    put_escaped(&line, text);
    const char *escaped = buffer_string(&line);
    size_t length = MIN_OF(line.length, usable_columns());
    while (length && (escaped[length] & 0xc0) == 0x80)
        length--;
    flockfile(stderr);
    fprintf(stderr, ERASE_LINE "%.*s", (int)length, escaped);
    showing = true;
    funlockfile(stderr);
}

void progress_clear(void)
{
    flockfile(stderr);
    if (showing)
        fputs(ERASE_LINE, stderr);
    showing = false;
    funlockfile(stderr);
}

void progress_show_tests(size_t ended, size_t total, const char *running)
{
    if (total > 1)
        progress_show("[%zu/%zu] %s", ended, total, running);
    else
        progress_show_text(running);
}

void progress_show_text(const char *text)
{
    progress_show("%s", text);
}
