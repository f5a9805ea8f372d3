#include "suite/suite.h"

#include "base/name_table.h"
#include "base/path.h"
#include "base/suggest.h"
#include "record/record.h"
#include "suite/architecture.h"

enum {
    NAME,
    RECORD,
    RUN,
    PROFILE,
    RUNS,
    TIERED,
    ALL_JVMS,
    INCLUDE,
    EXCLUDE,
    ENV,
    CWD,
    SKIP,
    TIMEOUT,
    FAIL_ON,
    BUDGET,
    PER,
    COMPILER,
    POLICY,
    CLASSPATH,
    SOURCE_PATH,
    EXPECT,
    BASELINE,
    FAMILY,
    SKIP_BAD,
    SAMPLES,
    TIME,
    ARGS,
    VARIANTS
};

enum {
    ACTION_KEYS = 1 << RECORD | 1 << RUN | 1 << PROFILE,
    VERDICT_KEYS = 1 << FAIL_ON | 1 << BUDGET
};

static const char *const test_keys[] = {
    "name",     "record", "run",       "profile",     "runs",    "tiered",   "all_jvms", "include",
    "exclude",  "env",    "cwd",       "skip",        "timeout", "fail_on",  "budget",   "per",
    "compiler", "policy", "classpath", "source_path", "expect",  "baseline", "family",   "skip_bad",
    "samples",  "time",   "args",      "variants",    NULL};

/* A test or a variant as the file has it. */
struct entry {
    struct test test;
    struct mapping mapping;
    name_list arguments;
};

struct reader {
    struct suite *suite;
    struct document *document;
    struct name_table names;
    VECTOR(struct entry) variants;
};

static void reader_deinit(struct reader *reader)
{
    document_destroy(&reader->document);
    name_table_deinit(&reader->names);
    vector_release(&reader->variants);
}

void suite_deinit(struct suite *suite)
{
    FOR_EACH (policy, suite->test_policies)
        policy_deinit(*policy);
    vector_release(&suite->test_policies);
    vector_release(&suite->tests);
    policy_deinit(&suite->policy);
    arena_deinit(&suite->arena);
}

static struct error *here(const struct reader *reader, struct error *cause)
{
    return document_locate(reader->document, document_place(reader->document), cause);
}

static struct error *read_family(struct reader *reader, const struct family **family)
{
    const char *name;
    TRY(document_string(reader->document, &reader->suite->arena, &name));
    return here(reader, recorded_family_parse(name, family));
}

static struct error *read_path(struct reader *reader, const char **path)
{
    TRY(document_string(reader->document, &reader->suite->arena, path));
    TRY_ALLOCATE(*path = path_join(&reader->suite->arena, reader->suite->folder, *path));
    return NULL;
}

static struct error *read_paths(struct reader *reader, name_list *paths)
{
    TRY(document_strings(reader->document, &reader->suite->arena, paths));
    FOR_EACH (path, *paths)
        TRY_ALLOCATE(*path = path_join(&reader->suite->arena, reader->suite->folder, *path));
    return NULL;
}

static struct error *read_architectures(struct reader *reader, name_list *names)
{
    TRY(document_strings(reader->document, &reader->suite->arena, names));
    FOR_EACH (name, *names)
        *name = architecture_name(*name);
    return NULL;
}

static struct error *read_environment(struct reader *reader, name_list *environment)
{
    struct arena *arena = &reader->suite->arena;
    CLEANUP(vector_release) VECTOR(const char *) settings = {0};
    CLEANUP(name_table_deinit) struct name_table seen = {0};
    struct mapping mapping;
    TRY(document_mapping(reader->document, NULL, &mapping));
    for (const char *name, *value; document_next_name(reader->document, arena, &name);) {
        struct name_entry *entry = name_table_add(&seen, NULL, name, strlen(name));
        TRY_ALLOCATE(entry);
        if (entry->number++ || !*name || strchr(name, '='))
            return here(reader,
                        error_new("'%s' is a duplicate key, or cannot name a variable", name));
        TRY(document_string(reader->document, arena, &value));
        TRY_ALLOCATE((value = arena_format(arena, "%s=%s", name, value)) &&
                     VECTOR_PUSH(&settings, value));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, environment, settings));
    return document_status(reader->document);
}

