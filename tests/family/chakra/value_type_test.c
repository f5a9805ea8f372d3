#include "support/profiles.h"

#include "family/chakra/value_type.h"

TEST(joins_follow_each_engines_rules)
{
    static const struct {
        const struct family *family;
        uint16_t a, b, joined;
    } joins[] = {{FAMILY_CHAKRA, 17, 129, 145},        {FAMILY_CHAKRA, 1, 137, 137},
                 {FAMILY_CHAKRA, 137, 17, 2065},       {FAMILY_CHAKRA, 537, 665, 665},
                 {FAMILY_CHAKRA, 1673, 1417, 137},     {FAMILY_CHAKRA, 393, 537, 409},
                 {FAMILY_CHAKRA_DPL, 41, 265, 297},    {FAMILY_CHAKRA_DPL, 281, 13, 285},
                 {FAMILY_CHAKRA_DPL, 281, 41, 8233},   {FAMILY_CHAKRA_DPL, 1081, 1145, 1145},
                 {FAMILY_CHAKRA_DPL, 1081, 1561, 313}, {FAMILY_CHAKRA_DPL, 1305, 3609, 5913}};
    for (size_t i = 0; i < LENGTH_OF(joins); i++) {
        ck_assert_uint_eq(value_type_join(joins[i].family, joins[i].a, joins[i].b),
                          joins[i].joined);
        ck_assert_uint_eq(value_type_join(joins[i].family, joins[i].b, joins[i].a),
                          joins[i].joined);
    }
    ck_assert_uint_eq(value_type_canonical(FAMILY_CHAKRA_DPL, 313), 281);
}
END_TEST

static const char *name_of(const struct family *family, enum site_value_kind kind, uint16_t value)
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    put_value_name(&name, family, kind, value);
    return formatted("%s", buffer_string(&name));
}

TEST(one_number_has_a_name_in_each_family)
{
    ck_assert_str_eq(name_of(FAMILY_CHAKRA, VALUE_TYPE, 1027), "LikelyString");
    ck_assert_str_eq(name_of(FAMILY_CHAKRA, VALUE_TYPE, 139), "ERROR: constant not found");
    ck_assert_str_eq(name_of(FAMILY_CHAKRA_DPL, VALUE_TYPE, 285),
                     "LikelyNull_CanBeTaggedValue_Object");
    ck_assert_str_eq(name_of(FAMILY_CHAKRA, VALUE_IMPLICIT_CALLS, 9), "External");
    ck_assert_str_eq(name_of(FAMILY_CHAKRA_DPL, VALUE_IMPLICIT_CALLS, 9), "NonProfiledAccessor");
}
END_TEST

TEST_LOOP(every_name_leads_back_to_a_value_of_that_name, 4)
{
    const struct family *family = _i & 1 ? FAMILY_CHAKRA : FAMILY_CHAKRA_DPL;
    enum site_value_kind kind = _i & 2 ? VALUE_TYPE : VALUE_IMPLICIT_CALLS;
    uint16_t limit = kind == VALUE_TYPE ? 9216 : 32, step = kind == VALUE_TYPE ? 8 : 2;
    for (uint16_t value = 1, found; value < limit; value = (uint16_t)(value + step)) {
        const char *name = name_of(family, kind, value);
        if (!value_is_valid(family, kind, value) || strstr(name, "ERROR"))
            continue;
        assert_ok(value_from_name(family, kind, name, &found));
        ck_assert_str_eq(name_of(family, kind, found), name);
    }
}
END_TEST
