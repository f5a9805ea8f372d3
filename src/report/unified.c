/* A diff as a patch to OLD's baseline text, with a hunk for each method that has a finding. */
#include "report/report.h"

#include "base/escape.h"
#include "diff/bless.h"
#include "model/baseline_words.h"
#include "render/render.h"

enum { CONTEXT_LINES = 3 };

static bool take_whole_line(struct slice *text, struct slice *line)
{
    return take_until(text, "\n", line);
}

static void put_marked(struct buffer *out, char mark, struct slice line)
{
    put_char(out, mark);
    put_slice(out, line);
    put_char(out, '\n');
}

/* How many lines of `text` come before `wanted`, looking only a little way ahead. */
static size_t distance_to(struct slice text, struct slice wanted)
{
    enum { LOOKAHEAD = 16 };
    struct slice line;
    for (size_t i = 0; i < LOOKAHEAD && take_whole_line(&text, &line); i++) {
        if (slice_same(line, wanted))
            return i;
    }
    return SIZE_MAX;
}

static void mark_block(struct buffer *out, struct slice old_text, struct slice new_text)
{
    while (!slice_is_empty(old_text) || !slice_is_empty(new_text)) {
        struct slice old_rest = old_text, new_rest = new_text, old_line, new_line;
        bool has_old = take_whole_line(&old_rest, &old_line),
             has_new = take_whole_line(&new_rest, &new_line);
        size_t old_ahead = has_old && has_new ? distance_to(new_text, old_line) : SIZE_MAX;
        size_t new_ahead = has_old && has_new ? distance_to(old_text, new_line) : SIZE_MAX;
        if (has_old && (!has_new || !old_ahead || old_ahead >= new_ahead)) {
            put_marked(out, old_ahead ? '-' : ' ', old_line);
            old_text = old_rest;
        }
        if (has_new && (!has_old || old_ahead <= new_ahead)) {
            if (old_ahead)
                put_marked(out, '+', new_line);
            new_text = new_rest;
        }
    }
}

/* All of OLD's lines and the new ones, each after its mark. */
static struct error *mark_lines(const struct diff *diff, struct buffer *marked)
{
    CLEANUP(vector_release) block_edits edits = {0};
    CLEANUP(buffer_deinit) struct buffer old_block = {0};
    CLEANUP(buffer_deinit) struct buffer new_block = {0};
    CLEANUP(profile_deinit) struct profile pruned = {0};
    TRY(bless_edits(diff, &pruned, &edits));
    FOR_EACH (edit, edits) {
        const struct profile *source =
            edit->new_info == edit->old_info ? diff->old_profile : diff->new_profile;
        if (edit->old_info)
            put_baseline_block(&old_block, &diff->old_profile->header, edit->old_info);
        if (edit->new_info)
            put_baseline_block(&new_block, &source->header, edit->new_info);
        mark_block(marked, buffer_slice(&old_block), buffer_slice(&new_block));
        old_block.length = new_block.length = 0;
    }
    put_baseline_end(&old_block, &diff->old_profile->header);
    mark_block(marked, buffer_slice(&old_block), buffer_slice(&old_block));
    TRY_ALLOCATE(!old_block.failed && !new_block.failed);
    return buffer_status(marked);
}

struct marked_line {
    struct slice text;
    struct slice title;        /* of its block */
    size_t old_line, new_line; /* how many of each side come before it */
};

static void put_hunk(struct buffer *out, const struct marked_line *first,
                     const struct marked_line *end)
{
    size_t old_count = end->old_line - first->old_line, new_count = end->new_line - first->new_line;
    put_format(out, "@@ -%zu,%zu +%zu,%zu @@", first->old_line + !!old_count, old_count,
               first->new_line + !!new_count, new_count);
    put_marked(out, ' ', first[MIN_OF(CONTEXT_LINES, end - first - 1)].title);
    put_slice(out, (struct slice){first->text.start, end->text.start});
}

struct error *report_unified(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    CLEANUP(buffer_deinit) struct buffer marked = {0};
    CLEANUP(vector_release) VECTOR(struct marked_line) lines = {0};
    TRY(mark_lines(diff, &marked));
    if (diff->verdict.measured.runs) { /* patch(1) skips what stands before the first hunk */
        put_measurement(out, diff);
        put_char(out, '\n');
    }
    struct slice rest = buffer_slice(&marked);
    struct marked_line line = {0};
    while (take_whole_line(&rest, &line.text)) {
        struct slice unmarked = {line.text.start + 1, line.text.end};
        if (slice_starts_with(unmarked, BASELINE_TITLE))
            line.title = unmarked;
        TRY_ALLOCATE(VECTOR_PUSH(&lines, line));
        line.old_line += *line.text.start != '+';
        line.new_line += *line.text.start != '-';
    }
    size_t count = lines.length, hunks = 0;
    line.text = rest;
    TRY_ALLOCATE(VECTOR_PUSH(&lines, line));
    for (size_t first = 0, last; first < count; first = last + 1) {
        last = first;
        if (*lines.items[first].text.start == ' ')
            continue;
        for (size_t next = first; next < count && next - last <= 2 * CONTEXT_LINES + 1; next++)
            last = *lines.items[next].text.start == ' ' ? last : next;
        if (!hunks++) {
            put_string(out, "--- ");
            put_escaped(out, diff->options.old_name);
            put_string(out, "\n+++ ");
            put_escaped(out, diff->options.new_name);
            put_char(out, '\n');
        }
        put_hunk(out, &lines.items[first - MIN_OF(first, CONTEXT_LINES)],
                 &lines.items[MIN_OF(last + 1 + CONTEXT_LINES, count)]);
    }
    return buffer_status(out);
}