/* A file's name, or the policy itself. */
static struct error *read_policy(struct reader *reader, struct policy *policy)
{
    const char *path;
    if (document_peek(reader->document) != NODE_SCALAR)
        return policy_read(policy, reader->document);
    TRY(read_path(reader, &path));
    return policy_load(policy, path);
}

static struct error *read_test_policy(struct reader *reader, struct test *test)
{
    struct policy *policy = arena_allocate(&reader->suite->arena, 1, sizeof *policy);
    TRY_ALLOCATE(policy && VECTOR_PUSH(&reader->suite->test_policies, policy));
    test->policies[0] = policy;
    return read_policy(reader, policy);
}

static struct error *read_fail_on(struct reader *reader, unsigned *mask)
{
    name_list lists;
    TRY(document_strings(reader->document, &reader->suite->arena, &lists));
    *mask = 0;
    FOR_EACH (list, lists) {
        unsigned part;
        TRY(here(reader, severities_parse(*list, &part)));
        *mask |= part;
    }
    return NULL;
}

static struct error *read_budget(struct reader *reader, struct test *test)
{
    const char *text;
    TRY(document_string(reader->document, &reader->suite->arena, &text));
    test->has_budget = true;
    return here(reader, budget_parse(text, &test->budget));
}

static struct error *read_time_limit(struct reader *reader, double *seconds)
{
    const char *text;
    TRY(document_string(reader->document, &reader->suite->arena, &text));
    return here(reader, time_limit_parse(text, seconds));
}

static struct error *read_per(struct reader *reader, const char **glob)
{
    TRY(document_string(reader->document, &reader->suite->arena, glob));
    if (!**glob)
        return here(reader, error_new("'per' is a glob over method names, or 'none'"));
    if (!strcmp(*glob, "none"))
        *glob = NULL;
    return NULL;
}

static struct error *read_command(struct reader *reader, name_list *words)
{
    if (document_peek(reader->document) == NODE_SCALAR)
        return here(reader,
                    error_new("a command is a list of words, such as [java, -cp, classes, Main]"));
    return document_strings(reader->document, &reader->suite->arena, words);
}

static struct error *read_entry_key(struct reader *reader, int key, struct entry *entry)
{
    struct document *document = reader->document;
    struct arena *arena = &reader->suite->arena;
    struct test *test = &entry->test;
    switch (key) {
    case NAME:
        return document_string(document, arena, &test->name);
    case RECORD:
    case RUN:
    case PROFILE:
        test->action = (enum test_action)(key - RECORD);
        return key == PROFILE ? read_paths(reader, &test->words)
                              : read_command(reader, &test->words);
    case RUNS:
        TRY(document_count(document, &test->runs));
        return test->runs && test->runs <= UINT16_MAX
                   ? NULL
                   : here(reader, error_new("'runs' is from 1 to 65535"));
    case FAMILY:
        return read_family(reader, &test->family);
    case TIERED:
    case ALL_JVMS:
        return document_bool(document, key == TIERED ? &test->tiered : &test->keeps_build_tools);
    case INCLUDE:
    case EXCLUDE:
        return document_strings(
            document, arena, key == INCLUDE ? &test->selection.include : &test->selection.exclude);
    case ENV:
        return read_environment(reader, &test->environment);
    case CWD:
        return read_path(reader, &test->folder);
    case SKIP:
        return read_architectures(reader, &test->skip);
    case TIMEOUT:
        TRY(document_real(document, &test->timeout));
        return test->timeout > 0
                   ? NULL
                   : here(reader, error_new("'timeout' is a number of seconds above 0"));
    case FAIL_ON:
        return read_fail_on(reader, &test->fail_on);
    case BUDGET:
        return read_budget(reader, test);
    case PER:
        return read_per(reader, &test->per);
    case TIME:
        return read_time_limit(reader, &test->time_limit);
    case SKIP_BAD:
        return document_bool(document, &test->skip_bad);
    case SAMPLES:
        TRY(document_bool(document, &test->skips_samples));
        test->skips_samples = !test->skips_samples;
        return NULL;
    case COMPILER:
        return document_bool(document, &test->compiler);
    case POLICY:
        return read_test_policy(reader, test);
    case CLASSPATH:
    case SOURCE_PATH:
        return read_paths(reader, key == CLASSPATH ? &test->class_path : &test->source_path);
    case EXPECT:
        return expectations_read(document, arena, &test->expectations);
    case BASELINE:
        test->has_no_baseline = true;
        return document_choice(document, (const char *const[]){"none", NULL}, &(int){0});
    case ARGS:
        return document_strings(document, arena, &entry->arguments);
    default:
        return here(reader, error_new("a variant cannot have variants"));
    }
}

