#include "family/v8/record/built_in_maps.h"

#include "base/path.h"
#include "family/v8/log/map.h"
#include "family/v8/script/helper.h"
#include "model/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void built_in_maps_deinit(struct built_in_maps *maps)
{
    helper_stop(&maps->process);
    if (maps->node)
        close(maps->output);
    v8_log_deinit(&maps->log);
    file_unmap(maps->text);
    arena_deinit(&maps->arena);
    *maps = (struct built_in_maps){0};
}

/*
 * It starts as a recorded node does: with coverage, which changes when V8 reshapes prototypes, and
 * with the module that the preload script needs to ask for details. It writes no coverage.
 */
static const struct helper helper = {
    "--logfile=/proc/self/fd/1 --no-logfile-per-isolate --log-maps --log-code --require v8",
    "require('v8').stopCoverage()", "/proc/self"};

static struct error *start(struct built_in_maps *maps, const char *node)
{
    built_in_maps_deinit(maps);
    const char *copy = arena_string(&maps->arena, node);
    TRY_ALLOCATE(copy);
    maps->output = memfd_create("built-in maps", MFD_CLOEXEC);
    maps->node = maps->output < 0 ? NULL : copy;
    return maps->node && helper_start(&helper, node, maps->output, &maps->process)
               ? NULL
               : error_system("the node that describes built-in shapes");
}

void built_in_maps_warm_up(struct built_in_maps *maps, const char *node)
{
    error_destroy(start(maps, node));
}

static bool has_succeeded(struct built_in_maps *maps)
{
    int status = -1;
    if (maps->process)
        waitpid(maps->process, &status, 0);
    maps->process = 0;
    return !status;
}

static int compare_lineages(const void *a, const void *b)
{
    return COMPARE(((const struct early_map *)a)->lineage, ((const struct early_map *)b)->lineage);
}

static struct error *gone_error(const struct v8_log *log)
{
    return error_new("%s could not be run to describe its built-in shapes; it must still be there "
                     "when the command has ended",
                     logged_node(log));
}

/* The command may have ended every node, or removed the one that it ran. */
static struct error *read_description(struct built_in_maps *maps, const struct v8_log *log)
{
    char path[32];
    bool is_started = maps->node && (!strcmp(maps->node, logged_node(log)) ||
                                     !strcmp(maps->node, node_of_log(log)));
    if (is_started && maps->log.version)
        return NULL;
    if (!is_started || !has_succeeded(maps)) {
        TRY(start(maps, node_of_log(log)));
        if (!has_succeeded(maps))
            return gone_error(log);
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", maps->output);
    if (!file_map(path, &maps->text))
        return error_system("the log of %s", maps->node);
    maps->log.keeps_all_lineages = true;
    TRY(v8_log_read(&(struct input){maps->node, .text = maps->text}, &maps->log));
    SORT(maps->log.early_maps, compare_lineages);
    return NULL;
}

struct error *built_in_maps_describe(struct built_in_maps *maps, struct v8_log *log)
{
    if (!log->early_maps.length)
        return NULL;
    TRY(read_description(maps, log));
    if (compare_optional_names(maps->log.version, log->version))
        return gone_error(log);
    for (size_t i = log->early_maps.length; i-- && maps->log.early_maps.length;) {
        const struct early_map *early = &log->early_maps.items[i],
                               *twin = bsearch(early, maps->log.early_maps.items,
                                               maps->log.early_maps.length, sizeof *early,
                                               compare_lineages);
        if (twin && slice_is_empty(early->map->details))
            early->map->details = twin->map->details;
    }
    return NULL;
}
