#include "family/v8/log/reader.h"

#include "base/limits.h"
#include "family/v8/log/escapes.h"

#include <ctype.h>

void v8_log_deinit(struct v8_log *log)
{
    vector_release(&log->scripts);
    vector_release(&log->early_maps);
    vector_release(&log->stacks.stacks);
    vector_release(&log->stacks.intervals);
    vector_release(&log->stacks.mentions);
    name_table_deinit(&log->scripts_by_id);
    arena_deinit(&log->arena);
}

static void reader_deinit(struct log_reader *reader)
{
    buffer_deinit(&reader->text);
    code_map_deinit(&reader->code);
    name_table_deinit(&reader->scripts);
    name_table_deinit(&reader->scripts_by_text);
    name_table_deinit(&reader->functions);
    name_table_deinit(&reader->events);
    name_table_deinit(&reader->maps);
    name_table_deinit(&reader->lineages);
    name_table_deinit(&reader->shared);
    name_table_deinit(&reader->stacks);
    name_table_deinit(&reader->callees);
    vector_release(&reader->frames);
}

struct error *log_expected(const struct log_reader *reader, size_t field, const char *what)
{
    const char *place =
        field < reader->field_count ? reader->fields[field].start : reader->line.end;
    return input_error(reader->input, place, "the V8 log is damaged or cut off: expected %s", what);
}

struct error *read_address(const struct log_reader *reader, size_t field, uint64_t *address)
{
    struct slice text = reader->fields[field];
    take_prefix(&text, "0x");
    return take_hex(&text, address) && slice_is_empty(text)
               ? NULL
               : log_expected(reader, field, "an address");
}

struct error *read_number(const struct log_reader *reader, size_t field, int32_t *number)
{
    struct slice text = reader->fields[field];
    return take_int32(&text, number) && slice_is_empty(text)
               ? NULL
               : log_expected(reader, field, "a number");
}

struct error *read_text(struct log_reader *reader, struct slice field, const char **text)
{
    return read_text_with(reader, field, put_field, text);
}

struct error *read_text_with(struct log_reader *reader, struct slice field,
                             void (*decode)(struct buffer *, struct slice), const char **text)
{
    if (slice_length(field) > LIMIT_NAME_BYTES)
        return input_error(reader->input, field.start, "a name is past the limit of %zu bytes",
                           LIMIT_NAME_BYTES);
    decode(&reader->text, field);
    return buffer_take(&reader->text, &reader->log->arena, text);
}

bool take_code_tail(struct slice *line, struct slice *shared, struct slice *tier)
{
    struct slice rest = *line;
    if (!take_after_last(&rest, ',', tier) || !take_after_last(&rest, ',', shared) ||
        !slice_starts_with(*shared, "0x"))
        return false;
    *line = rest;
    return true;
}

bool take_position(struct slice *text, struct position *position)
{
    struct slice rest = *text, line, column;
    if (!take_after_last(&rest, ':', &column) || !take_after_last(&rest, ':', &line) ||
        !take_int32(&line, &position->line) || !take_int32(&column, &position->column))
        return false;
    *text = rest;
    return true;
}

struct name_entry *find_entry(struct log_reader *reader, struct name_table *table,
                              const uint64_t *numbers, size_t count, struct slice text)
{
    struct buffer *key = &reader->text;
    put_bytes(key, numbers, count * sizeof *numbers);
    put_slice(key, text);
    struct name_entry *entry =
        key->failed ? NULL : name_table_add(table, &reader->log->arena, key->data, key->length);
    key->length = 0;
    return entry;
}

static struct error *read_version(struct log_reader *reader)
{
    if (reader->log->version)
        return input_error(reader->input, reader->fields[0].start,
                           "another V8 log starts here; give each process and thread a file of its "
                           "own, and merge those");
    for (size_t field = 1; field <= 4; field++) {
        int32_t number;
        TRY(read_number(reader, field, &number));
        put_format(&reader->text, "%s%d", field > 1 ? "." : "", number);
    }
    if (reader->field_count > 6) /* the embedder's suffix stands before the last field */
        put_field(&reader->text, reader->fields[5]);
    return buffer_take(&reader->text, &reader->log->arena, &reader->log->version);
}