static struct error *read_variants(struct reader *reader)
{
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document)) {
        struct entry variant = {0};
        TRY(document_mapping(reader->document, test_keys, &variant.mapping));
        for (int key; document_next_key(reader->document, &variant.mapping, &key);)
            TRY(read_entry_key(reader, key, &variant));
        TRY(document_require(reader->document, &variant.mapping, 1 << NAME));
        TRY_ALLOCATE(VECTOR_PUSH(&reader->variants, variant));
    }
    return document_status(reader->document);
}

/* The result has room for a NULL after it. */
static bool concatenate(struct arena *arena, name_list first, name_list second, name_list *both)
{
    const char **items = arena_allocate(arena, first.length + second.length + 1, sizeof *items);
    if (!items)
        return false;
    size_t length = 0;
    FOR_EACH (item, first)
        items[length++] = *item;
    FOR_EACH (item, second)
        items[length++] = *item;
    *both = (name_list){items, length};
    return true;
}

static struct error *add_test(struct reader *reader, const struct entry *entry)
{
    enum { MOST_WORDS = 10000 };
    struct test test = entry->test;
    const char *suffix = strrchr(test.name, '.');
    if (!*test.name || *test.name == '.' || strchr(test.name, '/'))
        return error_new("'%s' cannot name a test, since it cannot name a baseline file",
                         test.name);
    if (suffix && architecture_is_known(suffix + 1))
        return error_new("the baseline of '%s' would be taken for an architecture's", test.name);
    if (__builtin_popcountll(entry->mapping.seen & ACTION_KEYS) > 1 || !test.words.length)
        return error_new("the test '%s' needs just one of 'record', 'run' and 'profile', which "
                         "must not be empty",
                         test.name);
    if ((entry->mapping.seen & VERDICT_KEYS) == VERDICT_KEYS)
        return error_new("the test '%s' has both 'budget' and 'fail_on'; keep the one that is to "
                         "decide its verdict",
                         test.name);
    if (entry->mapping.seen & 1 << COMPILER && test.action != ACTION_RECORD)
        return error_new("the test '%s' has 'compiler', which needs 'record'", test.name);
    if (test.has_no_baseline && !test.expectations.length)
        return error_new("the test '%s' has no baseline and no 'expect', so it could never fail",
                         test.name);
    test.stated |= entry->mapping.seen;
    if (test.words.length + entry->arguments.length > MOST_WORDS ||
        test.environment.length + test.skip.length > MOST_WORDS)
        return error_new("the test '%s' is past the limit of %d words in a list", test.name,
                         MOST_WORDS);
    struct name_entry *known = name_table_add(&reader->names, NULL, test.name, strlen(test.name));
    TRY_ALLOCATE(known &&
                 concatenate(&reader->suite->arena, test.words, entry->arguments, &test.words));
    if (known->number++)
        return error_new("the test name '%s' is a duplicate", test.name);
    TRY_ALLOCATE(VECTOR_PUSH(&reader->suite->tests, test));
    return NULL;
}

