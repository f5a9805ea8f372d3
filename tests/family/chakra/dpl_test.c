#include "support/profiles.h"

static struct slice sample(void)
{
    return file_contents("tests/fixtures/two-scripts.dpl");
}

TEST(every_array_is_read)
{
    struct slice bytes = sample();
    const char *text = rendered(render_yaml, loaded_bytes(bytes.start, slice_length(bytes)));
    static const char *const parts[] = {
        "family: chakra-dpl",
        "- name: \"lib.js#1\"",
        "deoptimizations: {\"disableFloatTypeSpec\": 1}",
        "{kind: param, index: 1, value: 297, label: \"LikelyCanBeTaggedValue_Int_Float\"}",
        "{kind: elem, index: 0, value: 41, array: 1081, flags: 256,",
        "{kind: store, index: 0, array: 1145, flags: 768}",
        "{kind: field, index: 0, value: 2057, flags: 49,",
        "index: 0, op: \"app.js#1\", value: 41, flags: 65538,",
        "index: 1, op: \"many\", value: 9, flags: 0,",
        "index: 2, op: \"lib.js#1\"",
        "index: 3, op: \"built-in 77\"",
        "{kind: call_site, index: 4, value: 9,",
        "{kind: apply_target, index: 0, op: \"many\"",
        "{kind: loop_implicit_calls, index: 1, value: 5, flags: 3,",
        "{kind: implicit_calls, index: 2, value: 5,",
        "{kind: this, index: 0, value: 281, flags: 3,",
        "{kind: function, index: 0, flags: 1}"};
    for (size_t i = 0; i < LENGTH_OF(parts); i++)
        assert_contains(text, parts[i]);
}
END_TEST

TEST(a_file_cut_anywhere_names_a_byte)
{
    struct slice bytes = sample();
    for (size_t length = 4; length < slice_length(bytes); length++)
        assert_error(load_bytes_error(bytes.start, length), "input: byte ");
}
END_TEST

TEST(a_script_short_of_its_profiles_loads_with_a_warning)
{
    enum { PROFILE_COUNT_AT = 42 };
    struct slice file = sample();
    ((char *)file.start)[PROFILE_COUNT_AT]++;
    ck_assert_uint_eq(loaded_bytes(file.start, slice_length(file))->methods.length, 3);
    assert_contains(test_warnings_text(), "app.js has fewer profiles");
}
END_TEST

TEST(another_layout_is_refused)
{
    enum { VERSION_AT = 4, BODY_SIZE_AT = 22, PADDING_AT = 30 };
    struct slice file = sample();
    char *bytes = (char *)file.start;
    size_t length = slice_length(file);
    bytes[VERSION_AT]++;
    assert_error(load_bytes_error(bytes, length), "version");
    bytes[VERSION_AT]--;
    /* As a 32-bit build has it: no padding, and a word of 32 bits. */
    memmove(bytes + PADDING_AT, bytes + PADDING_AT + 4, 4);
    memmove(bytes + PADDING_AT + 4, bytes + PADDING_AT + 12, length - PADDING_AT - 12);
    bytes[BODY_SIZE_AT] = (char)(bytes[BODY_SIZE_AT] - 8);
    assert_error(load_bytes_error(bytes, length - 8), "another build wrote it");
}
END_TEST
