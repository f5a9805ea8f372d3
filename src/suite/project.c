#include "suite/project.h"

#include "base/document.h"
#include "base/path.h"

#include <unistd.h>

#define MANIFEST "package.json"

enum { MOST_WORDS = 3 };
typedef const char *const step[MOST_WORDS];

static name_list words_of(step words)
{
    size_t length = 0;
    while (length < MOST_WORDS && words[length])
        length++;
    return (name_list){(const char **)words, length};
}

/* A command that is itself the build tool needs no build before it. */
static bool find_jvm_steps(name_list command, struct project_steps *steps)
{
    static const struct {
        const char *file, *tool;
        step build;
    } tools[] = {{"mvnw", "mvn", {"./mvnw", "-q", "test-compile"}},
                 {"pom.xml", "mvn", {"mvn", "-q", "test-compile"}},
                 {"gradlew", "gradle", {"./gradlew", "-q", "testClasses"}},
                 {"build.gradle", "gradle", {"gradle", "-q", "testClasses"}},
                 {"build.gradle.kts", "gradle", {"gradle", "-q", "testClasses"}}};
    for (size_t i = 0; i < LENGTH_OF(tools); i++) {
        if (!path_is_file(tools[i].file))
            continue;
        if (!strstr(command.items[0], tools[i].tool) && !names_contain(command, "-jar"))
            steps->build = words_of(tools[i].build);
        return true;
    }
    return false;
}

/* Steps into the next value, up to that of its member `name`, if it has one. */
static struct error *find_member(struct document *document, const char *name, bool *is_found)
{
    const char *const keys[] = {name, NULL};
    struct mapping mapping;
    int key;
    *is_found = false;
    if (document_peek(document) != NODE_MAPPING)
        return document_status(document);
    TRY(document_mapping(document, keys, &mapping));
    mapping.skips_unknown = true;
    *is_found = document_next_key(document, &mapping, &key);
    return document_status(document);
}

static struct error *has_build_script(bool *has)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(document_destroy) struct document *document = NULL;
    TRY(input_open(&input, MANIFEST));
    TRY(document_create(&input, input.text.start, DOCUMENT_JSON, &document));
    TRY(find_member(document, "scripts", has));
    return *has ? find_member(document, "build", has) : NULL;
}

static struct error *find_node_steps(struct project_steps *steps)
{
    static const struct {
        const char *sign;
        step install, build;
    } managers[] = {
        {"pnpm-lock.yaml", {"pnpm", "install", "--frozen-lockfile"}, {"pnpm", "run", "build"}},
        {"yarn.lock", {"yarn", "install", "--frozen-lockfile"}, {"yarn", "run", "build"}},
        {"package-lock.json", {"npm", "ci"}, {"npm", "run", "build"}},
        {"node_modules", {"npm", "install"}, {"npm", "run", "build"}},
        {MANIFEST, {NULL}, {"npm", "run", "build"}}};
    size_t chosen = 0;
    bool builds = false;
    while (chosen + 1 < LENGTH_OF(managers) && access(managers[chosen].sign, F_OK) != 0)
        chosen++;
    TRY(has_build_script(&builds));
    steps->install = words_of(managers[chosen].install);
    steps->build = builds ? words_of(managers[chosen].build) : (name_list){0};
    return NULL;
}

struct error *project_find_steps(name_list command, struct project_steps *steps)
{
    *steps = (struct project_steps){0};
    return find_jvm_steps(command, steps) || !path_is_file(MANIFEST) ? NULL
                                                                     : find_node_steps(steps);
}
