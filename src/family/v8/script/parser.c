#include "family/v8/script/parser.h"

#include "base/embed.h"
#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/profile/scripts.h"

#include <errno.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

EMBED(tree_script, "src/family/v8/script/tree.cjs");

void parser_deinit(struct parser *parser)
{
    if (parser->process) {
        close(parser->channel); /* which ends it */
        waitpid(parser->process, NULL, 0);
    }
    name_table_deinit(&parser->trees);
    arena_deinit(&parser->arena);
}

/* Each thread logs the script "proftools-preload-program-PATH". The command may have removed it. */
static const char *find_node(const struct v8_log *log)
{
    FOR_EACH (script, log->scripts) {
        struct slice url = slice_of((*script)->url);
        if (take_prefix(&url, RECORDER_SCRIPT "-program-") && access(url.start, X_OK) == 0)
            return url.start;
    }
    return "node";
}

/* The user's options for node could load code, or print. */
static struct error *start(struct parser *parser, const char *node)
{
    static const char command[] = "unset NODE_OPTIONS NODE_V8_COVERAGE; "
                                  "exec \"$0\" --expose-internals --stack-size=4000 -e \"$1\"";
    const char *arguments[] = {"sh", "-c", command, node, tree_script, NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];
    pid_t process = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return error_system("the parser of scripts");
    posix_spawn_file_actions_init(&actions);
    int failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    failure =
        failure ? failure : posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    failure = failure
                  ? failure
                  : posix_spawn(&process, "/bin/sh", &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        errno = failure;
        return error_system("the parser of scripts");
    }
    parser->process = process;
    parser->channel = ends[0];
    return NULL;
}

static bool send_all(int channel, struct slice text)
{
    for (ssize_t sent; !slice_is_empty(text); text.start += sent) {
        if ((sent = send(channel, text.start, slice_length(text), MSG_NOSIGNAL)) <= 0)
            return false;
    }
    return true;
}

static bool receive_line(int channel, struct buffer *line)
{
    char chunk[1 << 16];
    for (ssize_t length; (length = recv(channel, chunk, sizeof chunk, 0)) > 0;) {
        bool is_last = chunk[length - 1] == '\n';
        put_bytes(line, chunk, (size_t)length - is_last);
        if (is_last)
            return true;
    }
    return false;
}

static struct error *parse(struct parser *parser, const struct v8_log *log,
                           const struct script *script, const char **tree)
{
    CLEANUP(buffer_deinit) struct buffer line = {0};
    TRY(parser->process ? NULL : start(parser, find_node(log)));
    if (!send_all(parser->channel, script->logged_source) ||
        !send_all(parser->channel, slice_of("\n")) || !receive_line(parser->channel, &line))
        return error_new("%s ended while it parsed %s; it must be node 20 or later, with memory "
                         "for that script",
                         find_node(log), script->url);
    return buffer_take(&line, &parser->arena, tree);
}

static struct error *add_tree(struct parser *parser, const struct v8_log *log,
                              struct script *script)
{
    struct slice source = script->logged_source;
    if (script->tree || !source.start || !script_is_listed(script) || name_is_platform(script->url))
        return NULL;
    struct name_entry *entry =
        name_table_add(&parser->trees, &parser->arena, source.start, slice_length(source));
    TRY_ALLOCATE(entry);
    script->tree = entry->pointer;
    TRY(script->tree ? NULL : parse(parser, log, script, &script->tree));
    entry->pointer = (void *)script->tree;
    return NULL;
}

struct error *parser_add_trees(struct parser *parser, struct v8_log *log)
{
    FOR_EACH (script, log->scripts)
        TRY(log->keeps_stacks ? NULL : add_tree(parser, log, *script));
    FOR_EACH (stack, log->stacks.stacks) {
        FOR_EACH (frame, (*stack)->frames)
            TRY(frame->function ? add_tree(parser, log, frame->function->script) : NULL);
    }
    return NULL;
}
