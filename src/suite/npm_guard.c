#include "suite/npm_guard.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "suite/files.h"

#include <stdlib.h>
#include <sys/stat.h>

/*
 * The loop looks for npm's command. A word after an option may be that option's value, and so does
 * not end the search. npm writes node_modules/.package-lock.json at the end of each install.
 */
static const char script[] =
    "state=before installs='' prefix='' previous=''\n"
    "for word; do\n"
    "    shift\n"
    "    case $previous:$word in\n"
    "    --prefix:* | -C:*) prefix=$word ;;\n"
    "    *:--prefix=*) prefix=${word#*=} ;;\n"
    "    esac\n"
    "    previous=$word\n"
    "    case $state:$word in\n"
    "    past:*) ;;\n"
    "    *:ci | *:clean-install | *:ic | *:install-clean | *:isntall-clean)\n"
    "        set -- \"$@\" --no-save; word=install installs=only state=past ;;\n"
    "    *:cit | *:install-ci-test | *:clean-install-test | *:sit)\n"
    "        set -- \"$@\" --no-save; word=install-test state=past ;;\n"
    "    *:-- | *:run | *:run-script | *:exec | *:x) state=past ;;\n"
    "    *:-*) state=option ;;\n"
    "    option:*) state=before ;;\n"
    "    *) state=past ;;\n"
    "    esac\n"
    "    set -- \"$@\" \"$word\"\n"
    "done\n"
    "if [ \"$installs\" ]; then\n"
    "    top=${prefix:-$(\"$real\" prefix --loglevel=error)}\n"
    "    last=$top/node_modules/.package-lock.json\n"
    "    [ -e \"$last\" ] && ! [ \"$top/package-lock.json\" -nt \"$last\" ] &&\n"
    "        ! [ \"$top/npm-shrinkwrap.json\" -nt \"$last\" ] && exit\n"
    "fi\n"
    "exec \"$real\" \"$@\"\n";

struct error *npm_guard_create(struct arena *arena, const char **folder, name_list *environment)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *real, *guard, *setting, *folders = getenv("PATH");
    TRY(find_program(arena, "npm", &real));
    if (!real || !folders)
        return NULL;
    TRY(folder_create_temporary(arena, folder));
    TRY_ALLOCATE((guard = path_join(arena, *folder, "npm")) &&
                 (setting = arena_format(arena, "PATH=%s:%s", *folder, folders)) &&
                 ARENA_COPY_LIST(arena, environment, ((name_list){&setting, 1})));
    put_string(&text, "#!/bin/sh\nreal=");
    put_shell_word(&text, real);
    put_format(&text, "\n%s", script);
    TRY(output_write(guard, &text));
    return chmod(guard, S_IRWXU) == 0 ? NULL : error_system("%s", guard);
}
