#include "family/v8/record/threads.h"

#include <fnmatch.h>

/*
 * Before any script runs, node starts a scheduler, four workers for V8 and a listener for signals.
 * Not every release names them. The workers both compile and collect, so their time counts.
 */
static enum thread_kind kind_of(struct slice name, size_t ordinal)
{
    enum { OWN_THREADS = 6 };
    (void)name;
    return ordinal && ordinal <= OWN_THREADS ? THREAD_HELPER : THREAD_PROGRAM;
}

/* The script is the second word, until npm makes the first its title: "npm run bench". */
static bool is_build_tool(struct slice words)
{
    static const char manager[] =
        "@(npm|npx|yarn|pnpm|corepack)?(-cli|-prefix|-[0-9]*)?(.js|.cjs|.mjs| *)";
    const char *second = words.start + strlen(words.start) + 1;
    return !fnmatch(manager, words.start, FNM_EXTMATCH) ||
           (second < words.end && !fnmatch(manager, basename(second), FNM_EXTMATCH));
}

const struct vm_threads v8_threads = {kind_of, is_build_tool, NULL};
