#include "support/profiles.h"

#include "family/v8/record/repeats.h"

#define DELETE(time, line)                                                                         \
    "map,NormalizeCached," #time ",0x1,0x2,0x3," #line ",1,DeletingProperty,\n"

static const struct {
    const char *log, *kept, *left;
} logs[] = {
    {DELETE(1, 7) "map-details,2,0x2,a\ntick,0x3\n" DELETE(3, 7) "map-details,4,0x2,a\nmap,No",
     DELETE(1, 7) "map-details,2,0x2,a\ntick,0x3\n", "map,No"},
    {DELETE(1, 7) DELETE(2, 8) DELETE(3, 7), DELETE(1, 7) DELETE(2, 8), ""},
    {DELETE(1, 7) "code-move,0x3,0x4\n" DELETE(2, 7),
     DELETE(1, 7) "code-move,0x3,0x4\n" DELETE(2, 7), ""},
    {"tick,0x3\ntick,0x3\n", "tick,0x3\ntick,0x3\n", ""},
};

TEST_LOOP(only_lines_that_say_nothing_new_are_dropped, LENGTH_OF(logs))
{
    CLEANUP(buffer_deinit) struct buffer kept = {0};
    struct slice text = slice_of(logs[_i].log);
    put_without_repeats(&kept, &text);
    ck_assert_str_eq(buffer_string(&kept), logs[_i].kept);
    ck_assert(slice_equals(text, logs[_i].left));
}
END_TEST
