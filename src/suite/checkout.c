#include "suite/checkout.h"

#include "base/output.h"
#include "base/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

/* A commit of the user's repository or of a submodule, and where its files go. */
struct part {
    const char *git_folder; /* has its objects */
    const char *users_top;  /* its place in the work tree */
    const char *commit, *top;
};

typedef VECTOR(struct part) part_list;

/* Runs git on the user's objects and settings, but with the checkout for its work tree. */
static struct error *ask(struct repository *repository, const struct part *part,
                         const char *const *arguments, name_list *lines)
{
    const char *const options[] = {"-C",          part->top,
                                   "--git-dir",   part->git_folder,
                                   "--work-tree", part->top,
                                   "-c",          "core.sparseCheckout=false",
                                   "-c",          "core.splitIndex=false",
                                   "-c",          "core.fsmonitor=",
                                   NULL};
    return repository_ask_with(repository, options, arguments, lines);
}

static struct error *write_git_file(struct arena *arena, const struct part *part, const char *name,
                                    name_list lines)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *path = arena_format(arena, "%s/.git/%s", part->top, name), *folder;
    TRY_ALLOCATE(path && (folder = path_folder(arena, path)));
    TRY(folder_create(arena, folder));
    FOR_EACH (line, lines)
        put_format(&text, "%s\n", *line);
    return output_write(path, &text);
}

