/* The value types of ChakraCore's baseline text, from an engine older than the public source. */
#include "family/chakra/value_layout.h"

enum {
    LIKELY = 1,
    COMMON_BITS = 7, /* Likely, Undefined and Null */
    OBJECT = 8,
    TAGGED_BIT = 32,
    MIXED = 2048,
    ALL_BITS = 4095,
    ARRAY_BITS = 16 | 32 | 64,
    KIND_SHIFT = 7,
};

enum { KIND_OBJECT = 1, KIND_WITH_ARRAY, KIND_ARRAY, KIND_INT_ARRAY, KIND_FLOAT_ARRAY };

static const char *const kind_names[] = {
    "UninitializedObject", "Object",      "ObjectWithArray", "Array",        "NativeIntArray",
    "NativeFloatArray",    "Int8Array",   "Uint8Array",      "Int16Array",   "Uint16Array",
    "Int32Array",          "Uint32Array", "Float32Array",    "Float64Array", "PixelArray",
    "Int64Array",          "Uint64Array", "BoolArray",       "CharArray",
};

/* By bit position. The engine has no constant for the gaps. */
static const char *const primitive_names[] = {
    NULL,    "Undefined", "Null",    NULL,     "TaggedInt", NULL, "IntAndLikelyUntagged",
    "Float", "Number",    "Boolean", "String", "Mixed",
};

static const char *const array_suffixes[] = {"_NoMissingValues", "_NonInts", "_NonFloats"};

static bool has_array_bits(unsigned kind)
{
    return kind >= KIND_WITH_ARRAY && kind <= KIND_FLOAT_ARRAY;
}

/* The name of the engine's constant for exactly this type, without prefix and suffixes. */
static const char *constant_stem(unsigned type)
{
    unsigned bits = type & ~(unsigned)LIKELY, kind = type >> KIND_SHIFT;
    if (type & OBJECT) {
        bool plain = !(bits & COMMON_BITS) && (has_array_bits(kind) || !(bits & ARRAY_BITS));
        return plain && kind < LENGTH_OF(kind_names) ? kind_names[kind] : NULL;
    }
    if (type == TAGGED_BIT)
        return "IntAndLikelyTaggedBit";
    if (__builtin_popcount(bits) != 1 || bits > ALL_BITS)
        return NULL;
    return primitive_names[__builtin_ctz(bits)];
}

/* The upstream test shows only the top bit. It is faulty for objects, and so is this. */
static unsigned as_shown(unsigned type)
{
    if (type == LIKELY || constant_stem(type))
        return type;
    unsigned candidates = type & (type & OBJECT ? COMMON_BITS : ALL_BITS);
    if (!candidates)
        return 0;
    unsigned below = (1U << (31 - __builtin_clz(candidates))) - 1;
    return type & ~(unsigned)OBJECT & (~below | LIKELY);
}

static void put_name(struct buffer *buffer, uint16_t type)
{
    unsigned shown = as_shown(type);
    const char *stem = constant_stem(shown);
    if (!stem) {
        put_string(buffer, shown == LIKELY ? "Uninitialized" : "ERROR: constant not found");
        return;
    }
    put_string(buffer, shown & LIKELY ? "Likely" : "");
    put_string(buffer, stem);
    for (unsigned i = 0; shown & OBJECT && i < LENGTH_OF(array_suffixes); i++)
        put_string(buffer, shown & 16U << i ? array_suffixes[i] : "");
}

static bool find_name(struct slice name, uint16_t *type)
{
    *type = LIKELY;
    if (slice_equals(name, "Uninitialized"))
        return true;
    unsigned extra = take_prefix(&name, "Likely") ? LIKELY : 0;
    for (unsigned i = LENGTH_OF(array_suffixes); i--;)
        extra |= take_suffix(&name, array_suffixes[i]) ? 16U << i : 0;
    for (unsigned i = 0; i < LENGTH_OF(primitive_names) + LENGTH_OF(kind_names); i++) {
        unsigned kind = i - (unsigned)LENGTH_OF(primitive_names);
        unsigned bits = i < LENGTH_OF(primitive_names) ? 1U << i : kind << KIND_SHIFT | OBJECT;
        const char *stem = constant_stem(bits | extra);
        *type = (uint16_t)(bits | extra);
        if (stem && slice_equals(name, stem) && (bits & OBJECT || extra <= LIKELY))
            return true;
    }
    return false;
}

static unsigned join_kinds(unsigned a, unsigned b)
{
    unsigned low = MIN_OF(a, b), high = MAX_OF(a, b);
    if (low == high || !low)
        return high;
    if (low < KIND_ARRAY || high > KIND_FLOAT_ARRAY)
        return KIND_OBJECT;
    return low == KIND_ARRAY ? KIND_ARRAY : KIND_FLOAT_ARRAY;
}

static uint16_t join(uint16_t a, uint16_t b)
{
    unsigned both = (unsigned)a | b;
    if (a & b & OBJECT) {
        unsigned kind = join_kinds((unsigned)a >> KIND_SHIFT, (unsigned)b >> KIND_SHIFT);
        unsigned kept = COMMON_BITS | OBJECT | (has_array_bits(kind) ? ARRAY_BITS : 0);
        return (uint16_t)(kind << KIND_SHIFT | (both & kept));
    }
    unsigned primitive = a & OBJECT ? b : a;
    if (!(both & OBJECT) || primitive <= COMMON_BITS)
        return (uint16_t)both;
    return (uint16_t)((both & COMMON_BITS) | MIXED | primitive);
}

static uint16_t canonical(uint16_t type)
{
    return type;
}

static bool is_valid(uint16_t type)
{
    return type <= ALL_BITS;
}

const struct value_layout legacy_value_layout = {
    .join = join,
    .canonical = canonical,
    .is_valid = is_valid,
    .put_name = put_name,
    .find_name = find_name,
    .implicit_causes = {"ToPrimitive", "Accessor", "External", "Exception"},
    .implicit_async = "Async",
};
