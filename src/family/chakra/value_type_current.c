/* The value types of today's ChakraCore, as a .dpl stores them. */
#include "family/chakra/value_layout.h"
#include "family/chakra/value_type.h"

enum {
    LIKELY = 1,
    NULLISH = 2 | 4,
    CAN_BE_TAGGED = 8,
    NOTHING_SEEN = LIKELY | CAN_BE_TAGGED,
    COMMON_BITS = 15,
    OBJECT = 16,
    /* without OBJECT */
    INT = 32,
    CAN_BE_UNTAGGED = 64,
    LIKELY_UNTAGGED = 128,
    FLOAT = 256,
    NUMBER = 512,
    PRIMITIVE_OR_OBJECT = 8192,
    /* with OBJECT */
    NO_MISSING_VALUES = 32,
    NON_INTS = 64,
    NON_FLOATS = 128,
    ARRAY_BITS = NO_MISSING_VALUES | NON_INTS | NON_FLOATS,
    KIND_SHIFT = 8,
    LOW_BYTE = 255,
};

enum {
    KIND_OBJECT = 1,
    KIND_WITH_ARRAY = 3,
    KIND_ARRAY = 4,
    KIND_FIRST_TYPED = 5,
    ELEMENT_TYPES = 9, /* each has a plain, a virtual and a mixed kind */
    KIND_FIRST_MIXED = KIND_FIRST_TYPED + 2 * ELEMENT_TYPES,
    KIND_LAST_TYPED = KIND_FIRST_MIXED + ELEMENT_TYPES - 1,
};

#define TYPED_ARRAYS(suffix)                                                                       \
    "Int8" suffix, "Uint8" suffix, "Uint8Clamped" suffix, "Int16" suffix, "Uint16" suffix,         \
        "Int32" suffix, "Uint32" suffix, "Float32" suffix, "Float64" suffix

static const char *const kind_names[] = {
    "UninitializedObject",
    "Object",
    "RegExp",
    "ObjectWithArray",
    "Array",
    TYPED_ARRAYS("Array"),
    TYPED_ARRAYS("VirtualArray"),
    TYPED_ARRAYS("MixedArray"),
    "Int64Array",
    "Uint64Array",
    "BoolArray",
    "CharArray",
};

/* Kinds 3 and 4 with no, one and both of the bits NonInts and NonFloats. */
static const char *const array_names[2][3] = {
    {"ObjectWithNativeIntArray", "ObjectWithNativeFloatArray", "ObjectWithArray"},
    {"NativeIntArray", "NativeFloatArray", "Array"},
};

static const char *const bit_names[] = {
    "Likely",           "Undefined",           "Null",  "CanBeTaggedValue", "Object",  "Int",
    "IntCanBeUntagged", "IntIsLikelyUntagged", "Float", "Number",           "Boolean", "String",
    "Symbol",           "PrimitiveOrObject",   "Simd",
};

static bool is_array(unsigned type)
{
    unsigned kind = type >> KIND_SHIFT;
    return type & OBJECT && (kind == KIND_WITH_ARRAY || kind == KIND_ARRAY);
}

static bool is_valid(uint16_t type)
{
    return type & OBJECT ? type >> KIND_SHIFT < (int)LENGTH_OF(kind_names)
                         : type && type < 1 << LENGTH_OF(bit_names);
}

static const char *object_name(unsigned type)
{
    unsigned kind = type >> KIND_SHIFT;
    if (!is_array(type))
        return kind < LENGTH_OF(kind_names) ? kind_names[kind] : bit_names[4];
    return array_names[kind - KIND_WITH_ARRAY][!(type & NON_INTS) ? 0 : type & NON_FLOATS ? 2 : 1];
}

static void put_name(struct buffer *buffer, uint16_t type)
{
    if ((type | CAN_BE_TAGGED) == NOTHING_SEEN) {
        put_string(buffer, "Uninitialized");
        return;
    }
    put_string(buffer, type & LIKELY ? "Likely" : "");
    unsigned listed = type & OBJECT ? type & (COMMON_BITS | OBJECT) : type;
    const char *separator = "";
    for (unsigned bit = 1; bit < LENGTH_OF(bit_names); bit++) {
        if (!(listed >> bit & 1))
            continue;
        put_string(buffer, separator);
        put_string(buffer, 1U << bit == OBJECT ? object_name(type) : bit_names[bit]);
        separator = "_";
    }
    if (is_array(type) && type & NO_MISSING_VALUES)
        put_string(buffer, "_NoMissingValues");
}

