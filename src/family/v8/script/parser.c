#include "family/v8/script/parser.h"

#include "base/embed.h"
#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/profile/scripts.h"
#include "family/v8/script/helper.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

EMBED(tree_script, "src/family/v8/script/tree.cjs");

static void stop(struct parser *parser)
{
    if (parser->process)
        close(parser->channel);
    helper_stop(&parser->process);
    parser->is_reading_ahead = false;
}

void parser_deinit(struct parser *parser)
{
    stop(parser);
    name_table_deinit(&parser->trees);
    arena_deinit(&parser->arena);
}

static struct error *start(struct parser *parser, const char *node)
{
    static const struct helper helper = {"--expose-internals --stack-size=4000", tree_script, ""};
    int ends[2];
    TRY_ALLOCATE(parser->node = arena_string(&parser->arena, node));
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return error_system("the parser of scripts");
    struct error *error = helper_start(&helper, node, ends[1], &parser->process)
                              ? NULL
                              : error_system("the parser of scripts");
    close(ends[1]);
    if (error)
        close(ends[0]);
    parser->channel = ends[0];
    return error;
}

void parser_warm_up(struct parser *parser, const char *node)
{
    if (!parser->node)
        error_destroy(start(parser, node));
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

/* It has answered, or ended. */
static bool is_readable(const struct parser *parser)
{
    return poll(&(struct pollfd){.fd = parser->channel, .events = POLLIN}, 1, 0) > 0;
}

static void finish_reading_ahead(struct parser *parser)
{
    CLEANUP(buffer_deinit) struct buffer nothing = {0};
    if (parser->is_reading_ahead && !receive_line(parser->channel, &nothing))
        stop(parser);
    parser->is_reading_ahead = false;
}

void parser_read_ahead(struct parser *parser, const char *folder)
{
    if (parser->is_reading_ahead && is_readable(parser))
        finish_reading_ahead(parser);
    if (!parser->process || parser->is_reading_ahead)
        return;
    parser->is_reading_ahead = send_all(parser->channel, slice_of(",")) &&
                               send_all(parser->channel, slice_of(folder)) &&
                               send_all(parser->channel, slice_of("\n"));
    if (!parser->is_reading_ahead)
        stop(parser);
}

/* Stops the parser if it gives no answer. */
static struct error *ask(struct parser *parser, const char *node, struct slice source,
                         struct buffer *answer)
{
    finish_reading_ahead(parser);
    /* The command may have ended every node. And another release of node may know other syntax. */
    if (parser->process && (is_readable(parser) || strcmp(parser->node, node) != 0))
        stop(parser);
    TRY(parser->process ? NULL : start(parser, node));
    if (!send_all(parser->channel, source) || !send_all(parser->channel, slice_of("\n")) ||
        !receive_line(parser->channel, answer))
        stop(parser);
    return NULL;
}

static struct error *parse(struct parser *parser, const struct v8_log *log,
                           const struct script *script, const char **tree)
{
    CLEANUP(buffer_deinit) struct buffer line = {0};
    const char *node = node_of_log(log);
    TRY(ask(parser, node, script->logged_source, &line));
    if (parser->process)
        return buffer_take(&line, &parser->arena, tree);
    /* If it can parse an empty script, this one is to blame, as when it takes all the memory. */
    *tree = "";
    TRY(ask(parser, node, slice_of(""), &line));
    return parser->process ? NULL
                           : error_new("%s could not be run to parse %s; it must be node 20 or "
                                       "later, and still be there when the command has ended",
                                       node, script->url);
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
