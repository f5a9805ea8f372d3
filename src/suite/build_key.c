#include "suite/build_key.h"

#include "base/hash.h"
#include "suite/files.h"

#include <sys/stat.h>
#include <unistd.h>

/* Another javac makes other bytecode, which the diff would take for an edit. */
static const char *const programs[] = {"java", "javac", "node"};

/* Not all variables count, since a shell or a CI system changes some for every run. */
static const char *const variables[] = {
    "JAVA_HOME",  "JAVA_TOOL_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH",    "MAVEN_ARGS",
    "MAVEN_OPTS", "GRADLE_OPTS",       "NODE_ENV",          "NODE_OPTIONS", NULL};

static struct error *add_program(struct arena *arena, const char *name, uint64_t *key)
{
    const char *path;
    struct stat status;
    TRY(find_program(arena, name, &path));
    if (path && stat(path, &status) == 0) {
        const int64_t identity[] = {status.st_size, status.st_mtime};
        *key = hash_bytes(identity, sizeof identity, *key);
    }
    return NULL;
}

static bool expands(name_list command, struct slice variable)
{
    FOR_EACH (word, command) {
        for (const char *sign = *word; (sign = strchr(sign, '$')); sign++) {
            if (!strncmp(sign + 1 + (sign[1] == '{'), variable.start, slice_length(variable)))
                return true;
        }
    }
    return false;
}

struct error *build_key_add(struct arena *arena, const struct suite *suite, uint64_t *key)
{
    const name_list commands[] = {suite->install, suite->build};
    uint64_t settings = 0; /* a sum, since their order means nothing */
    for (size_t i = 0; i < LENGTH_OF(commands); i++) {
        digest_text(key, "command");
        FOR_EACH (word, commands[i])
            digest_text(key, *word);
        TRY(commands[i].length ? add_program(arena, commands[i].items[0], key) : NULL);
    }
    for (size_t i = 0; i < LENGTH_OF(programs); i++)
        TRY(add_program(arena, programs[i], key));
    for (char **setting = environ; *setting; setting++) {
        struct slice name = {*setting, strchrnul(*setting, '=')};
        if (slice_find_word(name, variables) >= 0 || expands(suite->install, name) ||
            expands(suite->build, name))
            settings += hash_bytes(*setting, strlen(*setting), 0);
    }
    *key = hash_bytes(&settings, sizeof settings, *key);
    return NULL;
}
