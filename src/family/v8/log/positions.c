/* The lines that say where functions stand in the source, and where each instruction comes from. */
#include "family/v8/log/reader.h"

#include "base/escape.h"

enum { NOT_INLINED = -1 };

struct origin {
    uint32_t key;     /* an offset in the code; for a call, the number of the inlined function */
    uint32_t offset;  /* in the source */
    int32_t inlining; /* the number of the call that this was inlined at, or NOT_INLINED */
};

typedef SPAN(struct origin) origin_list;

struct code_origins {
    origin_list instructions, calls;
    SPAN(const struct function *) inlined;
};

static struct name_entry *shared_entry(struct log_reader *reader, uint64_t address)
{
    return find_entry(reader, &reader->shared, &address, 1, slice_of(""));
}

struct error *note_shared(struct log_reader *reader, size_t field, struct function *function)
{
    uint64_t address;
    TRY(read_address(reader, field, &address));
    struct name_entry *entry = shared_entry(reader, address);
    TRY_ALLOCATE(entry);
    entry->pointer = function;
    return NULL;
}

/* sfi-move,FROM,TO */
struct error *read_shared_move(struct log_reader *reader)
{
    uint64_t from;
    TRY(read_address(reader, 1, &from));
    const struct name_entry *entry = shared_entry(reader, from);
    TRY_ALLOCATE(entry);
    return note_shared(reader, 2, entry->pointer);
}

/* The script's id, the start and the end stand in the fields from 2 on. */
static struct error *add_mention(struct log_reader *reader, struct mention mention)
{
    int32_t start, end;
    TRY(read_number(reader, 3, &start));
    TRY(read_number(reader, 4, &end));
    if (start < 0 || end <= start) /* such as the constructor of a class that has none */
        return NULL;
    mention.script_id = reader->fields[2];
    mention.start = (uint32_t)start;
    mention.end = (uint32_t)end;
    TRY_ALLOCATE(VECTOR_PUSH(&reader->log->stacks.mentions, mention));
    return NULL;
}

/* function,EVENT,SCRIPT,START,END,DURATION,TIME,NAME, where the name is not escaped */
struct error *read_function_event(struct log_reader *reader)
{
    struct slice event = reader->fields[1], name = {reader->fields[7].start, reader->line.end};
    struct mention mention = {slice_find(event, "parse") ? MENTION_PARSED : MENTION_COMPILED,
                              .name = ""};
    if (mention.kind == MENTION_COMPILED && !slice_starts_with(event, "interpreter"))
        return NULL;
    if (!slice_equals(name, "arrow function"))
        TRY(read_text_with(reader, name, put_utf8, &mention.name));
    return add_mention(reader, mention);
}

static size_t count_letter(struct slice text, const char *letter)
{
    size_t count = 0;
    for (struct slice before; take_until(&text, letter, &before);)
        count++;
    return count;
}

/* Each is the letter and the key, "O" and the offset, and perhaps "I" and the inlining. */
static struct error *read_origins(struct log_reader *reader, size_t field, const char *letter,
                                  origin_list *origins)
{
    struct slice text = reader->fields[field];
    TRY_ALLOCATE(origins->items = arena_allocate(&reader->log->arena, count_letter(text, letter),
                                                 sizeof *origins->items));
    while (take_prefix(&text, letter)) {
        int32_t key, offset, inlining = NOT_INLINED;
        if (!take_int32(&text, &key))
            key = -1;
        if (!take_prefix(&text, "O") || !take_int32(&text, &offset) ||
            (take_prefix(&text, "I") && !take_int32(&text, &inlining)))
            return log_expected(reader, field, "source positions");
        origins->items[origins->length++] =
            (struct origin){(uint32_t)key, offset < 0 ? NO_OFFSET : (uint32_t)offset, inlining};
    }
    return slice_is_empty(text) ? NULL : log_expected(reader, field, "source positions");
}

static struct error *read_inlined(struct log_reader *reader, struct code_origins *origins)
{
    struct slice text = reader->fields[7];
    TRY_ALLOCATE(origins->inlined.items = arena_allocate(
                     &reader->log->arena, count_letter(text, "S"), sizeof(struct function *)));
    for (uint64_t address; take_prefix(&text, "S0x") && take_hex(&text, &address);) {
        const struct name_entry *entry = shared_entry(reader, address);
        TRY_ALLOCATE(entry);
        origins->inlined.items[origins->inlined.length++] = entry->pointer;
    }
    return slice_is_empty(text) ? NULL : log_expected(reader, 7, "inlined functions");
}

/* code-source-info,ADDRESS,SCRIPT,START,END,INSTRUCTIONS,CALLS,INLINED */
struct error *read_source_info(struct log_reader *reader)
{
    uint64_t address;
    struct code_origins origins = {0};
    TRY(read_address(reader, 1, &address));
    struct code *code = code_map_find(&reader->code, address);
    if (!code || !code->function)
        return NULL;
    TRY(read_origins(reader, 5, "C", &origins.instructions));
    TRY(read_origins(reader, 6, "F", &origins.calls));
    TRY(read_inlined(reader, &origins));
    TRY_ALLOCATE(code->origins = arena_copy(&reader->log->arena, &origins, 1, sizeof origins));
    return add_mention(reader, (struct mention){MENTION_CODE, .name = code->function->given_name,
                                                .logged = code->function});
}

/* The last that starts at or before the offset, or else the first. */
static struct origin find_origin(origin_list instructions, uint64_t offset)
{
    size_t low = 0, high = instructions.length;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(instructions.items[middle].key <= offset ? &low : &high) = middle;
    }
    return high ? instructions.items[low] : (struct origin){0, NO_OFFSET, NOT_INLINED};
}

struct error *add_source_frames(struct log_reader *reader, const struct code *code, uint64_t offset)
{
    const struct code_origins *origins = code->origins ? code->origins : &(struct code_origins){0};
    struct origin origin = find_origin(origins->instructions, offset);
    /* A call comes after the one that it was inlined at, so even a damaged table has no cycle. */
    for (size_t limit = origins->calls.length; (size_t)origin.inlining < limit;) {
        limit = (size_t)origin.inlining;
        struct origin call = origins->calls.items[limit];
        const struct function *function = call.key == UINT32_MAX ? code->function
                                          : call.key < origins->inlined.length
                                              ? origins->inlined.items[call.key]
                                              : NULL;
        TRY_ALLOCATE(!function || VECTOR_PUSH(&reader->frames, (struct logged_frame){
                                                                   function, NULL, origin.offset}));
        origin = call;
    }
    TRY_ALLOCATE(
        VECTOR_PUSH(&reader->frames, (struct logged_frame){code->function, NULL, origin.offset}));
    return NULL;
}
