#include "family/v8/profile/scripts.h"

#include "family/v8/name.h"
#include "family/v8/profile/made_up.h"
#include "family/v8/profile/profile.h"
#include "family/v8/script/names.h"
#include "family/v8/script/outline.h"

#include <limits.h>
#include <unistd.h>

bool script_is_listed(const struct script *script)
{
    return *script->url && !strstr(script->url, RECORDER_SCRIPT) &&
           strcmp(script->url, "<unknown>") != 0 &&
           strcmp(script->url, "evalmachine.<anonymous>") != 0;
}

/* A package seldom ships the sources that its maps name. */
static struct error *follow_source_map(struct arena *arena, const char *folder,
                                       const struct warnings *warnings, struct script *script)
{
    CLEANUP(buffer_deinit) struct buffer url = {0};
    if (!script->covered || name_is_library(script->path))
        return NULL;
    put_source_map_url(&url, &script->source, script->logged_source);
    TRY(buffer_status(&url));
    struct error *error = url.length ? source_map_read(arena, folder, script->path,
                                                       buffer_slice(&url), &script->source_map)
                                     : NULL;
    if (!error || error_is_no_memory(error))
        return error;
    warn_user(warnings, "%s; so the lines of %s are those of the compiled file",
              error_message(error), script->path);
    error_destroy(error);
    return NULL;
}

struct error *name_scripts(struct v8_log *log, const struct warnings *warnings)
{
    struct arena *arena = &log->arena;
    CLEANUP(name_table_deinit) struct name_table names = {0};
    CLEANUP(buffer_deinit) struct buffer path = {0};
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return error_system("the working folder");
    FOR_EACH (each, log->scripts) {
        struct script *script = *each;
        if (!script_is_listed(script))
            continue;
        put_script_path(&path, folder, NULL, script->url);
        TRY(buffer_take(&path, arena, &script->path));
        TRY(outline_script(arena, script));
        TRY(follow_source_map(arena, folder, warnings, script));
    }
    TRY(hide_made_up_paths(log));
    FOR_EACH (script, log->scripts)
        TRY((*script)->path ? name_functions(arena, &names, *script) : NULL);
    return NULL;
}
