#include "support/test.h"

#include "base/arena.h"
#include "base/output.h"

#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only a guard against hangs, so it allows for emulators and busy machines. */
enum { TIMEOUT_SECONDS = 120 };

static SRunner *runner;
static struct arena arena;
static struct buffer warning_lines;
static char *scratch_folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static struct deferred {
    struct deferred *earlier;
    void (*release)(void *object);
    void *object;
} * deferred;

void test_defer(void (*release)(void *object), void *object)
{
    deferred =
        arena_copy(&arena, &(struct deferred){deferred, release, object}, 1, sizeof *deferred);
    ck_assert(deferred);
}

/* For CK_FORK=no, where one test would otherwise leave these to the next. */
static char **first_environment;
static int first_folder;

static void restore_process(void)
{
    bool is_restored = !clearenv() && !fchdir(first_folder);
    for (char **setting = first_environment; *setting; setting++)
        is_restored &= !putenv(*setting);
    if (!is_restored)
        abort();
}

static void clean_up(void)
{
    restore_process();
    for (; deferred; deferred = deferred->earlier)
        deferred->release(deferred->object);
    if (scratch_folder)
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    scratch_folder = NULL;
    buffer_deinit(&warning_lines);
    arena_deinit(&arena);
}

void test_register(const char *file, const TTest *test, int repeats)
{
    static const char *current_file;
    static TCase *current_case;
    if (!runner)
        runner = srunner_create(NULL);
    if (!current_file || strcmp(current_file, file) != 0) {
        Suite *suite = suite_create(file);
        current_file = file;
        current_case = tcase_create("tests");
        tcase_set_timeout(current_case, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(current_case, NULL, clean_up);
        suite_add_tcase(suite, current_case);
        srunner_add_suite(runner, suite);
    }
    tcase_add_loop_test(current_case, test, 0, repeats);
}

void check_ok(struct error *error, const char *file, int line)
{
    if (error)
        ck_abort_msg("%s:%d: unexpected error: %.1500s", file, line, error_message(error));
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        ck_abort_msg("%s:%d: %s \"%.500s\" in:\n%.2500s", file, line,
                     wanted ? "expected" : "did not expect", part, text ? text : "(null)");
}

void check_error(struct error *error, const char *expected, const char *file, int line)
{
    if (!error)
        ck_abort_msg("%s:%d: succeeded, but should fail with \"%s\"", file, line, expected);
    check_contains(error_message(error), expected, true, file, line);
    error_destroy(error);
}

void fail_test(const char *message)
{
    ck_abort_msg("%.3000s", message);
    abort();
}

const char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = length < 0 ? NULL : arena_string(&arena, text);
    if (!kept)
        fail_test("out of memory");
    free(text);
    return kept;
}

struct arena *test_arena(void)
{
    return &arena;
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *base = getenv("TMPDIR");
        scratch_folder = arena_format(&arena, "%s/proftools-test-XXXXXX", base ? base : "/tmp");
        ck_assert(scratch_folder && mkdtemp(scratch_folder));
    }
    return arena_format(&arena, "%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *contents)
{
    CLEANUP(buffer_deinit) struct buffer buffer = {0};
    const char *path = scratch_path(name);
    put_string(&buffer, contents);
    assert_ok(output_write(path, &buffer));
    return path;
}

static void collect_warning(void *context, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    put_format(context, "%s\n", message);
    pthread_mutex_unlock(&lock);
}

const struct warnings *test_warnings(void)
{
    static const struct warnings warnings = {collect_warning, &warning_lines};
    return &warnings;
}

const char *test_warnings_text(void)
{
    return buffer_string(&warning_lines);
}

int main(void)
{
    first_environment = environ;
    first_folder = open(".", O_DIRECTORY | O_CLOEXEC);
    restore_process(); /* so that setenv() changes a copy */
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
