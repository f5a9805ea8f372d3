#include "base/glob_index.h"
#include "model/selection.h"
#include "support/test.h"

static void count_visit(void *context, size_t number)
{
    ((unsigned *)context)[number]++;
}

static void add(struct glob_index *index, const char *glob)
{
    ck_assert(glob_index_add(index, test_arena(), (name_list){&glob, 1}));
}

static const char *random_text(unsigned *state, const char *letters)
{
    char text[13] = "";
    for (size_t i = 0, length = (*state >> 16) % sizeof text; i < length; i++) {
        *state = *state * 1103515245 + 12345;
        text[i] = letters[(*state >> 16) % strlen(letters)];
    }
    *state = *state * 1103515245 + 12345;
    return formatted("%s", text);
}

TEST(every_glob_that_matches_is_visited)
{
    enum { COUNT = 600 };
    CLEANUP(glob_index_deinit) struct glob_index index = {0};
    const char *globs[COUNT];
    unsigned state = 1, matches = 0;
    for (size_t i = 0; i < COUNT; i++)
        add(&index, globs[i] = random_text(&state, "aaabb***?[]!\\"));
    for (size_t round = 0; round < COUNT; round++) {
        const char *name = round % 4 ? random_text(&state, "aaabb[]") : globs[round];
        unsigned visits[COUNT] = {0};
        glob_index_visit(&index, (name_list){&name, 1}, count_visit, visits);
        for (size_t i = 0; i < COUNT; i++) {
            bool is_match = glob_matches(globs[i], name);
            matches += is_match;
            if (is_match && !visits[i])
                fail_test(formatted("%s matches %s", globs[i], name));
        }
    }
    ck_assert_uint_gt(matches, 5000);
}
END_TEST

TEST(few_of_many_globs_are_visited)
{
    enum { COUNT = 5000 };
    static unsigned visits[COUNT];
    CLEANUP(glob_index_deinit) struct glob_index index = {0};
    const char *name = "com.example.service17.internal.Handler.process34(int)void";
    unsigned all = 0;
    for (size_t i = 0; i < COUNT; i++)
        add(&index,
            formatted("*.[sS]ervice%zu.internal.Handler.process%zu(int)*", i / 100, i % 100));
    glob_index_visit(&index, (name_list){&name, 1}, count_visit, visits);
    for (size_t i = 0; i < COUNT; i++)
        all += visits[i];
    ck_assert(visits[1734] && all < 10);
}
END_TEST
