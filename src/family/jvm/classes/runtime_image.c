#include "family/jvm/classes/runtime_image.h"

#include "base/cursor.h"

/* A resource is named "/MODULE/PARENT/BASE.EXTENSION", each part by its offset in the strings. */
enum attribute { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTES };

enum { HASH_PRIME = 0x01000193 };

static uint32_t read_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_little_endian(cursor, 4);
}

struct runtime_image runtime_image_over(struct slice bytes)
{
    struct cursor cursor = cursor_over(bytes);
    struct runtime_image image = {0};
    if (read_u32(&cursor) != 0xcafedada || read_u32(&cursor) >> 16 != 1)
        return image;
    cursor_bytes(&cursor, 8); /* flags, and the number of resources */
    uint32_t slots = read_u32(&cursor);
    uint32_t location_bytes = read_u32(&cursor);
    uint32_t string_bytes = read_u32(&cursor);
    image.redirects = cursor_bytes(&cursor, (uint64_t)slots * 4);
    image.offsets = cursor_bytes(&cursor, (uint64_t)slots * 4);
    image.locations = cursor_bytes(&cursor, location_bytes);
    image.strings = cursor_bytes(&cursor, string_bytes);
    image.resources = cursor_bytes(&cursor, cursor_left(&cursor));
    image.slots = cursor.failed ? 0 : slots;
    return image;
}

static struct cursor cursor_at(struct slice bytes, uint64_t offset)
{
    struct cursor cursor = cursor_over(bytes);
    cursor_bytes(&cursor, offset);
    return cursor;
}

static struct slice string_at(const struct runtime_image *image, uint64_t offset)
{
    struct cursor cursor = cursor_at(image->strings, offset);
    return cursor_c_string(&cursor);
}

static uint32_t entry_at(struct slice table, uint32_t slot)
{
    struct cursor cursor = cursor_at(table, (uint64_t)slot * 4);
    return read_u32(&cursor);
}

static uint32_t slot_of(const struct runtime_image *image, struct slice path, uint32_t seed)
{
    for (; !slice_is_empty(path); path.start++)
        seed = seed * HASH_PRIME ^ (uint8_t)*path.start;
    return (seed & INT32_MAX) % image->slots;
}

/* The table gives some slot for any path, so the name that is stored there has to be checked. */
static bool is_named(const struct runtime_image *image, const uint64_t *attributes,
                     struct slice path)
{
    static const char *const separators[] = {
        [MODULE] = "/", [PARENT] = "/", [BASE] = "/", [EXTENSION] = "."};
    for (int i = MODULE; i <= EXTENSION; i++) {
        struct slice part = string_at(image, attributes[i]);
        if (!slice_is_empty(part) &&
            !(take_prefix(&path, separators[i]) && take_prefix(&path, part.start)))
            return false;
    }
    return slice_is_empty(path);
}

static bool find_resource(const struct runtime_image *image, struct slice path, struct slice *bytes)
{
    /* A negative redirect is the complement of the slot, and a positive one a second seed. */
    uint32_t redirect = entry_at(image->redirects, slot_of(image, path, HASH_PRIME));
    uint32_t slot = redirect > INT32_MAX ? ~redirect : slot_of(image, path, redirect);
    if (!redirect || slot >= image->slots)
        return false;
    uint64_t attributes[ATTRIBUTES] = {0};
    struct cursor location = cursor_at(image->locations, entry_at(image->offsets, slot));
    for (int read = 0; read < ATTRIBUTES; read++) {
        unsigned head = (unsigned)cursor_big_endian(&location, 1), kind = head >> 3;
        if (kind == END || kind >= ATTRIBUTES)
            break;
        attributes[kind] = cursor_big_endian(&location, (head & 7) + 1);
    }
    struct cursor content = cursor_at(image->resources, attributes[OFFSET]);
    *bytes = cursor_bytes(&content, attributes[SIZE]);
    return !location.failed && !content.failed && !attributes[COMPRESSED_SIZE] &&
           is_named(image, attributes, path);
}

bool runtime_image_find(const struct runtime_image *image, const char *class_name,
                        struct buffer *scratch, struct slice *bytes)
{
    enum { MOST_MODULES = 1024 };
    struct slice package = slice_of(class_name), simple_name, listing;
    if (!image->slots || !take_after_last(&package, '.', &simple_name))
        return false;
    scratch->length = 0;
    put_string(scratch, "/packages/");
    put_slice(scratch, package);
    if (!find_resource(image, buffer_slice(scratch), &listing))
        return false;
    struct cursor modules = cursor_over(listing);
    for (int tried = 0; tried < MOST_MODULES && cursor_left(&modules); tried++) {
        read_u32(&modules); /* whether the module has only packages below this one */
        scratch->length = 0;
        put_char(scratch, '/');
        put_slice(scratch, string_at(image, read_u32(&modules)));
        put_char(scratch, '/');
        for (const char *at = class_name; *at; at++)
            put_char(scratch, (char)(*at == '.' ? '/' : *at));
        put_string(scratch, ".class");
        if (find_resource(image, buffer_slice(scratch), bytes))
            return true;
    }
    return false;
}
