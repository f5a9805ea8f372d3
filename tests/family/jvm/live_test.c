#include "family/jvm/live/snapshot.h"
#include "family/jvm/live/stacks.h"
#include "model/live.h"
#include "support/fake_jvm.h"
#include "support/test.h"

#define PRICE "Shop.price(Item)void"

static struct fake_jvm *make_jvm(enum vm_fact without)
{
    struct fake_jvm *jvm = arena_allocate(test_arena(), 1, sizeof *jvm);
    if (!jvm)
        fail_test("no memory");
    fake_jvm_build(jvm, without);
    return jvm;
}

static struct error *read_jvm(struct fake_jvm *jvm, struct profile *profile)
{
    CLEANUP(vm_deinit) struct vm vm = fake_jvm_vm(jvm);
    TRY(vm_open(&vm, FAKE_BASE));
    return snapshot_take(&vm, test_warnings(), profile);
}

static void assert_refused(struct fake_jvm *jvm, const char *message)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    assert_error(read_jvm(jvm, &profile), message);
}

TEST(a_method_has_its_sites_lines_traps_and_tier)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    assert_ok(read_jvm(make_jvm(VM_FACT_COUNT), &profile));
    ck_assert(profile_is_live(&profile.header));
    ck_assert(names_contain(profile.header.producer.vms, "Fake VM 17.0.1+2"));
    ck_assert(names_contain(profile.header.producer.flags, "-XX:TypeProfileWidth=2"));
    ck_assert_uint_eq(profile.methods.length, 1);
    const struct profiling_info *price = profile_find(&profile, PRICE);
    const struct site *call = profiling_info_site_at(price, 1);
    const struct site *branch = profiling_info_site_at(price, 4);
    ck_assert_uint_eq(price->invocations, 100);
    ck_assert_uint_eq(rows_find(price->deoptimizations, "class_check")->count, 3);
    ck_assert(sections_find(price->sections, tier_entry(4)));
    ck_assert(sections_find(price->sections, source_file_entry("Shop.java")));
    ck_assert_str_eq(call->op, "invokevirtual Item.cost");
    ck_assert_uint_eq(call->line, 10);
    ck_assert_uint_eq(call->count, 100);
    ck_assert_uint_eq(rows_find(call->rows, "Book")->count, 70);
    ck_assert(rows_find(call->traps, "class_check"));
    ck_assert_uint_eq(branch->line, 300);
    ck_assert_uint_eq(branch->taken, 30);
    ck_assert_uint_eq(branch->count, 100);
}
END_TEST

TEST(tables_that_do_not_fit_are_refused)
{
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    assert_refused(make_jvm(AT_METHOD_DATA), "they lack Method::_method_data");
    fake_jvm_set(jvm, 0, AT_VM_MAJOR, 99);
    assert_refused(jvm, "it is of JDK 99");
    fake_jvm_put(jvm, FAKE_BASE, 1, 0);
    assert_refused(jvm, "no 64-bit");
}
END_TEST

TEST(a_list_of_classes_in_a_circle_ends)
{
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    fake_jvm_set(jvm, jvm->book, AT_CLASS_NEXT, jvm->shop);
    assert_refused(jvm, "its list of classes cannot be read");
}
END_TEST

TEST_LOOP(a_profile_that_does_not_fit_its_code_gives_no_site, 4)
{
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    if (_i == 0)
        fake_jvm_set(jvm, jvm->data, AT_DATA_METHOD, jvm->shop);
    if (_i == 1)
        fake_jvm_set(jvm, jvm->call_record, AT_RECORD_BCI, 2);
    if (_i == 2)
        fake_jvm_set(jvm, jvm->call_record, AT_RECORD_BCI, 7);
    if (_i == 3)
        fake_jvm_set(jvm, jvm->data, AT_DATA_RECORDS_SIZE, 72);
    assert_refused(jvm, "1 of 1 methods cannot be read");
}
END_TEST

TEST(a_receiver_that_is_no_loaded_class_has_no_row)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    fake_jvm_set(jvm, jvm->shop, AT_CLASS_NEXT, jvm->book);
    assert_ok(read_jvm(jvm, &profile));
    row_list rows = profiling_info_site_at(profile_find(&profile, PRICE), 1)->rows;
    ck_assert_uint_eq(rows.length, 1);
    ck_assert_str_eq(rows.items[0].name, "Book");
}
END_TEST

static void unload_shop_once_it_is_read(struct fake_jvm *jvm, uint64_t address)
{
    if (jvm->call_record - address < REMOTE_PAGE)
        fake_jvm_set(jvm, jvm->loader, AT_LOADER_CLASSES, jvm->toy);
}

TEST(a_class_that_is_unloaded_meanwhile_is_left_out)
{
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    jvm->on_read = unload_shop_once_it_is_read;
    assert_refused(jvm, "it has profiled no method");
}
END_TEST

static uint64_t samples_at(const struct profile *samples, const char *method, int32_t line)
{
    const struct profiling_info *info = profile_find(samples, method);
    return info ? sections_total(sections_at(info->sections, SECTION_TIME, line), KEY_RUNNING) /
                      SAMPLE_MICROSECONDS
                : 0;
}

TEST_LOOP(time_goes_to_the_innermost_included_line, 2)
{
    struct fake_jvm *jvm = make_jvm(VM_FACT_COUNT);
    const char *glob = _i ? "Shop.*" : "*";
    const struct selection selection = {.include = {&glob, 1}};
    const struct code_sample taken[] = {{jvm->inlined_code, 0},
                                        {jvm->own_code, jvm->inlined_code},
                                        {jvm->stub_code, jvm->own_code},
                                        {jvm->own_code + 1, 0},
                                        {1, jvm->own_code}};
    CLEANUP(vm_deinit) struct vm vm = fake_jvm_vm(jvm);
    CLEANUP(live_stacks_deinit) struct live_stacks stacks = {&selection, .reader.symbols.vm = &vm};
    CLEANUP(profile_deinit) struct profile samples = {0};
    assert_ok(vm_open(&vm, FAKE_BASE));
    for (size_t i = 0; i < LENGTH_OF(taken); i++)
        assert_ok(live_stacks_add(&stacks, taken[i]));
    assert_ok(live_stacks_finish(&stacks, &samples));
    ck_assert_uint_eq(samples_at(&samples, "Book.cost()int", 10), _i ? 0 : 1);
    ck_assert_uint_eq(samples_at(&samples, PRICE, 10), _i ? 1 : 0);
    ck_assert_uint_eq(samples_at(&samples, PRICE, 300), 2);
    ck_assert_uint_eq(samples_at(&samples, PRICE, WHOLE), 1);
    ck_assert_uint_eq(sections_total(samples.header.sections, KEY_RUNNING), SAMPLE_MICROSECONDS);
}
END_TEST
