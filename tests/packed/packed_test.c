/* The layout of .profb, and files that are damaged under a right checksum. */
#include "support/profiles.h"

#include "load/load.h"
#include "merge/stream.h"
#include "packed/numbers.h"
#include "packed/writer.h"

static const char *const stems[] = {"jvm", "chakra", "dpl"};

static struct slice frozen_bytes(const char *stem, const char *suffix)
{
    return file_contents(formatted("tests/frozen/%s-%s", stem, suffix));
}

static void reseal(struct buffer *file)
{
    file->length -= PACKED_CHECKSUM_BYTES;
    packed_seal(file, 0);
}

/* Merges the file with `other`. */
static struct error *merge_error(struct buffer *bytes, struct slice other, unsigned threads)
{
    CLEANUP(part_store_deinit) struct part_store store = {0};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct merge_notes notes = {0};
    struct packed_file file;
    TRY(packed_file_open(&file, "input", buffer_slice(bytes)));
    TRY(part_store_add(&store, &file, 1));
    assert_ok(packed_file_open(&file, "other", other));
    TRY(part_store_add(&store, &file, 1));
    struct error *error = merge_packed(&store, &(struct selection){0}, threads, &out, &notes);
    buffer_deinit(&notes.differing_code);
    if (!error)
        assert_ok(load_bytes_error(out.data, out.length));
    return error;
}

TEST_LOOP(frozen_files_of_version_2_load_whole, LENGTH_OF(stems))
{
    struct slice bytes = frozen_bytes(stems[_i], "2.profb");
    ck_assert(!strcmp(rendered(render_yaml, loaded_bytes(bytes.start, slice_length(bytes))),
                      frozen_bytes(stems[_i], "2.prof").start));
}
END_TEST

TEST(a_section_from_a_later_release_is_skipped)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    put_slice(&file, frozen_bytes("jvm", "2.profb"));
    file.length -= PACKED_CHECKSUM_BYTES;
    put_varint(&file, 1000);
    put_varint(&file, 5);
    put_string(&file, "later");
    packed_seal(&file, 0);
    ck_assert(!strcmp(rendered(render_yaml, loaded_bytes(file.data, file.length)),
                      frozen_bytes("jvm", "2.prof").start));
}
END_TEST

TEST(methods_and_types_with_equal_counts_keep_their_own_order)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    const struct profile *profile =
        jvm_profile("- {name: z, sites: [{kind: type, index: 1, types: [{name: B, count: 5}, "
                    "{name: A, count: 5}]}]}\n- {name: a, invocations: 1}\n");
    assert_ok(render_profb(&file, profile));
    ck_assert_str_eq(rendered(render_yaml, loaded_bytes(file.data, file.length)),
                     rendered(render_yaml, profile));
}
END_TEST

TEST(contexts_that_are_not_needed_stay_only_where_a_record_has_nothing_else)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *calls = ", contexts: [{kind: calls, bci: 0, entries: [{count: 7}]}]",
               *methods = formatted(
                   "- {name: a, contexts: [{kind: samples, bci: 3, entries: [{count: 2}]}]}\n"
                   "- {name: b, invocations: 7%s}\n"
                   "- {name: c, sites: [{kind: branch, index: 1, count: 7, taken: 4}]%s}\n",
                   calls, calls);
    assert_ok(render_profb(&file, jvm_profile(methods)));
    assert_ok(input_from_bytes(&input, "input", file.data, file.length));
    input.needs_no_contexts = true;
    assert_ok(load_input(&input, NULL, &profile));
    ck_assert_str_eq(rendered(render_yaml, &profile),
                     rendered(render_yaml, jvm_profile(replaced(methods, calls, ""))));
}
END_TEST

TEST(names_that_share_a_long_start_or_half_a_character_load_back)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    const char *start = formatted("x%0400d", 0);
    const struct profile *profile = jvm_profile(
        formatted("- {name: %s, invocations: 1}\n- {name: %sé}\n- {name: %sê}\n- {name: é}\n"
                  "- {name: ê}\n",
                  start, start, start));
    assert_ok(render_profb(&file, profile));
    ck_assert(!strcmp(rendered(render_yaml, loaded_bytes(file.data, file.length)),
                      rendered(render_yaml, profile)));
}
END_TEST

/* A merge refuses what a load refuses, although it mostly does not decode each record. */
TEST_LOOP(any_changed_byte_gives_a_sound_profile_or_an_error_with_its_place, LENGTH_OF(stems))
{
    static const uint8_t changes[] = {1, 2, 0x10, 0x80, 0xff};
    CLEANUP(buffer_deinit) struct buffer sound = {0};
    struct profile *profile = loaded(frozen_bytes(stems[_i], "2.prof").start);
    profile_sort(profile); /* a merge has no use for positions */
    assert_ok(render_profb(&sound, profile));
    size_t refused = 0;
    for (size_t at = PACKED_PREAMBLE_BYTES; at < sound.length - PACKED_CHECKSUM_BYTES; at++) {
        for (size_t i = 0; i < LENGTH_OF(changes); i++) {
            CLEANUP(buffer_deinit) struct buffer file = {0};
            put_slice(&file, buffer_slice(&sound));
            if (!file.data)
                fail_test("no memory");
            file.data[at] = (char)(file.data[at] ^ changes[i]);
            reseal(&file);
            struct error *error = load_bytes_error(file.data, file.length);
            if (!error) {
                assert_ok(merge_error(&file, buffer_slice(&sound), 1));
                continue;
            }
            refused++;
            assert_error(error, "input: byte ");
            assert_error(merge_error(&file, buffer_slice(&sound), 1), "input: byte ");
            assert_error(merge_error(&file, buffer_slice(&file), 1), ": byte ");
        }
    }
    ck_assert_uint_gt(refused, sound.length);
}
END_TEST

TEST_LOOP(a_false_index_is_refused_on_any_number_of_threads, 3)
{
    CLEANUP(buffer_deinit) struct buffer methods = {0};
    CLEANUP(buffer_deinit) struct buffer sound = {0};
    struct packed_file parts;
    for (unsigned method = 0; method < 3 * PACKED_BLOCK_RECORDS; method++)
        put_format(&methods, "- {name: m%04u, invocations: 1}\n", method);
    assert_ok(render_profb(&sound, jvm_profile(buffer_string(&methods))));
    assert_ok(packed_file_open(&parts, "sound", buffer_slice(&sound)));
    const struct packed_section *index = &parts.sections[PACKED_INDEX];
    ck_assert_uint_eq(slice_length(index->bytes), (size_t)3 * PACKED_INDEX_ENTRY_BYTES);
    for (size_t at = 0; at < slice_length(index->bytes); at++) {
        CLEANUP(buffer_deinit) struct buffer file = {0};
        put_slice(&file, buffer_slice(&sound));
        file.data[index->offset + at] ^= 4;
        reseal(&file);
        assert_error(load_bytes_error(file.data, file.length), "input: byte ");
        assert_error(merge_error(&file, buffer_slice(&sound), 1 + (unsigned)_i), "input: byte ");
    }
}
END_TEST
