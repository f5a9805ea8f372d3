/* What the readers of the log's lines share. */
#pragma once

#include "family/v8/log/code_map.h"
#include "family/v8/log/log.h"
#include "family/v8/log/map.h"

enum { MOST_FIELDS = 12 };

struct log_reader {
    const struct input *input;
    struct v8_log *log;
    struct slice line, fields[MOST_FIELDS]; /* the first field is the kind of line */
    size_t field_count;
    struct buffer text;
    struct code_map code;
    uint64_t last_tick;                /* its time */
    struct name_table scripts;         /* the latest of each URL, as script-source spells that */
    struct name_table scripts_by_text; /* the same by script.url */
    struct slice compiled_url; /* of the script that was compiled last; its source comes next */
    struct position compiled_shift;
    struct name_table functions, events, maps;

    /* For early_maps. */
    bool has_map_event, has_details;
    uint64_t first_maps;        /* a digest of those before any event */
    struct name_table lineages; /* how many maps have had each */

    /* Only if the log keeps its stacks. */
    struct name_table shared; /* functions, by the address of their SharedFunctionInfo */
    struct name_table stacks;
    struct name_table callees; /* by return addresses, where the last sample above them was */
    VECTOR(struct logged_frame) frames; /* of the sample that is being read */
    struct logged_stack *last_stack;
};

typedef struct error *line_reader(struct log_reader *reader);

/* code.c */
line_reader read_script_source, read_code_creation, read_code_move, read_tick;

/* events.c */
line_reader read_cache, read_deoptimization, read_map_creation, read_map_details, read_map_event,
    read_map_move;

/* positions.c */
line_reader read_function_event, read_source_info, read_shared_move;

/* The field has the address by which code that inlines the function will name it. */
MUST_CHECK struct error *note_shared(struct log_reader *reader, size_t field,
                                     struct function *function);

/* Adds to reader->frames the function whose code it is, after any that are inlined there. */
MUST_CHECK struct error *add_source_frames(struct log_reader *reader, const struct code *code,
                                           uint64_t offset);

/* stacks.c */
line_reader read_sampled_stack;

/* For the line that creates code of V8's own. */
MUST_CHECK struct error *name_built_in(struct log_reader *reader, struct code *code);

NEW_ERROR struct error *log_expected(const struct log_reader *reader, size_t field,
                                     const char *what);
MUST_CHECK struct error *read_address(const struct log_reader *reader, size_t field,
                                      uint64_t *address);
MUST_CHECK struct error *read_number(const struct log_reader *reader, size_t field,
                                     int32_t *number);

/* The field as text in the log's arena. */
MUST_CHECK struct error *read_text(struct log_reader *reader, struct slice field,
                                   const char **text);

/* The same for a field that `decode` reads. V8 does not escape a function's name at all. */
MUST_CHECK struct error *read_text_with(struct log_reader *reader, struct slice field,
                                        void (*decode)(struct buffer *, struct slice),
                                        const char **text);

/* Consumes the ",SHARED,TIER" that ends the line on a function's code. */
bool take_code_tail(struct slice *line, struct slice *shared, struct slice *tier);

/* Consumes ":LINE:COLUMN" from the end. */
bool take_position(struct slice *text, struct position *position);

/* The entry for a key of numbers and text. NULL when memory runs out. */
MUST_CHECK struct name_entry *find_entry(struct log_reader *reader, struct name_table *table,
                                         const uint64_t *numbers, size_t count, struct slice text);
