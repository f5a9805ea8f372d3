/* The lines on scripts, and on the code of their functions. */
#include "family/v8/log/reader.h"

#include "base/escape.h"
#include "family/v8/log/escapes.h"
#include "family/v8/profile/profile.h"

static struct error *add_script(struct log_reader *reader, struct slice url,
                                struct name_entry *entry)
{
    struct script *script = arena_allocate(&reader->log->arena, 1, sizeof *script);
    TRY_ALLOCATE(script && VECTOR_PUSH(&reader->log->scripts, script));
    entry->pointer = script;
    script->sampled_before = reader->log->sampled;
    if (slice_starts_with(url, STARTED_MARK)) {
        FOR_EACH (stack, reader->log->stacks.stacks)
            (*stack)->running = (*stack)->collecting = 0;
    }
    TRY(read_text_with(reader, url, put_field_of_units, &script->url));
    struct name_entry *by_text =
        name_table_add(&reader->scripts_by_text, NULL, script->url, strlen(script->url));
    TRY_ALLOCATE(by_text);
    by_text->pointer = script;
    return NULL;
}

static struct name_entry *entry_of(struct log_reader *reader, struct slice url)
{
    return name_table_add(&reader->scripts, NULL, url.start, slice_length(url));
}

static struct error *find_script(struct log_reader *reader, struct slice url,
                                 struct script **script)
{
    struct name_entry *entry = entry_of(reader, url);
    TRY_ALLOCATE(entry);
    TRY(entry->pointer ? NULL : add_script(reader, url, entry));
    *script = entry->pointer;
    return NULL;
}

/* script-source,ID,URL,SOURCE. A file that is loaded again, as test runners do, is one script. */
struct error *read_script_source(struct log_reader *reader)
{
    struct slice id = reader->fields[1], url = reader->fields[2], source = reader->fields[3];
    struct name_entry *entry = entry_of(reader, url),
                      *by_id = name_table_add(&reader->log->scripts_by_id, NULL, id.start,
                                              slice_length(id));
    TRY_ALLOCATE(entry && by_id);
    struct script *script = entry->pointer;
    if (!script || (script->logged_source.start && !slice_same(script->logged_source, source)))
        TRY(add_script(reader, url, entry));
    TRY_ALLOCATE(by_id->pointer = script = entry->pointer);
    if (!script->logged_source.start && reader->compiled_url.start &&
        slice_same(url, reader->compiled_url))
        script->shift = reader->compiled_shift;
    script->logged_source = source;
    return NULL;
}

/*
 * Where the URL starts in "NAME URL". Both may hold blanks and slashes, as "GET /users" does, so
 * this looks for a script that is known. Only those that node starts with are not.
 */
static const char *find_url(const struct log_reader *reader, struct slice text)
{
    static const char *const starts[] = {" file://", " node:", " /"};
    struct slice last = text;
    for (struct slice rest = text, word; take_until(&rest, " ", &word); last = rest) {
        if (slice_is_empty(rest) ||
            name_table_find(&reader->scripts, rest.start, slice_length(rest)))
            return rest.start;
    }
    for (size_t i = 0; i < LENGTH_OF(starts); i++) {
        const char *start = slice_find(text, starts[i]);
        if (start)
            return start + 1;
    }
    return last.start;
}

/* A script's top level has no name, and starts where its text does. */
static bool is_top_level(const struct log_reader *reader, struct slice text)
{
    return (slice_equals(reader->fields[1], "Script") || slice_equals(reader->fields[1], "Eval")) &&
           slice_peek(text) == ' ';
}