/*
 * The keys that a variant takes from its test, and a test from the top of the suite. 'budget' and
 * 'fail_on' both say what decides the verdict, so stating either hides both.
 */
static void inherit_gate(struct test *test, uint64_t stated, const struct test *outer)
{
    if (!(stated & VERDICT_KEYS)) {
        test->fail_on = outer->fail_on;
        test->has_budget = outer->has_budget;
        test->budget = outer->budget;
    }
    if (!(stated & 1 << PER))
        test->per = outer->per;
    if (!(stated & 1 << TIME))
        test->time_limit = outer->time_limit;
    if (!(stated & 1 << COMPILER))
        test->compiler = outer->compiler;
    test->compiler &= test->action == ACTION_RECORD;
}

#define INHERIT(key, member)                                                                       \
    if (!(variant->mapping.seen & 1 << (key)))                                                     \
    test->member = base->member

/* A variant adds to the test's arguments, environment, skips and policy, and replaces the rest. */
static struct error *add_variant(struct reader *reader, const struct test *base,
                                 struct entry *variant)
{
    struct arena *arena = &reader->suite->arena;
    struct test *test = &variant->test;
    if (!(variant->mapping.seen & ACTION_KEYS)) {
        test->action = base->action;
        test->words = base->words;
    }
    INHERIT(RUNS, runs);
    INHERIT(FAMILY, family);
    INHERIT(TIERED, tiered);
    INHERIT(SKIP_BAD, skip_bad);
    INHERIT(SAMPLES, skips_samples);
    INHERIT(ALL_JVMS, keeps_build_tools);
    INHERIT(INCLUDE, selection.include);
    INHERIT(EXCLUDE, selection.exclude);
    INHERIT(CWD, folder);
    INHERIT(TIMEOUT, timeout);
    INHERIT(CLASSPATH, class_path);
    INHERIT(SOURCE_PATH, source_path);
    INHERIT(EXPECT, expectations);
    INHERIT(BASELINE, has_no_baseline);
    inherit_gate(test, variant->mapping.seen, base);
    test->stated = base->stated;
    test->policies[1] = test->policies[0];
    test->policies[0] = base->policies[0];
    TRY_ALLOCATE((test->name = arena_format(arena, "%s.%s", base->name, test->name)) &&
                 concatenate(arena, base->environment, test->environment, &test->environment) &&
                 concatenate(arena, base->skip, test->skip, &test->skip));
    return add_test(reader, variant);
}

static struct error *read_test(struct reader *reader)
{
    struct suite *suite = reader->suite;
    struct entry entry = {.test = {.runs = 1, .folder = suite->folder, .fail_on = FAIL_ON_DEFAULT}};
    reader->variants.length = 0;
    TRY(document_mapping(reader->document, test_keys, &entry.mapping));
    for (int key; document_next_key(reader->document, &entry.mapping, &key);)
        TRY(key == VARIANTS ? read_variants(reader) : read_entry_key(reader, key, &entry));
    TRY(document_require(reader->document, &entry.mapping, 1 << NAME));
    TRY(document_locate(reader->document, entry.mapping.place, add_test(reader, &entry)));
    const struct test base = suite->tests.items[suite->tests.length - 1];
    FOR_EACH (variant, reader->variants)
        TRY(document_locate(reader->document, variant->mapping.place,
                            add_variant(reader, &base, variant)));
    return NULL;
}

enum {
    TOP_TESTS,
    TOP_BASELINES,
    TOP_ARCHITECTURES,
    TOP_POLICY,
    TOP_BUDGET,
    TOP_PER,
    TOP_COMPILER,
    TOP_BUILD,
    TOP_INSTALL,
    TOP_TIME,
    TOP_WORKLOAD
};

static const char *const top_keys[] = {"tests",   "baselines", "architectures", "policy",
                                       "budget",  "per",       "compiler",      "build",
                                       "install", "time",      "workload",      NULL};

