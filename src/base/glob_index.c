#include "base/glob_index.h"

#include "base/slice.h"

enum { LONGEST_RUN = 8 };

struct glob_entry {
    size_t previous; /* under the same run, counted from 1 */
    size_t depth;    /* how many are under it, up to this one */
};

void glob_index_deinit(struct glob_index *index)
{
    name_table_deinit(&index->runs);
    vector_release(&index->entries);
}

/* What follows a bracket expression is not used, so that its end need not be found. */
static bool take_literal(const char **glob, struct slice *literal)
{
    const char *end = *glob + strcspn(*glob, "*?[\\");
    if (!**glob)
        return false;
    *literal = (struct slice){*glob, end};
    *glob = *end == '[' && end[1] != ']' ? end + strlen(end) : end + (*end != '\0');
    return true;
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
            size_t length = MIN_OF(slice_length(literal), LONGEST_RUN);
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
    index->lengths |= 1U << slice_length(run);
    return true;
}

void glob_index_visit(const struct glob_index *index, name_list texts,
                      void (*visit)(void *context, size_t number), void *context)
{
    for (size_t length = 0; length <= LONGEST_RUN; length++) {
        for (size_t i = 0; index->lengths >> length & 1 && i < texts.length; i++) {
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
