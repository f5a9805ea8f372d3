#include "suite/project.h"

#include "base/document.h"
#include "base/path.h"
#include "suite/test_files.h"

#include <unistd.h>

#define NPM_BUILD_PACKAGES "npm", "run", "build", "--workspaces", "--if-present"

enum { MOST_WORDS = 6 };
typedef const char *const step[MOST_WORDS];

static name_list words_of(step words)
{
    size_t length = 0;
    while (length < MOST_WORDS && words[length])
        length++;
    return (name_list){(const char **)words, length};
}

/* Such a command needs no build before it, even if the project has the other tool's files too. */
static bool is_jvm_build_tool(const char *program)
{
    struct slice name = slice_of(basename(program));
    return slice_starts_with(name, "mvn") || slice_starts_with(name, "gradle");
}

static bool find_jvm_steps(name_list command, struct project_steps *steps)
{
    static const struct {
        const char *file;
        step build;
    } tools[] = {{"mvnw", {"./mvnw", "-q", "test-compile"}},
                 {"pom.xml", {"mvn", "-q", "test-compile"}},
                 {"gradlew", {"./gradlew", "-q", "testClasses"}},
                 {"build.gradle", {"gradle", "-q", "testClasses"}},
                 {"build.gradle.kts", {"gradle", "-q", "testClasses"}},
                 {"settings.gradle", {"gradle", "-q", "testClasses"}},
                 {"settings.gradle.kts", {"gradle", "-q", "testClasses"}}};
    for (size_t i = 0; i < LENGTH_OF(tools); i++) {
        if (!path_is_file(tools[i].file))
            continue;
        if (!is_jvm_build_tool(command.items[0]) && !names_contain(command, "-jar"))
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

/* Whether the manifest has the member `outer`, and unless `inner` is NULL, that within it. */
static struct error *manifest_has(const char *path, const char *outer, const char *inner, bool *has)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(document_destroy) struct document *document = NULL;
    TRY(input_open(&input, path));
    TRY(document_create(&input, input.text.start, DOCUMENT_JSON, &document));
    TRY(find_member(document, outer, has));
    return *has && inner ? find_member(document, inner, has) : NULL;
}

/* The top of a workspace often leaves building to its packages. */
static struct error *packages_have_build(name_list manifests, bool *have)
{
    bool is_workspace = path_is_file("pnpm-workspace.yaml");
    TRY(is_workspace ? NULL : manifest_has(MANIFEST, "workspaces", NULL, &is_workspace));
    *have = false;
    for (size_t i = 0; is_workspace && !*have && i < manifests.length; i++)
        TRY(manifest_has(manifests.items[i], "scripts", "build", have));
    return NULL;
}

static struct error *find_node_steps(name_list manifests, struct project_steps *steps)
{
    static const struct {
        const char *sign;
        step install, build, build_packages;
    } managers[] = {
        {"pnpm-lock.yaml",
         {"pnpm", "install", "--frozen-lockfile"},
         {"pnpm", "run", "build"},
         {"pnpm", "--recursive", "run", "build"}},
        {".yarnrc.yml",
         {"yarn", "install", "--immutable"},
         {"yarn", "run", "build"},
         {"yarn", "workspaces", "foreach", "-At", "run", "build"}},
        {"yarn.lock",
         {"yarn", "install", "--frozen-lockfile"},
         {"yarn", "run", "build"},
         {"yarn", "workspaces", "run", "build"}},
        {"package-lock.json", {"npm", "ci"}, {"npm", "run", "build"}, {NPM_BUILD_PACKAGES}},
        {"node_modules", {"npm", "install"}, {"npm", "run", "build"}, {NPM_BUILD_PACKAGES}},
        {MANIFEST, {NULL}, {"npm", "run", "build"}, {NPM_BUILD_PACKAGES}}};
    size_t chosen = 0;
    bool builds = false, packages_build = false;
    while (chosen + 1 < LENGTH_OF(managers) && access(managers[chosen].sign, F_OK) != 0)
        chosen++;
    TRY(manifest_has(MANIFEST, "scripts", "build", &builds));
    TRY(builds ? NULL : packages_have_build(manifests, &packages_build));
    steps->install = words_of(managers[chosen].install);
    if (builds || packages_build)
        steps->build = words_of(builds ? managers[chosen].build : managers[chosen].build_packages);
    return NULL;
}

struct error *project_find_steps(name_list command, struct arena *arena,
                                 struct project_steps *steps)
{
    static const char *const node_tools[] = {"node", "npm", "npx", "pnpm", "yarn", NULL};
    struct project_files files;
    *steps = (struct project_steps){0};
    /* A project may have both kinds of build, and then the command says which is meant. */
    bool has_manifest = path_is_file(MANIFEST),
         is_node = has_manifest && slice_find_word(slice_of(command.items[0]), node_tools) >= 0,
         is_jvm = !is_node && find_jvm_steps(command, steps);
    if (!is_jvm && !has_manifest)
        return NULL;
    TRY(project_list_files(is_jvm ? LAYOUT_JVM : LAYOUT_NODE, arena, &files));
    steps->workload = files.tests;
    return is_jvm ? NULL : find_node_steps(files.manifests, steps);
}