static struct error *find_function(struct log_reader *reader, struct slice text,
                                   struct function **function)
{
    struct position position;
    struct script *script = NULL;
    if (!take_position(&text, &position))
        return NULL;
    bool is_top = is_top_level(reader, text);
    struct slice name = {text.start, is_top ? text.start + 1 : find_url(reader, text)},
                 url = {name.end, text.end};
    TRY(find_script(reader, url, &script));
    TRY_ALLOCATE(script);
    take_suffix(&name, " ");
    if (is_top) {
        reader->compiled_url = url;
        reader->compiled_shift = position_minus(position, (struct position){1, 1});
        script->shift = script->logged_source.start ? script->shift : reader->compiled_shift;
    }
    position = position_in_text(script, position);
    const uint64_t key[] = {(uintptr_t)script, (uint32_t)position.line, (uint32_t)position.column};
    struct name_entry *entry = find_entry(reader, &reader->functions, key, LENGTH_OF(key), name);
    TRY_ALLOCATE(entry);
    if ((*function = entry->pointer))
        return NULL;
    struct function made = {script, .position = position, .next = script->logged};
    TRY(read_text_with(reader, name, put_utf8, &made.given_name));
    TRY_ALLOCATE(*function = arena_copy(&reader->log->arena, &made, 1, sizeof made));
    entry->pointer = script->logged = *function;
    return NULL;
}

/* code-creation,TAG,KIND,TIME,ADDRESS,SIZE,NAME and for a function ,SHARED,TIER */
struct error *read_code_creation(struct log_reader *reader)
{
    struct code *code = arena_allocate(&reader->log->arena, 1, sizeof *code);
    int32_t size;
    TRY_ALLOCATE(code);
    TRY(read_address(reader, 4, &code->start));
    TRY(read_number(reader, 5, &size));
    code->end = saturating_add(code->start, (uint64_t)MAX_OF(size, 0));
    code->makes_counts = slice_equals(reader->fields[6], "IncBlockCounter");
    struct slice name = {reader->fields[6].start, reader->line.end}, shared, tier;
    if (take_code_tail(&name, &shared, &tier)) {
        reader->fields[7] = shared; /* the name may hold commas */
        code->is_optimized = slice_find(tier, "*") || slice_find(tier, "+");
        code->is_machine = code->is_optimized || slice_find(tier, "^");
        TRY(find_function(reader, name, &code->function));
    }
    if (reader->log->keeps_stacks)
        TRY(code->function ? note_shared(reader, 7, code->function) : name_built_in(reader, code));
    TRY_ALLOCATE(code_map_add(&reader->code, code));
    return NULL;
}

/* code-move,FROM,TO */
struct error *read_code_move(struct log_reader *reader)
{
    uint64_t from, to;
    TRY(read_address(reader, 1, &from));
    TRY(read_address(reader, 2, &to));
    struct code *code = code_map_find(&reader->code, from);
    if (!code)
        return NULL;
    code_map_remove(&reader->code, code);
    code->end = saturating_add(to, code->end - code->start);
    code->start = to;
    TRY_ALLOCATE(code_map_add(&reader->code, code));
    return NULL;
}

/*
 * tick,ADDRESS,TIME,IN_CALLBACK,CALLBACK,STATE and then the stack. A sample stands for the time
 * since the last, unless that is so long that the thread was idle. A profile needs none, so one in
 * another form is passed over.
 */
struct error *read_tick(struct log_reader *reader)
{
    enum { MOST_MICROSECONDS = 50000 };
    struct slice place = reader->fields[1], clock = reader->fields[2];
    uint64_t address, time;
    if (reader->field_count < 6 || !take_prefix(&place, "0x") || !take_hex(&place, &address) ||
        !take_unsigned(&clock, &time) || time < reader->last_tick)
        return NULL;
    double span = (double)MIN_OF(time - reader->last_tick, MOST_MICROSECONDS);
    const struct code *code = code_map_find(&reader->code, address);
    reader->last_tick = time;
    reader->log->sampled.in_scripts += slice_equals(reader->fields[5], "0") ? span : 0;
    reader->log->sampled.counting += code && code->makes_counts ? span : 0;
    return NULL;
}
