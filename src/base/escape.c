#include "base/escape.h"

#include "base/cursor.h"

#include <ctype.h>

/* Added to a byte that is not part of any UTF-8 sequence. */
#define STRAY_BYTE 0x80000000u

static bool is_surrogate(uint32_t code)
{
    return code >= 0xd800 && code <= 0xdfff;
}

/* Accepts what modified UTF-8 adds: encoded surrogates, and C0 80 for NUL. */
static uint32_t take_code_point(struct slice *text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)*text->start++;
    if (first < 0x80)
        return first;
    size_t more = (size_t)(first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    if (!more || first > 0xf4 || slice_length(*text) < more)
        return STRAY_BYTE | first;
    uint32_t code = first & (0x3fU >> more);
    for (size_t i = 0; i < more; i++) {
        uint8_t byte = (uint8_t)text->start[i];
        if ((byte & 0xc0) != 0x80)
            return STRAY_BYTE | first;
        code = code << 6 | (byte & 0x3fU);
    }
    if (code > 0x10ffff || (code < smallest[more] && (code || more > 1)))
        return STRAY_BYTE | first;
    text->start += more;
    return code;
}

static void put_code_escape(struct buffer *buffer, uint32_t code)
{
    put_format(buffer, "\\u%04x", code & 0xffff);
}

static void put_code_point(struct buffer *buffer, uint32_t code)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    code &= ~STRAY_BYTE;
    if (!code || is_surrogate(code)) {
        put_code_escape(buffer, code);
        return;
    }
    unsigned more = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put_char(buffer, (char)(lead[more] | code >> 6 * more));
    while (more--)
        put_char(buffer, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

static bool is_unprintable(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || is_surrogate(code) || code == 0xfeff ||
           code == 0xfffe || code == 0xffff || code >= STRAY_BYTE;
}

static bool take_code_escape(struct slice *text, uint32_t *code)
{
    struct slice digits = {text->start, text->start + MIN_OF(slice_length(*text), 6)};
    uint64_t value;
    if (slice_length(digits) < 6 || !take_prefix(&digits, "\\u") || !take_hex(&digits, &value) ||
        !slice_is_empty(digits))
        return false;
    text->start = digits.end;
    *code = (uint32_t)value;
    return true;
}

#define EACH_BYTE(byte) (UINT64_MAX / UINT8_MAX * (uint8_t)(byte))

/* Whether eight bytes are all printable ASCII, other than a backslash or a character in `stop`. */
static inline bool is_plain_word(const char *bytes, const char *stop)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    /* Each term sets the top bit of a byte that it is looking for. */
    uint64_t found = word | (word + EACH_BYTE(1)) | (word - EACH_BYTE(' ')) |
                     ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1));
    for (; *stop; stop++)
        found |= (word ^ EACH_BYTE(*stop)) - EACH_BYTE(1);
    return !(found & EACH_BYTE(0x80));
}

/* Passes over such bytes, eight at a time. It may stop short. */
static inline const char *skip_plain_words(struct slice text, const char *stop)
{
    enum { WORD = sizeof(uint64_t) };
    if (slice_length(text) < WORD)
        return text.start;
    for (; slice_length(text) > WORD; text.start += WORD) {
        if (!is_plain_word(text.start, stop))
            return text.start;
    }
    return is_plain_word(text.end - WORD, stop) ? text.end : text.start;
}

/* Copies such bytes, which are nearly all that names have, up to the first other one. */
static inline void copy_plain(struct buffer *buffer, struct slice *text, const char *stop)
{
    const char *start = text->start, *next = skip_plain_words(*text, stop);
    for (; next < text->end; next++) {
        uint8_t byte = (uint8_t)*next;
        if (byte < ' ' || byte > '~' || byte == '\\' || (*stop && strchr(stop, byte)))
            break;
    }
    text->start = next;
    put_bytes(buffer, start, (size_t)(next - start));
}

static void escape(struct buffer *buffer, struct slice text, const char *also, bool keep_layout)
{
    for (copy_plain(buffer, &text, also); !slice_is_empty(text); copy_plain(buffer, &text, also)) {
        struct slice ahead = text;
        uint32_t code;
        bool reads_as_escape = !keep_layout && take_code_escape(&ahead, &code);
        code = take_code_point(&text);
        bool layout = keep_layout && (code == '\n' || code == '\t');
        if (reads_as_escape || (is_unprintable(code) && !layout) ||
            (code < 0x80 && strchr(also, (int)code)))
            put_code_escape(buffer, code);
        else
            put_code_point(buffer, code);
    }
}

void put_escaped(struct buffer *buffer, const char *text)
{
    escape(buffer, slice_of(text), "", false);
}

void put_escaped_with(struct buffer *buffer, const char *text, const char *also)
{
    escape(buffer, slice_of(text), also, false);
}

void put_escaped_lines(struct buffer *buffer, struct slice text)
{
    escape(buffer, text, "", true);
}

