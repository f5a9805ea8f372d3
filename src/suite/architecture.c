#include "suite/architecture.h"

#include "base/path.h"
#include "base/slice.h"

#include <string.h>
#include <sys/utsname.h>

const char *architecture_of_host(void)
{
    static struct utsname host;
    const char *name = uname(&host) == 0 ? architecture_name(host.machine) : "unknown";
    /* A 32-bit container on a 64-bit kernel runs a 32-bit JVM. */
    if (sizeof(void *) == 4 && (!strcmp(name, "amd64") || !strcmp(name, "arm64")))
        return strcmp(name, "amd64") ? "arm" : "x86";
    return name;
}

bool architecture_is_known(const char *name)
{
    static const char *const known[] = {"amd64",   "arm64",       "arm",     "x86",
                                        "ppc64",   "ppc64le",     "ppc64el", "s390x",
                                        "riscv64", "loongarch64", NULL};
    return slice_find_word(slice_of(name), known) >= 0;
}

struct error *architecture_check(const char *name)
{
    return *name && !strchr(name, '/') ? NULL : error_new("'%s' cannot name an architecture", name);
}

struct error *baseline_find(struct arena *arena, const char *stem, const char *architecture,
                            struct baseline_files *files)
{
    TRY_ALLOCATE((files->own = arena_format(arena, "%s.%s.baseline", stem, architecture)) &&
                 (files->shared = arena_format(arena, "%s.baseline", stem)));
    files->used = path_is_file(files->own)      ? files->own
                  : path_is_file(files->shared) ? files->shared
                                                : NULL;
    return NULL;
}
