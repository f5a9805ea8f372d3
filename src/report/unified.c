/* A diff as a patch to OLD's baseline text, with a hunk for each method that has a finding. */
#include "report/report.h"

#include "base/escape.h"
#include "diff/bless.h"
#include "render/render.h"

static bool take_whole_line(struct slice *text, struct slice *line)
{
    return take_until(text, "\n", line);
}

static size_t count_lines(struct slice text)
{
    size_t count = 0;
    for (struct slice line; take_whole_line(&text, &line);)
        count++;
    return count;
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

static void put_hunk_body(struct buffer *out, struct slice old_text, struct slice new_text)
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

struct error *report_unified(struct buffer *out, const struct diff *diff, bool color)
{
    (void)color;
    CLEANUP(vector_release) block_edits edits = {0};
    CLEANUP(buffer_deinit) struct buffer old_block = {0};
    CLEANUP(buffer_deinit) struct buffer new_block = {0};
    size_t old_line = 0, new_line = 0, start = out->length;
    TRY(bless_edits(diff, &edits));
    FOR_EACH (edit, edits) {
        old_block.length = new_block.length = 0;
        if (edit->old_info)
            put_baseline_block(&old_block, &diff->old_profile->header, edit->old_info);
        if (edit->new_info)
            put_baseline_block(&new_block, &diff->new_profile->header, edit->new_info);
        TRY_ALLOCATE(!old_block.failed && !new_block.failed);
        size_t old_count = count_lines(buffer_slice(&old_block));
        size_t new_count =
            edit->old_info == edit->new_info ? old_count : count_lines(buffer_slice(&new_block));
        if (edit->old_info != edit->new_info) {
            if (out->length == start) {
                put_string(out, "--- ");
                put_escaped(out, diff->options.old_name);
                put_string(out, "\n+++ ");
                put_escaped(out, diff->options.new_name);
                put_char(out, '\n');
            }
            put_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + !!old_count, old_count,
                       new_line + !!new_count, new_count);
            put_hunk_body(out, buffer_slice(&old_block), buffer_slice(&new_block));
        }
        old_line += old_count;
        new_line += new_count;
    }
    return buffer_status(out);
}
