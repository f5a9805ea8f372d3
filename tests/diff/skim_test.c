/* A diff of two skimmed .profb files reports what that of the whole profiles does. */
#include "support/diffs.h"

#include "diff/skim.h"
#include "load/load.h"
#include "packed/file.h"
#include "packed/writer.h"

enum { METHODS = 300 }; /* three blocks of a file's index */

/* How NEW's record of a method differs from OLD's. */
enum fate {
    SHIFTED,
    WOKEN,
    RETYPED,
    HEATED,
    EDITED,
    GONE,
    ADDED,
    RENAMED,
    RENUMBERED,
    TWINNED,
    STEADY
};

struct scenario {
    unsigned seed;
    unsigned old_most, new_most; /* calls of a method */
    unsigned fates;              /* to draw from; all past STEADY are steady too */
};

static void put_method(struct buffer *out, const struct scenario *scenario, unsigned number,
                       enum side side)
{
    uint64_t state = (uint64_t)scenario->seed << 32 | number;
    enum fate drawn = random_below(&state, scenario->fates), fate = side == NEW ? drawn : STEADY;
    unsigned calls = (side == NEW ? scenario->new_most : scenario->old_most) >>
                     random_below(&state, 12),
             taken = random_below(&state, 3) * 2 + (fate == SHIFTED ? 3 : 0),
             second = random_below(&state, 3) + (fate == RETYPED ? 4 : 0);
    if (fate == GONE || (drawn == ADDED && side == OLD))
        return;
    calls *= fate == HEATED ? 40 : 1;
    const char *owner = drawn == RENUMBERED
                            ? formatted("a.C%u$%u", number, 1U + side)
                            : formatted("a.%s%u", fate == RENAMED ? "D" : "C", number);
    for (unsigned twin = 0; twin <= (drawn == TWINNED); twin++)
        put_format(out,
                   "- {name: '%s.run()void', invocations: %u, code_hash: %u, sites: [\n"
                   "  {kind: branch, index: 1, op: ifeq, count: %u, taken: %u},\n"
                   "  {kind: branch, index: 4, op: ifne, count: %u, taken: %u},\n"
                   "  {kind: type, index: 7, op: invokeinterface a.I.f, count: %u, types:\n"
                   "    [{name: '%s', count: %u}, {name: a.Other, count: %u}]}]}\n",
                   owner, calls * 8, number * 4 + twin + (fate == EDITED ? 2 : 0), calls * 8,
                   calls * taken, calls * 8, fate == WOKEN ? calls : 0, calls * 8 + 2, owner,
                   calls * (8 - second) + 1, calls * second + 1);
}

static struct profile *made(const struct scenario *scenario, enum side side)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    for (unsigned number = 0; number < METHODS; number++)
        put_method(&out, scenario, number, side);
    return jvm_profile(buffer_string(&out));
}

struct files {
    struct input inputs[SIDES];
};

static void files_deinit(struct files *files)
{
    for (enum side side = OLD; side < SIDES; side++)
        input_deinit(&files->inputs[side]);
}

static void pack(struct files *files, const struct profile *old_profile,
                 const struct profile *new_profile)
{
    for (enum side side = OLD; side < SIDES; side++) {
        struct input *input = &files->inputs[side];
        input->name = side == OLD ? "old" : "new";
        assert_ok(render_profb(&input->storage, side == OLD ? old_profile : new_profile));
        input->text = buffer_slice(&input->storage);
    }
}

static const struct diff_options usual = {
    .old_name = "old", .new_name = "new", .fail_on = FAIL_ON_DEFAULT};

static const char *reports_on(const struct profile *old_profile, const struct profile *new_profile)
{
    CLEANUP(diff_deinit) struct diff diff = {0};
    assert_ok(diff_profiles(old_profile, new_profile, &usual, &diff));
    return formatted("%s\n%s\n%s", reported(report_text, &diff), reported(report_json, &diff),
                     reported(report_html, &diff));
}

static size_t count_skimmed(const struct profile *profile)
{
    size_t count = 0;
    FOR_EACH (info, profile->methods)
        count += info->is_skimmed && !info->sites.length;
    return count;
}

