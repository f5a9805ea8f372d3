#include "model/fields.h"

#define MEMBER_SIZE(owner, member) sizeof(((struct owner *)NULL)->member)

/* The array's length is negative, and so stops the build, for a member of less than 16 bits. */
#define FIELD(owner, member, known, merge, traits)                                                 \
    {                                                                                              \
#member, known, offsetof(struct owner, member),                                            \
            sizeof(char[MEMBER_SIZE(owner, member) > 1 ? (int)MEMBER_SIZE(owner, member) : -1]),   \
            merge, traits                                                                          \
    }

const struct field site_fields[] = {
    FIELD(site, count, SITE_HAS_COUNT, MERGE_ADD, FIELD_OWN_TEXT),
    FIELD(site, taken, SITE_HAS_TAKEN, MERGE_ADD, FIELD_OWN_TEXT),
    FIELD(site, morphism, SITE_HAS_MORPHISM, MERGE_BY_KIND, FIELD_OWN_TEXT),
    FIELD(site, other, SITE_HAS_OTHER, MERGE_BY_KIND, FIELD_OWN_TEXT),
    FIELD(site, out_of, SITE_HAS_OUT_OF, MERGE_BY_KIND, FIELD_OWN_TEXT),
    FIELD(site, failed, SITE_HAS_FAILED, MERGE_ADD, 0),
    FIELD(site, other_callees, SITE_HAS_OTHER_CALLEES, MERGE_ADD, FIELD_OWN_TEXT),
    FIELD(site, value, SITE_HAS_VALUE, MERGE_BY_KIND, FIELD_OWN_TEXT),
    FIELD(site, array, SITE_HAS_ARRAY, MERGE_BY_KIND, FIELD_OWN_TEXT),
    FIELD(site, flags, SITE_HAS_FLAGS, MERGE_OR, FIELD_OWN_TEXT),
    FIELD(site, line, SITE_HAS_LINE, MERGE_LEAST, FIELD_SHAPE | FIELD_NOT_IN_BASELINE),
    {0},
};

const struct field info_fields[] = {
    FIELD(profiling_info, invocations, INFO_HAS_INVOCATIONS, MERGE_ADD, FIELD_OWN_TEXT),
    FIELD(profiling_info, backedges, INFO_HAS_BACKEDGES, MERGE_ADD, 0),
    FIELD(profiling_info, decompiles, INFO_HAS_DECOMPILES, MERGE_ADD, 0),
    FIELD(profiling_info, code_size, INFO_HAS_CODE_SIZE, MERGE_MOST, FIELD_SHAPE),
    FIELD(profiling_info, code_hash, INFO_HAS_CODE_HASH, MERGE_MOST, FIELD_SHAPE),
    FIELD(profiling_info, ir_size, INFO_HAS_IR_SIZE, MERGE_MOST, 0),
    FIELD(profiling_info, line, INFO_HAS_LINE, MERGE_LEAST, FIELD_SHAPE | FIELD_NOT_IN_BASELINE),
    {0},
};

const char *const tristate_names[] = {"unknown", "false", "true", "varied", NULL};

const struct field *field_named(const struct field *table, struct slice key)
{
    FOR_EACH_FIELD (field, table) {
        if (slice_equals(key, field->key))
            return field;
    }
    return NULL;
}
