/* Check, with tests that register themselves: each *_test.c file is one suite. */
#pragma once

#include "base/error.h"

#include <check.h>
#include <string.h>

void test_register(const char *file, const TTest *test, int repeats);

/* Runs its body `repeats` times, with `_i` counting from 0. */
#define TEST_LOOP(name, repeats)                                                                   \
    static const TTest *(name);                                                                    \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, name, (int)(repeats));                                             \
    }                                                                                              \
    START_TEST(name)

#define TEST(name) TEST_LOOP(name, 1)

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)

/* The call fails with a message that holds `expected`. */
#define assert_error(call, expected) check_error(call, expected, __FILE__, __LINE__)

#define assert_contains(text, expected) check_contains(text, expected, true, __FILE__, __LINE__)
#define assert_lacks(text, unexpected) check_contains(text, unexpected, false, __FILE__, __LINE__)

void check_ok(struct error *error, const char *file, int line);
void check_error(struct error *error, const char *expected, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/*
 * A path in a folder that is the test's own and is removed afterwards. Lasts as long as the test.
 */
const char *scratch_path(const char *name);

/* Writes a file there, and returns its path. */
const char *scratch_file(const char *name, const char *contents);

/* Memory that lasts as long as the test. */
struct arena *test_arena(void);

/* Calls `release` when the test ends, the last one first. */
void test_defer(void (*release)(void *object), void *object);

/* Collects warnings; test_warnings_text() gives them, one to a line. */
const struct warnings *test_warnings(void);
const char *test_warnings_text(void);

/* Text that lasts as long as the test. */
PRINTF_LIKE(1) __attribute__((returns_nonnull)) const char *formatted(const char *format, ...);

__attribute__((noreturn)) void fail_test(const char *message);
