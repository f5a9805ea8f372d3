/* An exec that keeps every descriptor. Node 20 has no process.execve(), and later ones keep three.
 */
#include "family/v8/record/addon/addon.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From a Buffer in which each word ends with a NUL. The caller frees the list. */
static char **list_words(napi_env env, napi_value buffer)
{
    void *bytes;
    size_t length, count = 0;
    if (napi_get_buffer_info(env, buffer, &bytes, &length))
        return NULL;
    char **words = calloc(length + 1, sizeof *words), *text = bytes;
    for (size_t at = 0; words && at < length; at += strnlen(text + at, length - at) + 1)
        words[count++] = text + at;
    return words;
}

/* Node marks those that it inherits as close-on-exec, after which they look like its own. */
static void keep_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (*entry->d_name != '.')
            fcntl((int)strtol(entry->d_name, NULL, 10), F_SETFD, 0);
    }
    closedir(folder);
}

napi_value replace_process(napi_env env, napi_call call)
{
    napi_value given[2];
    if (napi_get_cb_info(env, call, &(size_t){2}, given, NULL, NULL))
        return NULL;
    char **words = list_words(env, given[0]), **variables = list_words(env, given[1]);
    if (words && words[0] && variables) {
        keep_descriptors();
        execve(words[0], words, variables);
    }
    free(words);
    free(variables);
    return NULL;
}