static const struct line_kind {
    const char *name;
    size_t least_fields;
    line_reader *read;
} line_kinds[] = {
    {"map-details", 4, read_map_details},
    {"map", 10, read_map_event},
    {"LoadIC", 11, read_cache},
    {"StoreIC", 11, read_cache},
    {"KeyedLoadIC", 11, read_cache},
    {"KeyedStoreIC", 11, read_cache},
    {"map-create", 3, read_map_creation},
    {"map-move", 4, read_map_move},
    {"code-creation", 7, read_code_creation},
    {"code-move", 3, read_code_move},
    {"code-deopt", 9, read_deoptimization},
    {"tick", 1, read_tick},
    {"script-source", 4, read_script_source},
    {"v8-version", 6, read_version},
};

/* These come first, if the log keeps its stacks. */
static const struct line_kind stack_line_kinds[] = {
    {"tick", 6, read_sampled_stack},
    {"function", 8, read_function_event},
    {"code-source-info", 8, read_source_info},
    {"sfi-move", 3, read_shared_move},
};

static const struct line_kind *find_kind(const struct line_kind *kinds, size_t count,
                                         struct slice name)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_equals(name, kinds[i].name))
            return &kinds[i];
    }
    return NULL;
}

static bool is_event(struct slice line)
{
    struct slice word;
    if (!take_until(&line, ",", &word))
        return slice_equals(line, "shared-library-end");
    bool is_word = isalpha((unsigned char)slice_peek(word));
    for (const char *next = word.start; next < word.end; next++)
        is_word &= isalnum((unsigned char)*next) || *next == '-' || *next == '_';
    return is_word;
}

static bool may_end_within_name(struct slice line)
{
    struct slice shared, tier;
    return slice_starts_with(line, "function,") ||
           (slice_starts_with(line, "code-creation,JS,") && !take_code_tail(&line, &shared, &tier));
}

/* An event is one line, unless it has the name of a function such as `{'a\nb'() {}}`. */
static bool take_event(struct slice *text, struct slice *event)
{
    if (!take_line(text, event))
        return false;
    if (!may_end_within_name(*event))
        return true;
    for (struct slice rest = *text, line; take_line(&rest, &line) && !is_event(line);) {
        event->end = line.end;
        *text = rest;
    }
    return true;
}

/*
 * V8 has dozens of other kinds of line, such as timers, which are no part of a profile.
 */
static struct error *read_line(struct log_reader *reader, struct slice line)
{
    reader->line = line;
    reader->field_count = 0;
    for (bool has_more = true; has_more;) {
        struct slice *field = &reader->fields[reader->field_count++];
        has_more = reader->field_count < MOST_FIELDS && take_until(&line, ",", field);
        *field = has_more ? *field : line;
    }
    const struct line_kind *kind =
        reader->log->keeps_stacks
            ? find_kind(stack_line_kinds, LENGTH_OF(stack_line_kinds), reader->fields[0])
            : NULL;
    kind = kind ? kind : find_kind(line_kinds, LENGTH_OF(line_kinds), reader->fields[0]);
    if (kind)
        return reader->field_count < kind->least_fields
                   ? log_expected(reader, MOST_FIELDS, "more fields")
                   : kind->read(reader);
    return is_event(reader->line) ? NULL : log_expected(reader, 0, "a kind of event and a comma");
}

struct error *v8_log_read(const struct input *input, struct v8_log *log)
{
    CLEANUP(reader_deinit) struct log_reader reader = {.input = input, .log = log};
    struct slice rest = {slice_find_line(input->text, LOG_FIRST_LINE), input->text.end};
    if (!rest.start)
        return input_error(input, input->text.start, "the V8 log is cut off before its first line");
    if (rest.end[-1] != '\n')
        return input_error(
            input, rest.end,
            "the V8 log is cut off: V8 ends every line, and this has no final newline");
    for (struct slice line; take_event(&rest, &line);)
        TRY(slice_is_empty(line) ? NULL : read_line(&reader, line));
    return NULL;
}
