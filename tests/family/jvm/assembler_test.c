#include "family/jvm/c2/model.h"
#include "family/jvm/code/assembler.h"
#include "family/jvm/cost/keys.h"
#include "family/jvm/family.h"
#include "support/test.h"

static void release_profile(void *profile)
{
    profile_deinit(profile);
}

static void add(struct assembler *assembler, struct bytecode code)
{
    assert_ok(assembler_add_bytecode(assembler, &code));
}

/* A method that only calls Item.cost(), on three classes. */
static const struct profiling_info *assemble(struct jvm_facts facts)
{
    struct profile *profile = arena_allocate(test_arena(), 1, sizeof *profile);
    *profile = (struct profile){.header = {.family = FAMILY_JVM, .runs = 1}};
    test_defer(release_profile, profile);
    CLEANUP(input_deinit) struct input input = {0};
    assert_ok(input_from_bytes(&input, "jvm", "", 0));
    CLEANUP(assembler_deinit) struct assembler assembler = assembler_for(&input, profile);
    struct method_head head = {slice_of("pkg/Shop"), slice_of("price"), slice_of("(Lpkg/Item;)I"),
                               .invocations = 9000};
    struct bytecode call = bytecode_of(1, OPCODE_INVOKEINTERFACE);
    call.holder = slice_of("pkg/Item");
    call.member = slice_of("cost");
    call.descriptor = slice_of("()I");
    struct raw_row types[] = {{slice_of("pkg/A"), .count = 4000},
                              {slice_of("pkg/B"), .count = 3000},
                              {slice_of("[I"), .count = 2000}};
    struct raw_record record = {RECORD_VIRTUAL_CALL, .types = {types, LENGTH_OF(types)}};
    assert_ok(assembler_begin_method(&assembler, &head));
    add(&assembler, bytecode_of(0, OPCODE_ALOAD_0));
    add(&assembler, call);
    assert_ok(assembler_add_record(&assembler, &record));
    add(&assembler, bytecode_of(6, OPCODE_IRETURN));
    assert_ok(assembler_end_method(&assembler, true));
    assert_ok(assembler_finish(&assembler, &facts));
    return profile->methods.items;
}

static uint64_t total(const struct profiling_info *info, const char *tag, const char *key)
{
    return sections_total(sections_at(info->sections, tag, 1), key);
}

TEST(raw_names_and_counts_become_a_profile)
{
    const struct profiling_info *info = assemble((struct jvm_facts){0});
    ck_assert_str_eq(info->name, "pkg.Shop.price(pkg.Item)int");
    ck_assert_uint_eq(info->code_size, 7);
    ck_assert_str_eq(info->sites.items[0].op, "invokeinterface pkg.Item.cost");
    ck_assert_str_eq(info->sites.items[0].rows.items[2].name, "int[]");
    ck_assert_uint_eq(total(info, SECTION_COST, KEY_ITABLE), 9000);
}
END_TEST

TEST(dispatch_is_predicted_without_the_estimate)
{
    const struct profiling_info *info = assemble((struct jvm_facts){.skips_estimate = true});
    ck_assert_uint_eq(total(info, SECTION_DISPATCH, dispatch_keys[DISPATCH_TABLE]), 9000);
    ck_assert_uint_eq(sections_tagged(info->sections, SECTION_COST).length, 0);
}
END_TEST

static const char *identity_of(struct bytecode code)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_bytecode_identity(&text, &code);
    return formatted("%s", buffer_string(&text));
}

TEST(operands_are_hashed_as_hotspot_prints_them)
{
    struct switch_case cases[] = {{-1, 96}, {0, 99}};
    struct bytecode code = bytecode_of(65, OPCODE_TABLESWITCH);
    code.target = 114;
    code.cases = (case_list){cases, LENGTH_OF(cases)};
    ck_assert_str_eq(identity_of(code),
                     "\ntableswitch114 -1 0  -1:96 (delta: 31), 0:99 (delta: 34)");
    code.opcode = OPCODE_LOOKUPSWITCH;
    ck_assert_str_eq(identity_of(code), "\nlookupswitch114 2  -1:96, 0:99");
    code = bytecode_of(0, OPCODE_IINC);
    code.is_wide = true;
    code.local = 6;
    code.number = -1000;
    ck_assert_str_eq(identity_of(code), "\niinc_w#6 -1000");
    ck_assert_uint_eq(bytecode_length(&code), 6);
}
END_TEST
