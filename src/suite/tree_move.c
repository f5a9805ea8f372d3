/* Turning the paths in a test that lead into the work tree into paths in a checkout. */
#include "suite/tree.h"

#include "base/buffer.h"
#include "base/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* What ends a path in a list such as CLASSPATH, in an option, or in a line for the shell. */
#define SEPARATORS ":;,=\"'`()<>|&\t\n"
#define PATTERNS "*?[{$"

/*
 * Gives NULL unless the absolute path leads into the work tree. It may get there through a link,
 * as $PWD does where /home is one. Links within the work tree are left for the checkout to follow.
 */
static struct error *move_path(struct tree *tree, struct slice path, const char **moved)
{
    char real[PATH_MAX], *copy = arena_text(&tree->arena, path.start, slice_length(path));
    TRY_ALLOCATE(copy);
    *moved = NULL;
    for (char *end = copy; *end && !*moved;) {
        end = strchrnul(end + 1, '/');
        char after = *end;
        *end = '\0';
        if (!realpath(copy, real))
            break;
        *end = after;
        const char *rest = path_within(tree->work_tree->top, real);
        if (rest)
            TRY_ALLOCATE(*moved = arena_format(&tree->arena, "%s%s%s", tree->top, rest, end));
    }
    return NULL;
}

/* For a path that is known to be one, as our own working folder sees it. */
static struct error *move_file(struct tree *tree, const char **path)
{
    const char *moved = NULL;
    TRY_ALLOCATE(*path = path_join(&tree->arena, tree->work_tree->home, *path));
    TRY(move_path(tree, slice_of(*path), &moved));
    *path = moved ? moved : *path;
    return NULL;
}

/* After a separator, in "-I/a", "@/a" and "file:///a"; but not in "a/b" or "$HOME/b". */
static bool starts_path(const char *text, const char *place)
{
    if (place[0] != '/' || place[1] == '/')
        return false;
    while (place > text && place[-1] == '/')
        place--;
    if (place - text >= 2 && place[-2] == '-' && isalpha((unsigned char)place[-1]))
        place -= 2;
    return place == text || strchr(SEPARATORS " @", place[-1]);
}

/* Of "/a/lib/x-*.jar", only the folder can be looked for. */
static struct slice path_at(const struct tree *tree, const char *start, const char *ends)
{
    struct slice rest = slice_of(start);
    take_prefix(&rest, tree->work_tree->top); /* whatever characters it has */
    const char *end = rest.start + strcspn(rest.start, ends);
    if (*end && strchr(PATTERNS, *end)) {
        while (end > rest.start && end[-1] != '/')
            end--;
    }
    return (struct slice){start, end};
}

/*
 * Moves the absolute paths in a word or a variable. One that the checkout lacks stays, since it is
 * likely a tool or data that git ignores, unless `may_be_output`.
 */
static struct error *move_text(struct tree *tree, const char **text, bool may_be_output)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    for (const char *next = *text; *next;) {
        struct slice path = {0};
        const char *moved = NULL;
        if (starts_path(*text, next)) { /* a space may be part of the path, or end it */
            TRY(move_path(tree, path = path_at(tree, next, SEPARATORS PATTERNS), &moved));
            if (!moved || access(moved, F_OK) != 0)
                TRY(move_path(tree, path = path_at(tree, next, SEPARATORS PATTERNS " "), &moved));
        }
        if (moved && (access(moved, F_OK) == 0 || (may_be_output && !path_is_package(moved)))) {
            put_string(&out, moved);
            next = path.end;
        } else {
            put_char(&out, *next++);
        }
    }
    return buffer_take(&out, &tree->arena, text);
}

static struct error *move_environment(struct tree *tree, name_list *environment)
{
    CLEANUP(vector_release) VECTOR(const char *) settings = {0};
    for (char **inherited = environ; *inherited; inherited++) {
        const char *setting = *inherited;
        TRY(move_text(tree, &setting, false));
        /* The worker gives each test a TMPDIR of its own. */
        if (strcmp(setting, *inherited) != 0 && !slice_starts_with(slice_of(setting), "TMPDIR="))
            TRY_ALLOCATE(VECTOR_PUSH(&settings, setting));
    }
    FOR_EACH (own, *environment) {
        const char *setting = *own;
        TRY(move_text(tree, &setting, false));
        TRY_ALLOCATE(VECTOR_PUSH(&settings, setting));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&tree->arena, environment, settings));
    return NULL;
}

/* Makes the list a copy that may be changed, with a NULL after it. */
static struct error *copy_list(struct arena *arena, name_list *list)
{
    const char **items = arena_allocate(arena, list->length + 1, sizeof *items);
    TRY_ALLOCATE(items);
    for (size_t i = 0; i < list->length; i++)
        items[i] = list->items[i];
    list->items = items;
    return NULL;
}

static struct error *move_files(struct tree *tree, name_list *paths)
{
    TRY(copy_list(&tree->arena, paths));
    FOR_EACH (path, *paths)
        TRY(move_file(tree, path));
    return NULL;
}

struct error *tree_move_test(struct tree *tree, const struct test *test, struct test *moved)
{
    *moved = *test;
    TRY(move_file(tree, &moved->folder));
    TRY(move_files(tree, &moved->class_path));
    TRY(move_files(tree, &moved->source_path));
    TRY(move_environment(tree, &moved->environment));
    if (test->action == ACTION_PROFILE)
        return move_files(tree, &moved->words);
    TRY(copy_list(&tree->arena, &moved->words));
    FOR_EACH (word, moved->words)
        TRY(move_text(tree, word, test->action == ACTION_BUILD && word != moved->words.items));
    return NULL;
}