static const struct {
    struct scenario scenario;
    const char *shown;
} examples[] = {{{1, 90000, 90000, 20}, "went bimorphic"},
                {{2, 90000, 99000, 20}, "heated"},
                {{3, 90000, 80000, 60}, "FAIL"},
                {{4, 400, 440, 20}, "FAIL"},
                {{5, 10, 10, 20000}, "No site has enough samples"},
                {{6, 13, 12, 20000}, "No site has enough samples"},
                {{7, 900, 10, 20000}, "too short to judge"},
                {{8, 9000, 200, 20000}, "are now too cold to judge"}};

TEST_LOOP(skimming_changes_no_report, LENGTH_OF(examples))
{
    CLEANUP(files_deinit) struct files files = {0};
    CLEANUP(loaded_sides_deinit) struct loaded_sides sides = {0};
    const struct profile *old_profile = made(&examples[_i].scenario, OLD),
                         *new_profile = made(&examples[_i].scenario, NEW);
    bool is_done;
    pack(&files, old_profile, new_profile);
    assert_ok(skim_sides(files.inputs, &usual, 1 + (unsigned)_i % 2, &sides, &is_done));
    ck_assert(is_done);
    ck_assert_uint_gt(count_skimmed(&sides.profiles[NEW]), METHODS / 4);
    const char *whole = reports_on(old_profile, new_profile);
    ck_assert(!strcmp(reports_on(&sides.profiles[OLD], &sides.profiles[NEW]), whole));
    assert_contains(whole, examples[_i].shown);
}
END_TEST

static bool is_skimmed(const struct profile *profile, struct diff_options options)
{
    CLEANUP(files_deinit) struct files files = {0};
    CLEANUP(loaded_sides_deinit) struct loaded_sides sides = {0};
    bool is_done;
    pack(&files, profile, profile);
    assert_ok(skim_sides(files.inputs, &options, 1, &sides, &is_done));
    return is_done;
}

TEST(profiles_stay_whole_where_any_site_may_be_needed)
{
    const struct profile *plain = jvm_profile(one_branch(1, 1000));
    ck_assert(is_skimmed(plain, usual));
    ck_assert(!is_skimmed(plain, (struct diff_options){.all = true}));
    ck_assert(!is_skimmed(plain, (struct diff_options){.fail_on = 1 << SEVERITY_NOTE}));
    ck_assert(!is_skimmed(loaded(file_contents("tests/fixtures/cost-old.prof").start), usual));
    ck_assert(!is_skimmed(loaded(file_contents("tests/frozen/v8-2.prof").start), usual));
}
END_TEST

/* Skimming does not read all of a file, so it may accept more than loading does. */
TEST(a_byte_damaged_under_a_right_checksum_is_refused_only_if_loading_refuses_it)
{
    CLEANUP(files_deinit) struct files files = {0};
    const struct profile *profile = loaded(file_contents("tests/fixtures/app.iprof").start);
    struct buffer *bytes = &files.inputs[NEW].storage;
    size_t refused = 0;
    pack(&files, profile, profile);
    for (size_t at = PACKED_PREAMBLE_BYTES; at < bytes->length - PACKED_CHECKSUM_BYTES; at++) {
        CLEANUP(loaded_sides_deinit) struct loaded_sides sides = {0};
        const char original = bytes->data[at];
        bool is_done;
        bytes->data[at] = (char)(original ^ 1 << at % 8);
        bytes->length -= PACKED_CHECKSUM_BYTES;
        packed_seal(bytes, 0);
        files.inputs[NEW].text = buffer_slice(bytes);
        struct error *error = skim_sides(files.inputs, &usual, 1, &sides, &is_done);
        if (error) {
            assert_error(error, "new: byte ");
            assert_error(load_bytes_error(bytes->data, bytes->length), "byte ");
            refused++;
        }
        bytes->data[at] = original;
    }
    ck_assert_uint_gt(refused, bytes->length / 10);
}
END_TEST