/* As in gitrepository-layout(5). `git clone --shared` would copy a shallow clone, in part. */
static struct error *write_git_folder(struct repository *repository, const struct part *part,
                                      const char *common)
{
    enum { SHA1_DIGITS = 40 };
    struct arena *arena = &repository->arena;
    const char *settings[] = {"[core]", "repositoryformatversion = 1", "[extensions]",
                              "objectformat = sha256"};
    const char *commit = part->commit, *objects = path_join(arena, common, "objects"),
               *shallow = path_join(arena, common, "shallow"),
               *refs = path_join(arena, part->top, ".git/refs");
    name_list lines = {0};
    TRY_ALLOCATE(objects && shallow && refs);
    TRY(folder_create(arena, refs));
    TRY(write_git_file(arena, part, "HEAD", (name_list){&commit, 1}));
    TRY(write_git_file(arena, part, "objects/info/alternates", (name_list){&objects, 1}));
    TRY(write_git_file(
        arena, part, "config",
        (name_list){settings, strlen(commit) > SHA1_DIGITS ? LENGTH_OF(settings) : 1}));
    TRY(ask(repository, part,
            (const char *[]){"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                             "refs/remotes", "refs/tags", NULL},
            &lines));
    TRY(write_git_file(arena, part, "packed-refs", lines));
    if (!path_is_file(shallow))
        return NULL;
    TRY(read_items(arena, shallow, '\n', &lines));
    return write_git_file(arena, part, "shallow", lines);
}

static struct error *write_files(struct repository *repository, const struct part *part)
{
    const char *index = path_join(&repository->arena, part->top, ".git/index");
    TRY_ALLOCATE(index && !setenv("GIT_INDEX_FILE", index, true));
    struct error *error = ask(repository, part,
                              (const char *[]){"read-tree", "--reset", "-u",
                                               "--no-recurse-submodules", part->commit, NULL},
                              &(name_list){0});
    unsetenv("GIT_INDEX_FILE");
    return error;
}

/* Leaves `git_folder` NULL unless one of the places has the commit. */
static struct error *find_objects(struct repository *repository, name_list places,
                                  struct part *submodule)
{
    FOR_EACH (place, places) {
        struct part tried = *submodule;
        TRY_ALLOCATE(tried.git_folder = *place);
        if (access(*place, F_OK) != 0)
            continue;
        struct error *error =
            ask(repository, &tried, (const char *[]){"cat-file", "-e", tried.commit, NULL},
                &(name_list){0});
        if (!error) {
            *submodule = tried;
            break;
        }
        TRY(unless_refusal(error));
    }
    return NULL;
}

/* Into the checkout alone. A submodule's address may be relative to that of its parent. */
static struct error *fetch_submodule(struct repository *repository, const struct part *parent,
                                     const char *path)
{
    const char *const in_checkout[] = {"-C", parent->top, "--literal-pathspecs", NULL};
    name_list origin = {0};
    TRY(unless_refusal(
        ask(repository, parent, (const char *[]){"config", "remote.origin.url", NULL}, &origin)));
    TRY(repository_ask_with(repository, in_checkout,
                            (const char *[]){"config", "remote.origin.url",
                                             origin.length ? origin.items[0] : parent->users_top,
                                             NULL},
                            &(name_list){0}));
    return repository_ask_with(repository, in_checkout,
                               (const char *[]){"submodule", "--quiet", "update", "--init",
                                                "--recursive", "--", path, NULL},
                               &(name_list){0});
}

static struct error *add_submodule(struct repository *repository, const struct part *parent,
                                   const char *common, struct slice name, const char *path,
                                   part_list *parts)
{
    struct arena *arena = &repository->arena;
    name_list entries = {0};
    struct slice commit;
    TRY(ask(
        repository, parent,
        (const char *[]){"--literal-pathspecs", "ls-tree", "-z", parent->commit, "--", path, NULL},
        &entries));
    struct slice entry = slice_of(entries.length == 1 ? entries.items[0] : "");
    if (!take_prefix(&entry, "160000 commit ") || !take_until(&entry, "\t", &commit))
        return NULL; /* .gitmodules may list one that is gone */
    struct part submodule = {.users_top = path_join(arena, parent->users_top, entry.start),
                             .commit = arena_text(arena, commit.start, slice_length(commit)),
                             .top = path_join(arena, parent->top, entry.start)};
    TRY_ALLOCATE(submodule.users_top && submodule.commit && submodule.top);
    const char *places[] = {
        path_join(arena, submodule.users_top, ".git"),
        arena_format(arena, "%s/modules/%.*s", common, (int)slice_length(name), name.start)};
    TRY(find_objects(repository, (name_list){places, LENGTH_OF(places)}, &submodule));
    if (submodule.git_folder) {
        TRY_ALLOCATE(VECTOR_PUSH(parts, submodule));
        return NULL;
    }
    /* A submodule that the user has not checked out stays empty in our checkout too. */
    bool is_in_use = access(places[0], F_OK) == 0;
    if (!is_in_use && access(submodule.users_top, F_OK) == 0)
        return NULL;
    struct error *error = fetch_submodule(repository, parent, entry.start);
    if (!error || !is_in_use) /* one that the project has dropped may be gone from its host too */
        return unless_refusal(error);
    return error_wrap(error, "the clone lacks commit %.7s of the submodule %s", submodule.commit,
                      path);
}

static struct error *add_submodules(struct repository *repository, const struct part *parent,
                                    const char *common, part_list *parts)
{
    const char *list = path_join(&repository->arena, parent->top, ".gitmodules");
    name_list settings = {0};
    TRY_ALLOCATE(list);
    if (!path_is_file(list))
        return NULL;
    TRY(ask(repository, parent, (const char *[]){"config", "-z", "--file", list, "--list", NULL},
            &settings));
    FOR_EACH (setting, settings) { /* "submodule.NAME.path\nPATH" */
        struct slice value = slice_of(*setting), key;
        if (take_until(&value, "\n", &key) && take_prefix(&key, "submodule.") &&
            take_suffix(&key, ".path"))
            TRY(add_submodule(repository, parent, common, key, value.start, parts));
    }
    return NULL;
}

struct error *checkout_write(struct repository *repository, const char *commit, const char *top)
{
    CLEANUP(vector_release) part_list parts = {0};
    TRY_ALLOCATE(
        VECTOR_PUSH(&parts, (struct part){repository->git_folder, repository->top, commit, top}));
    for (size_t i = 0; i < parts.length; i++) {
        const struct part part = parts.items[i];
        name_list answer = {0};
        TRY(folder_create(&repository->arena, part.top));
        TRY(ask(repository, &part, (const char *[]){"rev-parse", "--git-common-dir", NULL},
                &answer));
        const char *common = answer.length ? answer.items[0] : part.git_folder;
        TRY_ALLOCATE(common = path_join(&repository->arena, part.top, common));
        TRY(write_git_folder(repository, &part, common));
        TRY(write_files(repository, &part));
        TRY(add_submodules(repository, &part, common, &parts));
    }
    return NULL;
}

#define REGISTERED_CHECKOUT "*/proftools-?????[!/]/tree[-/]*/.git"

/* `link` is the file by which git's record of a work tree names that tree's .git. */
static struct error *remove_if_ours(struct arena *arena, const char *link)
{
    name_list lines = {0};
    const char *record = path_folder(arena, link), *top;
    TRY_ALLOCATE(record);
    TRY(read_items(arena, link, '\n', &lines));
    if (lines.length != 1 || fnmatch(REGISTERED_CHECKOUT, lines.items[0], 0) != 0)
        return NULL;
    TRY_ALLOCATE((top = path_join(arena, record, lines.items[0])) &&
                 (top = path_folder(arena, top)));
    folder_remove(&top);
    folder_remove(&record);
    return NULL;
}

struct error *checkouts_remove_registered(struct repository *repository)
{
    struct arena *arena = &repository->arena;
    name_list answer = {0}, records = {0};
    const char *folder;
    TRY(repository_ask(repository, (const char *[]){"rev-parse", "--git-path", "worktrees", NULL},
                       &answer));
    if (!answer.length)
        return NULL;
    TRY_ALLOCATE(folder = path_join(arena, repository->top, answer.items[0]));
    TRY(folder_list(arena, folder, &records));
    FOR_EACH (record, records) {
        const char *link = path_join(arena, *record, "gitdir");
        TRY_ALLOCATE(link);
        TRY(unless_refusal(remove_if_ours(arena, link)));
    }
    if (records.length)
        rmdir(folder); /* only if it is empty */
    return NULL;
}
