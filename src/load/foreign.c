/* Files that people try by mistake. */
#include "load/format.h"

#include "base/cursor.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const char art[] = "an Android ART profile, which lists hot methods without branch or "
                          "receiver counts; read it with profman",
                  llvm_raw[] = "an LLVM .profraw file; use llvm-profdata",
                  llvm_indexed[] = "an LLVM .profdata file; use llvm-profdata";

static const struct {
    const char *bytes;
    size_t length;
    const char *advice;
} magic_numbers[] = {
    {MAGIC("pro\0"), art},
    {MAGIC("prm\0"), art},
    {MAGIC("\x81rforpl\xff"), llvm_raw},
    {MAGIC("\x81Rforpl\xff"), llvm_raw},
    {MAGIC("\xfflprofr\x81"), llvm_raw},
    {MAGIC("\xfflprofR\x81"), llvm_raw},
    {MAGIC("\xfflprofi\x81"), llvm_indexed},
    {MAGIC("FLR\0"), "a JFR (Java Flight Recorder) recording, which holds events and no method "
                     "data; read it with jfr, or record the program with profrecord"},
    {MAGIC("JAVA PROFILE 1.0"), "an HPROF heap dump; record the program with profrecord"},
    {MAGIC("PERFILE2"), "a perf.data file; use perf report"},
    {MAGIC("\xca\xfe\xba\xbe"), "a class file; run the program under profrecord"},
    {MAGIC("PK\3\4"), "a jar or zip archive; run the program under profrecord"},
};

/* pprof has no magic number: it is a protocol buffer whose string table begins with "". */
static bool is_pprof(struct slice bytes)
{
    enum { VARINT = 0, BYTES = 2, STRING_TABLE = 6, LAST_FIELD = 15 };
    struct cursor cursor = cursor_over(bytes);
    bool has_empty_string = false;
    while (cursor_left(&cursor)) {
        uint64_t tag = cursor_varint(&cursor), value = cursor_varint(&cursor), field = tag >> 3;
        if (!field || field > LAST_FIELD || ((tag & 7) != VARINT && (tag & 7) != BYTES))
            return false;
        if ((tag & 7) == BYTES)
            cursor_bytes(&cursor, value);
        has_empty_string |= tag == (STRING_TABLE << 3 | BYTES) && !value;
    }
    return has_empty_string && !cursor.failed;
}

static const char *binary_advice(struct slice bytes)
{
    for (size_t i = 0; i < LENGTH_OF(magic_numbers); i++) {
        if (slice_length(bytes) >= magic_numbers[i].length &&
            !memcmp(bytes.start, magic_numbers[i].bytes, magic_numbers[i].length))
            return magic_numbers[i].advice;
    }
    return is_pprof(bytes) ? "a pprof profile, which holds sampled stacks; use go tool pprof"
                           : NULL;
}

static const char *text_advice(struct slice text)
{
    if (slice_find(text, "<hotspot_log"))
        return "a HotSpot log without method data or compilations; add "
               "-XX:+PrintMethodData, or use profrecord";
    if (slice_find_line(text, "Total MDO size:"))
        return "a HotSpot dump with no method data; no method warmed up, or profiling was off";
    if (slice_find(text, "# Func Hash:"))
        return "an LLVM text profile; use llvm-profdata";
    return NULL;
}

static bool recognises_binary(struct slice bytes)
{
    return binary_advice(bytes);
}

static bool recognises_text(struct slice text)
{
    return text_advice(text);
}

static struct error *refuse(struct input *input, const struct warnings *warnings,
                            struct profile *profile)
{
    (void)warnings, (void)profile;
    const char *advice = binary_advice(input->text);
    return error_new("%s: this is %s", input->name, advice ? advice : text_advice(input->text));
}

const struct input_format foreign_binary_input = {MARK_MAGIC, recognises_binary, refuse},
                          foreign_text_input = {MARK_NONE, recognises_text, refuse};
