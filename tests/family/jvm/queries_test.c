#include "support/profiles.h"

static struct profiling_info full_record(void)
{
    return loaded(file_contents("tests/frozen/jvm-1.prof").start)->methods.items[0];
}

TEST(every_query_answers_from_the_counts)
{
    struct profiling_info info = full_record();
    struct item_profile items;
    uint64_t count;
    uint32_t size;
    double probability, arms[3];
    ck_assert(profiling_info_get_code_size(&info, &size) && size == 70);
    ck_assert(profiling_info_get_execution_count(&info, 55, &count) && count == 0);
    ck_assert(!profiling_info_get_execution_count(&info, 48, &count));
    ck_assert(profiling_info_get_branch_taken_probability(&info, 3, &probability) &&
              probability == 0.25);
    ck_assert_uint_eq(profiling_info_get_switch_probabilities(&info, 9, arms, 3), 3);
    ck_assert_double_eq(arms[2], 100.0 / 900);
    ck_assert(profiling_info_get_type_profile(&info, 40, &items));
    ck_assert(items.count == 4000 && items.morphism == 3 && items.items.length == 2);
    ck_assert(item_profile_probability(&items, 1) == 0.25 &&
              items.not_recorded_probability == 0.125);
    ck_assert(profiling_info_get_method_profile(&info, 40, &items) &&
              items.not_recorded_probability == 0.25);
    ck_assert_int_eq(profiling_info_get_null_seen(&info, 40), TRI_TRUE);
    ck_assert_int_eq(profiling_info_get_null_seen(&info, 48), TRI_FALSE);
    ck_assert_int_eq(profiling_info_get_exception_seen(&info, 60), TRI_TRUE);
    ck_assert_int_eq(profiling_info_get_exception_seen(&info, 61), TRI_FALSE);
    ck_assert(profiling_info_get_deoptimization_count(&info, "UnreachedCode", &count) &&
              count == 2);
    ck_assert(profiling_info_get_deoptimization_count(&info, "Aliasing", &count) && count == 0);
}
END_TEST

TEST(unknown_is_neither_zero_nor_false)
{
    struct profiling_info info =
        jvm_profile("- {name: m, sites: [{kind: branch, index: 1}]}")->methods.items[0];
    struct item_profile items;
    uint64_t count;
    uint32_t size;
    double probability;
    ck_assert(!profiling_info_get_code_size(&info, &size) &&
              !profiling_info_get_compiler_ir_size(&info, &size));
    ck_assert(!profiling_info_get_execution_count(&info, 1, &count));
    ck_assert(!profiling_info_get_branch_taken_probability(&info, 1, &probability));
    ck_assert(!profiling_info_get_type_profile(&info, 1, &items) &&
              !profiling_info_get_method_profile(&info, 1, &items));
    ck_assert(!profiling_info_get_deoptimization_count(&info, "None", &count));
    ck_assert_int_eq(profiling_info_get_null_seen(&info, 1), TRI_UNKNOWN);
    ck_assert_int_eq(profiling_info_get_exception_seen(&info, 1), TRI_UNKNOWN);
    ck_assert_int_eq(profiling_info_is_mature(&info), TRI_UNKNOWN);
    profiling_info_set_compiler_ir_size(&info, 0);
    ck_assert(profiling_info_get_compiler_ir_size(&info, &size) && size == 0);
}
END_TEST

TEST(an_immature_record_answers_once_it_is_set_mature)
{
    struct profiling_info info = full_record();
    uint64_t count;
    info.mature = TRI_FALSE;
    ck_assert(!profiling_info_get_execution_count(&info, 3, &count));
    profiling_info_set_mature(&info);
    ck_assert(profiling_info_get_execution_count(&info, 3, &count) && count == 5000);
}
END_TEST