static uint32_t take_unit(struct slice *text, bool escapes)
{
    uint32_t code;
    return escapes && take_code_escape(text, &code) ? code : take_code_point(text);
}

static void decode(struct buffer *buffer, struct slice text, bool escapes)
{
    for (copy_plain(buffer, &text, ""); !slice_is_empty(text); copy_plain(buffer, &text, "")) {
        uint32_t code = take_unit(&text, escapes);
        if (code >= 0xd800 && code < 0xdc00 && !slice_is_empty(text)) {
            struct slice rest = text;
            uint32_t low = take_unit(&rest, escapes);
            if (low >= 0xdc00 && low <= 0xdfff) {
                code = 0x10000 + ((code - 0xd800) << 10 | (low - 0xdc00));
                text = rest;
            }
        }
        put_code_point(buffer, code);
    }
}

void put_unescaped(struct buffer *buffer, struct slice text)
{
    decode(buffer, text, true);
}

void put_utf8(struct buffer *buffer, struct slice bytes)
{
    decode(buffer, bytes, false);
}

static uint32_t read_utf16_unit(struct cursor *cursor, bool is_big_endian)
{
    uint16_t unit = (uint16_t)cursor_little_endian(cursor, 2);
    return is_big_endian ? __builtin_bswap16(unit) : unit;
}

size_t put_utf16(struct buffer *buffer, struct slice bytes)
{
    struct cursor cursor = cursor_over(bytes);
    bool is_big_endian = cursor_big_endian(&cursor, 2) == 0xfeff;
    for (;;) {
        size_t offset = cursor_offset(&cursor);
        uint32_t code = read_utf16_unit(&cursor, is_big_endian);
        if (code >= 0xd800 && code < 0xdc00) {
            uint32_t low = read_utf16_unit(&cursor, is_big_endian);
            if (low >= 0xdc00 && low <= 0xdfff)
                code = 0x10000 + ((code - 0xd800) << 10 | (low - 0xdc00));
        }
        if (cursor.failed || is_surrogate(code))
            return offset;
        if (code)
            put_code_point(buffer, code);
        else
            put_char(buffer, 0);
    }
}

void put_quoted(struct buffer *buffer, const char *text)
{
    struct slice rest = slice_of(text);
    put_char(buffer, '"');
    for (copy_plain(buffer, &rest, "\""); !slice_is_empty(rest); copy_plain(buffer, &rest, "\"")) {
        uint32_t code = take_code_point(&rest);
        if (code == '"' || code == '\\')
            put_char(buffer, '\\');
        if (is_unprintable(code))
            put_code_escape(buffer, is_surrogate(code) ? 0xfffd : code);
        else
            put_code_point(buffer, code);
    }
    put_char(buffer, '"');
}

void put_markup(struct buffer *buffer, const char *text)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    while (*text) {
        size_t plain = strcspn(text, special);
        put_escaped_lines(buffer, (struct slice){text, text + plain});
        text += plain;
        if (*text)
            put_string(buffer, entities[strchr(special, *text++) - special]);
    }
}

void put_shell_word(struct buffer *buffer, const char *word)
{
    bool plain = *word != '\0', printable = true;
    for (struct slice rest = slice_of(word); !slice_is_empty(rest);) {
        uint32_t code = take_code_point(&rest);
        plain &= code < 0x80 && (isalnum((int)code) || strchr("_-+.,/:=@%", (int)code));
        printable &= !is_unprintable(code);
    }
    if (plain) {
        put_string(buffer, word);
        return;
    }
    put_string(buffer, printable ? "'" : "$'");
    for (; *word; word++) {
        uint8_t byte = (uint8_t)*word;
        if (printable && byte == '\'')
            put_string(buffer, "'\\''");
        else if (!printable && (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\'))
            put_format(buffer, "\\x%02x", byte);
        else
            put_char(buffer, *word);
    }
    put_char(buffer, '\'');
}

bool is_valid_text(struct slice text)
{
    for (text.start = skip_plain_words(text, ""); !slice_is_empty(text);) {
        uint32_t code = *text.start & 0x80 ? take_code_point(&text) : (uint32_t)*text.start++;
        if (!code || is_surrogate(code) || code >= STRAY_BYTE)
            return false;
    }
    return true;
}

bool is_ascii_text(struct slice text)
{
    uint64_t seen = 0; /* subtracting 1 gives a NUL the top bit, as the bytes past ASCII have */
    for (uint64_t word; slice_length(text) >= sizeof word; text.start += sizeof word) {
        memcpy(&word, text.start, sizeof word);
        seen |= word | (word - EACH_BYTE(1));
    }
    for (; !slice_is_empty(text); text.start++)
        seen |= (uint8_t)*text.start | (uint8_t)(*text.start - 1);
    return !(seen & EACH_BYTE(0x80));
}

void flush_escaped(struct buffer *out, struct buffer *text, text_escaper *put)
{
    put(out, buffer_string(text));
    out->failed |= text->failed;
    text->length = 0;
}