void put_value_type_short_name(struct buffer *buffer, uint16_t type)
{
    unsigned untagged = CAN_BE_UNTAGGED | LIKELY_UNTAGGED;
    unsigned seen = type & ~(NOTHING_SEEN | untagged);
    bool numeric = seen && !(seen & ~(unsigned)(INT | FLOAT | NUMBER));
    if (type & OBJECT) {
        put_name(buffer, (uint16_t)(type & ~NULLISH));
    } else if (numeric && seen & FLOAT) {
        put_name(buffer, (uint16_t)((type & NOTHING_SEEN) | FLOAT));
    } else if (numeric && seen & INT && type & LIKELY_UNTAGGED) {
        put_name(buffer, (uint16_t)((type & NOTHING_SEEN) | INT));
        put_string(buffer, seen & NUMBER ? "AndLikelyUntagged_Number" : "AndLikelyUntagged");
    } else if (numeric) {
        put_name(buffer, (uint16_t)(type & ~untagged));
    } else if (__builtin_popcount(seen) <= 1 && seen < PRIMITIVE_OR_OBJECT) {
        put_name(buffer, type);
    } else {
        put_string(buffer, type & LIKELY ? "Likely" : "");
        put_string(buffer, type & PRIMITIVE_OR_OBJECT ? "Mixed" : "Primitive");
    }
}

/* The bits for one word of a verbose name, or 0. */
static unsigned bits_of_word(struct slice word)
{
    static const unsigned array_bits[] = {0, NON_INTS, NON_INTS | NON_FLOATS};
    if (slice_equals(word, "NoMissingValues"))
        return NO_MISSING_VALUES;
    for (unsigned i = 0; i < 6; i++) {
        if (slice_equals(word, array_names[i / 3][i % 3]))
            return (KIND_WITH_ARRAY + i / 3) << KIND_SHIFT | OBJECT | array_bits[i % 3];
    }
    for (unsigned kind = 0; kind < LENGTH_OF(kind_names); kind++) {
        if (slice_equals(word, kind_names[kind]))
            return kind << KIND_SHIFT | OBJECT;
    }
    for (unsigned bit = 1; bit < LENGTH_OF(bit_names); bit++) {
        if (slice_equals(word, bit_names[bit]))
            return 1U << bit;
    }
    return 0;
}

static bool find_name(struct slice name, uint16_t *type)
{
    *type = NOTHING_SEEN;
    if (slice_equals(name, "Uninitialized"))
        return true;
    unsigned found = take_prefix(&name, "Likely") ? LIKELY : 0;
    for (bool last = false; !last;) {
        struct slice word = name;
        last = !take_until(&name, "_", &word);
        unsigned bits = bits_of_word(word);
        bool clashes = (found | bits) & OBJECT && found > COMMON_BITS &&
                       !(is_array(found) && slice_equals(word, "NoMissingValues"));
        if (!bits || clashes)
            return false;
        found |= bits;
    }
    *type = (uint16_t)found;
    return true;
}

static bool is_typed_array(unsigned kind)
{
    return kind >= KIND_FIRST_TYPED && kind <= KIND_LAST_TYPED;
}

static bool is_definite_array(unsigned type)
{
    return is_array(type) && !(type & (LIKELY | NULLISH));
}

static unsigned join_objects(unsigned a, unsigned b)
{
    unsigned both = a | b, a_kind = a >> KIND_SHIFT, b_kind = b >> KIND_SHIFT;
    if (a_kind == b_kind)
        return both;
    if (!a_kind || !b_kind)
        return both | (a_kind + b_kind > KIND_OBJECT ? NOTHING_SEEN : 0);
    unsigned element = (a_kind - KIND_FIRST_TYPED) % ELEMENT_TYPES;
    if (is_typed_array(a_kind) && is_typed_array(b_kind) &&
        element == (b_kind - KIND_FIRST_TYPED) % ELEMENT_TYPES)
        return (both & LOW_BYTE) | (KIND_FIRST_MIXED + element) << KIND_SHIFT;
    if (is_definite_array(a) || is_definite_array(b))
        return NOTHING_SEEN | OBJECT | KIND_OBJECT << KIND_SHIFT;
    return (both & LOW_BYTE) | KIND_OBJECT << KIND_SHIFT;
}

static uint16_t join(uint16_t a, uint16_t b)
{
    if (a & b & OBJECT)
        return (uint16_t)join_objects(a, b);
    unsigned both = (unsigned)a | b, primitive = a & OBJECT ? b : a;
    if (!(both & OBJECT) || primitive <= COMMON_BITS)
        return (uint16_t)both;
    return (uint16_t)((both & COMMON_BITS) | PRIMITIVE_OR_OBJECT | primitive);
}

static uint16_t canonical(uint16_t type)
{
    if (!(type & OBJECT))
        return type;
    return (uint16_t)((type | NOTHING_SEEN) & (is_array(type) ? ~0 : ~ARRAY_BITS));
}

const struct value_layout current_value_layout = {
    .join = join,
    .canonical = canonical,
    .is_valid = is_valid,
    .put_name = put_name,
    .find_name = find_name,
    .implicit_causes = {"ToPrimitive", "Accessor", "NonProfiledAccessor", "External", "Exception",
                        "NoOpSet"},
    .implicit_async = "AsyncHostOperation",
};
