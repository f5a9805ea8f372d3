#include "model/fields.h"

#define FIELD(owner, member, known)                                                                \
    {                                                                                              \
#member, known, offsetof(struct owner, member), sizeof(((struct owner *)NULL)->member)     \
    }

const struct field site_fields[SITE_FIELD_COUNT] = {
    FIELD(site, count, SITE_HAS_COUNT),
    FIELD(site, taken, SITE_HAS_TAKEN),
    FIELD(site, morphism, SITE_HAS_MORPHISM),
    FIELD(site, other, SITE_HAS_OTHER),
    FIELD(site, out_of, SITE_HAS_OUT_OF),
    FIELD(site, failed, SITE_HAS_FAILED),
    FIELD(site, other_callees, SITE_HAS_OTHER_CALLEES),
    FIELD(site, value, SITE_HAS_VALUE),
    FIELD(site, array, SITE_HAS_ARRAY),
    FIELD(site, flags, SITE_HAS_FLAGS),
};

const struct field info_fields[INFO_FIELD_COUNT] = {
    FIELD(profiling_info, invocations, INFO_HAS_INVOCATIONS),
    FIELD(profiling_info, backedges, INFO_HAS_BACKEDGES),
    FIELD(profiling_info, decompiles, INFO_HAS_DECOMPILES),
    FIELD(profiling_info, code_size, INFO_HAS_CODE_SIZE),
    FIELD(profiling_info, code_hash, INFO_HAS_CODE_HASH),
    FIELD(profiling_info, ir_size, INFO_HAS_IR_SIZE),
};

const char *const tristate_names[] = {"unknown", "false", "true", "varied", NULL};