static struct error *read_step(struct reader *reader, name_list *command)
{
    TRY(read_command(reader, command));
    TRY_ALLOCATE(concatenate(&reader->suite->arena, *command, (name_list){0}, command));
    return NULL;
}

static struct error *read_top_key(struct reader *reader, int key, struct test *defaults)
{
    switch (key) {
    case TOP_BASELINES:
        return read_path(reader, &reader->suite->baselines);
    case TOP_ARCHITECTURES:
        return read_architectures(reader, &reader->suite->architectures);
    case TOP_POLICY:
        return read_policy(reader, &reader->suite->policy);
    case TOP_BUDGET:
        return read_budget(reader, defaults);
    case TOP_PER:
        return read_per(reader, &defaults->per);
    case TOP_BUILD:
    case TOP_INSTALL:
        return read_step(reader,
                         key == TOP_BUILD ? &reader->suite->build : &reader->suite->install);
    case TOP_WORKLOAD:
        return read_paths(reader, &reader->suite->workload);
    case TOP_TIME:
        return read_time_limit(reader, &defaults->time_limit);
    case TOP_COMPILER:
        return document_bool(reader->document, &defaults->compiler);
    default:
        TRY(document_sequence(reader->document));
        while (document_next_item(reader->document))
            TRY(read_test(reader));
        return NULL;
    }
}

struct error *suite_read(struct suite *suite, const struct input *input, const char *folder)
{
    struct test defaults = {.fail_on = FAIL_ON_DEFAULT, .time_limit = DEFAULT_TIME_LIMIT};
    CLEANUP(reader_deinit) struct reader reader = {.suite = suite};
    struct mapping mapping;
    suite->folder = folder;
    TRY_ALLOCATE(suite->path = arena_string(&suite->arena, input->name));
    TRY_ALLOCATE(suite->baselines = path_join(&suite->arena, folder, "baselines"));
    TRY(document_create(input, input->text.start, DOCUMENT_YAML, &reader.document));
    TRY(document_mapping(reader.document, top_keys, &mapping));
    for (int key; document_next_key(reader.document, &mapping, &key);)
        TRY(read_top_key(&reader, key, &defaults));
    TRY(document_require(reader.document, &mapping, 1 << TOP_TESTS));
    FOR_EACH (test, suite->tests) { /* only now, since the top's keys may follow the tests */
        inherit_gate(test, test->stated, &defaults);
        test->is_gate_open = !test->has_budget && !(test->stated & 1 << FAIL_ON);
    }
    TRY(document_finish(reader.document));
    return suite->tests.length
               ? NULL
               : document_error(reader.document, mapping.place, "the suite has no tests");
}

struct error *suite_load(struct suite *suite, const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    const char *folder = path_folder(&suite->arena, path);
    TRY_ALLOCATE(folder);
    TRY(input_open(&input, path));
    return error_name_file(suite_read(suite, &input, folder), path);
}

struct error *suite_select(struct suite *suite, name_list names)
{
    const char **all = arena_allocate(&suite->arena, suite->tests.length + 1, sizeof *all);
    size_t kept = 0;
    TRY_ALLOCATE(all);
    FOR_EACH (name, names) {
        bool matches = false;
        FOR_EACH (test, suite->tests) {
            all[test - suite->tests.items] = test->name;
            matches |= glob_matches(*name, test->name);
        }
        const char *nearest = matches ? NULL : suggest_word(slice_of(*name), all);
        if (nearest)
            return error_new("no test is named '%s'; did you mean '%s'?", *name, nearest);
        if (!matches)
            return error_new("no test is named '%s'; --list shows the names", *name);
    }
    FOR_EACH (test, suite->tests) {
        bool wanted = !names.length;
        FOR_EACH (name, names)
            wanted |= glob_matches(*name, test->name);
        if (wanted)
            suite->tests.items[kept++] = *test;
    }
    suite->tests.length = kept;
    return NULL;
}

bool test_skips(const struct test *test, const char *architecture)
{
    return names_contain(test->skip, architecture);
}
