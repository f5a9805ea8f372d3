#include "merge/inputs.h"

#include "base/input.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

void merge_inputs_deinit(struct merge_inputs *inputs)
{
    vector_release(&inputs->files);
    arena_deinit(&inputs->arena);
}

static struct error *add_file(struct merge_inputs *inputs, const char *path, uint64_t weight)
{
    struct merge_input file = {arena_string(&inputs->arena, path), weight};
    TRY_ALLOCATE(file.path && VECTOR_PUSH(&inputs->files, file));
    return NULL;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void close_walk(FTS **walk)
{
    if (*walk)
        fts_close(*walk);
}

static struct error *add_folder(struct merge_inputs *inputs, const char *path, uint64_t weight)
{
    struct stat output = {0};
    bool has_output = inputs->output && stat(inputs->output, &output) == 0;
    size_t before = inputs->files.length;
    CLEANUP(close_walk)
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk)
        return error_system("%s", path);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            return error_system("%s", entry->fts_path);
        } else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_SLNONE ||
                   (entry->fts_info == FTS_F &&
                    !(has_output && entry->fts_statp->st_ino == output.st_ino &&
                      entry->fts_statp->st_dev == output.st_dev))) {
            TRY(add_file(inputs, entry->fts_path, weight));
        }
    }
    return inputs->files.length > before ? NULL : error_new("%s: the folder has no files", path);
}

struct error *merge_inputs_add(struct merge_inputs *inputs, const char *path, uint64_t weight)
{
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return is_folder ? add_folder(inputs, path, weight) : add_file(inputs, path, weight);
}

struct error *merge_inputs_add_weighted(struct merge_inputs *inputs, const char *text)
{
    struct slice rest = slice_of(text);
    uint64_t weight;
    if (!take_unsigned(&rest, &weight) || !weight || !take_prefix(&rest, ",") ||
        slice_is_empty(rest))
        return error_new("'%s' is not WEIGHT,FILE with a whole weight of 1 or more", text);
    return merge_inputs_add(inputs, rest.start, weight);
}

static bool starts_with_weight(const char *line)
{
    size_t length = strspn(line, "0123456789.-");
    return length && line[length] == ',';
}

struct error *merge_inputs_add_list(struct merge_inputs *inputs, const char *path)
{
    CLEANUP(input_deinit) struct input list = {0};
    TRY(input_open(&list, path));
    for (struct slice rest = list.text, line; take_line(&rest, &line);) {
        skip_spaces(&line);
        if (slice_is_empty(line) || *line.start == '#')
            continue;
        const char *text = arena_text(&inputs->arena, line.start, slice_length(line));
        TRY_ALLOCATE(text);
        struct error *error = starts_with_weight(text) ? merge_inputs_add_weighted(inputs, text)
                                                       : merge_inputs_add(inputs, text, 1);
        if (error)
            return input_locate(&list, line.start, error);
    }
    return NULL;
}
