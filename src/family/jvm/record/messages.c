#include "family/jvm/record/messages.h"

#include "base/output.h"
#include "family/jvm/hotspot/log.h"

/* An element ends its line, and text has its "<" escaped. */
static void put_text_lines(struct buffer *out, struct slice text)
{
    while (!slice_is_empty(text)) {
        struct slice plain = text, element;
        bool has_element = take_until(&text, "<", &plain);
        jvm_log_put_text(out, plain);
        if (!has_element || !take_line(&text, &element))
            break;
    }
}

/* A method's name and then its counters, or the end of a log that is still being written. */
static bool is_at_method(struct slice text)
{
    struct slice line;
    take_line(&text, &line);
    return !take_line(&text, &line) || slice_find(line, FIRST_COUNTER);
}

struct error *jvm_print_messages(const struct input *log)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct jvm_log header = jvm_log_read_header(log->text);
    struct slice rest = log->text, before;
    if (jvm_log_flag(&header, "DisplayVMOutput", false) || !take_until(&rest, "\n<tty>\n", &before))
        return NULL;
    /* A last line that is not ended yet may be the start of the dump. */
    rest.end = slice_line_start(rest, rest.end);
    bool has_dump = take_until(&rest, DUMP_SEPARATOR "\n", &before);
    while (has_dump && !is_at_method(rest)) {
        put_text_lines(&out, (struct slice){before.start, rest.start});
        has_dump = take_until(&rest, DUMP_SEPARATOR "\n", &before);
    }
    put_text_lines(&out, has_dump ? before : rest);
    if (has_dump && take_until(&rest, "\n" DUMP_LAST_LINE, &before) && take_line(&rest, &before))
        put_text_lines(&out, rest);
    bool is_for_errors = jvm_log_flag(&header, "DisplayVMOutputToStderr", false);
    return out.length || out.failed ? output_write(is_for_errors ? "/dev/stderr" : NULL, &out)
                                    : NULL;
}
