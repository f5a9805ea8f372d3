#include "base/glob_index.h"

#include "base/slice.h"

enum { STEP = 8, LONGEST_RUN = 256 };

struct glob_entry {
    size_t previous; /* under the same run, counted from 1 */
    size_t depth;    /* how many are under it, up to this one */
};

void glob_index_deinit(struct glob_index *index)
{
    name_table_deinit(&index->runs);
    vector_release(&index->entries);
}

/* Past a plain bracket expression such as "[a-z]", or else past the whole glob. */
static const char *skip_brackets(const char *open)
{
    const char *first = open + 1 + (open[1] == '!' || open[1] == '^');
    const char *close = first + strcspn(first, "[]\\");
    bool is_plain = *close == ']' && (close > first || first == open + 1);
    return is_plain ? close + 1 : close + strlen(close);
}

static bool take_literal(const char **glob, struct slice *literal)
{
    const char *end = *glob + strcspn(*glob, "*?[\\");
    if (!**glob)
        return false;
    *literal = (struct slice){*glob, end};
    *glob = *end == '[' ? skip_brackets(end) : end + (*end != '\0');
    return true;
}

/* A long run tells more globs apart, but each length costs a pass over every text. */
static size_t run_length(size_t literal)
{
    return literal < STEP ? literal : MIN_OF(literal / STEP * STEP, LONGEST_RUN);
}

static uint64_t length_bit(size_t length)
{
    return UINT64_C(1) << (length < STEP ? length : STEP + length / STEP);
}

static size_t depth_of(const struct glob_index *index, struct slice run)
{
    const struct name_entry *entry = name_table_find(&index->runs, run.start, slice_length(run));
    return entry && entry->number ? index->entries.items[entry->number - 1].depth : 0;
}

/* The least used run, so that no list grows long. Empty if the globs have no literal text. */
static struct slice choose_run(const struct glob_index *index, name_list globs)
{
    struct slice best = slice_of(""), literal;
    size_t least = SIZE_MAX;
    FOR_EACH (glob, globs) {
        for (const char *rest = *glob ? *glob : ""; take_literal(&rest, &literal);) {
            size_t length = run_length(slice_length(literal));
            for (const char *at = literal.start; length && at + length <= literal.end; at++) {
                struct slice run = {at, at + length};
                size_t depth = depth_of(index, run);
                if (!depth)
                    return run;
                best = depth < least ? run : best;
                least = MIN_OF(least, depth);
            }
        }
    }
    return best;
}

bool glob_index_add(struct glob_index *index, struct arena *arena, name_list globs)
{
    struct slice run = choose_run(index, globs);
    size_t depth = depth_of(index, run) + 1;
    struct name_entry *filed = name_table_add(&index->runs, arena, run.start, slice_length(run));
    if (!filed || !VECTOR_PUSH(&index->entries, (struct glob_entry){filed->number, depth}))
        return false;
    filed->number = index->entries.length;
    index->lengths |= length_bit(slice_length(run));
    return true;
}

void glob_index_visit(const struct glob_index *index, name_list texts,
                      void (*visit)(void *context, size_t number), void *context)
{
    if (!index->entries.length)
        return;
    for (size_t length = 0; length <= LONGEST_RUN; length += length < STEP ? 1 : STEP) {
        for (size_t i = 0; index->lengths & length_bit(length) && i < texts.length; i++) {
            const char *text = texts.items[i] ? texts.items[i] : "";
            size_t end = length ? strlen(text) : 0;
            for (size_t at = 0; at + length <= end; at++) {
                const struct name_entry *filed = name_table_find(&index->runs, text + at, length);
                for (size_t entry = filed ? filed->number : 0; entry;
                     entry = index->entries.items[entry - 1].previous)
                    visit(context, entry - 1);
            }
        }
    }
}
