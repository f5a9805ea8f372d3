#include "family/jvm/hotspot/log.h"

/* The rest of the line that holds `marker`; for a tag, the line below it. */
static struct slice line_after(struct slice text, const char *marker)
{
    struct slice skipped, line = {text.start, text.start};
    if (take_until(&text, marker, &skipped) && (marker[0] != '<' || take_line(&text, &skipped)))
        take_line(&text, &line);
    return line;
}

struct jvm_log jvm_log_read_header(struct slice text)
{
    struct slice header = {text.start, text.start};
    const char *dump = slice_find(text, FIRST_COUNTER);
    text.end = dump ? dump : text.end;
    if (slice_find_line(text, "<hotspot_log ") && !take_until(&text, "<tty>", &header))
        header = text;
    return (struct jvm_log){
        line_after(header, "<name>"),      line_after(header, "<release>"),
        line_after(header, "<info>"),      line_after(header, "<args>"),
        line_after(header, "<command>"),   line_after(header, "\njava.class.path="),
        line_after(header, "\njava.home=")};
}

static char take_character(struct slice *text)
{
    static const struct {
        const char *entity;
        char character;
    } entities[] = {
        {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}, {"&quot;", '"'}, {"&amp;", '&'}};
    for (size_t i = 0; *text->start == '&' && i < LENGTH_OF(entities); i++) {
        if (take_prefix(text, entities[i].entity))
            return entities[i].character;
    }
    return *text->start++;
}

void jvm_log_put_text(struct buffer *out, struct slice text)
{
    while (!slice_is_empty(text))
        put_char(out, take_character(&text));
}

bool jvm_log_argument(const struct jvm_log *log, const char *prefix, struct slice *value)
{
    bool found = false;
    for (struct slice rest = log->arguments, word; take_item(&rest, " ", &word);) {
        if (take_prefix(&word, prefix)) {
            *value = word;
            found = true;
        }
    }
    return found;
}

bool jvm_log_flag(const struct jvm_log *log, const char *name, bool otherwise)
{
    for (struct slice rest = log->arguments, word; take_item(&rest, " ", &word);) {
        bool on = take_prefix(&word, "-XX:+");
        if ((on || take_prefix(&word, "-XX:-")) && slice_equals(word, name))
            otherwise = on;
    }
    return otherwise;
}

static char *writable(struct input *input, const char *place)
{
    return input->storage.data + (place - input->storage.data);
}

static void end_text_at(struct input *input, char *end)
{
    *end = '\0';
    input->text.end = end;
}

static void skip_digits(struct slice *text)
{
    while (is_digit(slice_peek(*text)))
        text->start++;
}

/* Consumes text like `model`, in which any number stands for any other. */
static void take_likeness(struct slice *line, struct slice model)
{
    struct slice rest = *line;
    while (!slice_is_empty(model)) {
        char next = slice_peek(rest);
        if (is_digit(*model.start) && is_digit(next)) {
            skip_digits(&model);
            skip_digits(&rest);
        } else if (*model.start == ' ') { /* padding varies, and is trimmed from an empty line */
            model.start++;
            rest.start += next == ' ';
            if (slice_peek(model) != ' ' && !slice_is_empty(model))
                skip_spaces(&rest);
        } else if (next && next == *model.start) {
            model.start++;
            rest.start++;
        } else {
            return;
        }
    }
    *line = rest;
}

void strip_line_prefixes(struct input *input)
{
    char copy[256];
    const char *counter = slice_find(input->text, FIRST_COUNTER);
    if (!counter)
        return;
    struct slice model = {slice_line_start(input->text, counter), counter};
    take_suffix(&model, "  ");
    size_t length = slice_length(model);
    if (!length || length > sizeof copy)
        return;
    model = (struct slice){memcpy(copy, model.start, length), copy + length};
    char *to = writable(input, input->text.start);
    for (struct slice rest = input->text, line; take_line(&rest, &line);) {
        bool ends = rest.start[-1] == '\n';
        take_likeness(&line, model);
        to = (char *)memmove(to, line.start, slice_length(line)) + slice_length(line);
        if (ends)
            *to++ = '\n';
    }
    end_text_at(input, to);
}

void strip_log_markup(struct input *input)
{
    const char *start = slice_find_line(input->text, "<tty>");
    if (!start)
        return;
    char *to = writable(input, start);
    bool in_tag = false;
    for (struct slice rest = {start, input->text.end}; !slice_is_empty(rest);) {
        size_t plain = in_tag ? 0 : strcspn(rest.start, "<&");
        to = (char *)memmove(to, rest.start, plain) + plain;
        rest.start += plain;
        if (slice_is_empty(rest))
            break;
        char raw = *rest.start, character = take_character(&rest);
        in_tag = raw != '\n' && (in_tag || raw == '<');
        if (!in_tag)
            *to++ = character;
        in_tag &= raw != '>';
    }
    end_text_at(input, to);
}
