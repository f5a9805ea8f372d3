#include "support/profiles.h"

#include "load/load.h"

#define RULE "------------------------------------------------------------------------\n"
#define END RULE "Total MDO size: 1 bytes\n"
#define M "Bell.ring()void"
#define CALL "0 invokevirtual 7 <Tone.play()V> \n  0   bci: 0    VirtualCallData     "
#define CHECK "0 instanceof 7 <Tone>\n  0   bci: 0    ReceiverTypeData    "
#define BRANCH                                                                                     \
    "0 ifeq 9\n  0   bci: 0    BranchData   taken(30) displacement(8)\n      not taken(10)\n"

static const char *method(const char *header, const char *calls, const char *body)
{
    return formatted(
        RULE
        "%s\n  interpreter_invocation_count: 1\n  invocation_counter: %s\n  backedge_counter: 0\n"
        "  decompile_count: 0\n  mdo size: 400 bytes\n\n%s",
        header, calls, body);
}

static const char *dump(const char *body)
{
    return formatted("%s" END, method("Bell::ring()V", "5000", body));
}

static const struct site *only_site(const char *body)
{
    const struct profiling_info *info = method_named(loaded(dump(body)), M);
    ck_assert_uint_eq(info->sites.length, 1);
    return info->sites.items;
}

TEST(a_branch_counts_both_arms)
{
    const struct site *site = only_site(BRANCH "3 return\n");
    ck_assert_uint_eq(site->count, 40);
    ck_assert_uint_eq(site->taken, 30);
    ck_assert_str_eq(site->op, "ifeq");
}
END_TEST

TEST(the_default_arm_moves_to_the_end)
{
    const char *text = rendered(
        render_baseline, loaded(dump("0 fast_linearswitch 40 2  -5:28, 70:30\n  0   bci: 0 "
                                     "MultiBranchData default_count(1) displacement(8)\n"
                                     " count(20) displacement(8)\n count(300) displacement(8)\n"
                                     "28 tableswitch 9 3 3  3:44 (delta: 40)\n  64  bci: 28 "
                                     "MultiBranchData default_count(2) displacement(8)\n"
                                     " count(5) displacement(8)\n")));
    assert_contains(text, "#0: 321 (Arms: -5 20 | 70 300 | default 1) lookupswitch");
    assert_contains(text, "#28: 7 (Arms: 3 5 | default 2) tableswitch");
    assert_contains(text, "code_size=48");
}
END_TEST

TEST(a_count_beside_full_rows_is_megamorphic)
{
    const struct site *site =
        only_site(CALL "count(50) nonprofiled_count(0) entries(2)\n 'A'(10 0.1)\n 'b/B'(40 0.4)\n");
    ck_assert_uint_eq(site->count, 100);
    ck_assert_uint_eq(site_morphism(site), 3);
    ck_assert_uint_eq(site_other(site), 50);
    ck_assert_str_eq(site->rows.items[0].name, "b.B");
}
END_TEST

TEST(a_count_beside_free_rows_is_a_statically_bound_call)
{
    const struct site *site = only_site(CALL "count(5) entries(1)\n 'A'(95 1.00)\n");
    ck_assert_uint_eq(site->count, 100);
    ck_assert_uint_eq(site_morphism(site), 1);
    ck_assert_uint_eq(site_other(site), 0);
}
END_TEST

TEST_LOOP(the_width_is_read_from_the_size_of_a_record, 2)
{
    /* Eight rows: 8 + 8 + 8 * 16 bytes with 64-bit cells, and 8 + 4 + 8 * 8 with 32-bit ones. */
    const struct profile *profile =
        loaded(dump(formatted(BRANCH "3 invokevirtual 7 <Tone.play()V>\n %d bci: 3 VirtualCallData "
                                     "count(9) entries(2)\n 'A'(5 0.3)\n 'B'(5 0.3)\n"
                                     "6 goto 0\n %d bci: 6 JumpData taken(1) displacement(-8)\n",
                              _i ? 20 : 32, _i ? 96 : 176)));
    ck_assert_uint_eq(profile->header.producer.type_width, 8);
    ck_assert_uint_eq(site_morphism(site_at(profile, M, 3)), 2);
}
END_TEST

TEST(an_old_type_check_counts_failures_downward_and_its_ratios_are_ignored)
{
    const struct site *site = only_site(
        CHECK "count(4294967196) nonprofiled_count(0) entries(2)\n 'A'(60 inf)\n 'B'(40 -1.01)\n");
    ck_assert_uint_eq(site->failed, 100);
    ck_assert_uint_eq(site->count, 100);
    ck_assert_uint_eq(site_morphism(site), 2);
}
END_TEST

TEST(a_new_type_check_counts_overflow)
{
    const struct site *site =
        only_site("   " CHECK "count(100) entries(2)\n 'A'(60 0.3)\n 'B'(40 0.2)\n");
    ck_assert_uint_eq(site->count, 200);
    ck_assert_uint_eq(site_morphism(site), 3);
}
END_TEST

TEST(flags_depend_on_the_jdk_and_exceptions_may_be_unknown)
{
    ck_assert_int_eq(only_site(CHECK "flags(1) count(0) entries(0)\n")->null_seen, TRI_TRUE);
    ck_assert_int_eq(only_site(CHECK "count(0) entries(0)\n")->null_seen, TRI_FALSE);
    const char *old_trap = "0 iaload\n 0 bci: 0 BitData trap(range_check) flags(2) \n";
    const char *new_trap = replaced(old_trap, "0 iaload", "   0 iaload");
    ck_assert_int_eq(only_site(old_trap)->exception_seen, TRI_TRUE);
    ck_assert_int_eq(only_site(new_trap)->exception_seen, TRI_UNKNOWN);
    ck_assert_int_eq(only_site(replaced(new_trap, "(2)", "(8)"))->exception_seen, TRI_TRUE);
    ck_assert_int_eq(profiling_info_get_exception_seen(method_named(loaded(dump(old_trap)), M), 1),
                     TRI_FALSE);
    ck_assert_int_eq(profiling_info_get_exception_seen(method_named(loaded(dump(BRANCH)), M), 0),
                     TRI_UNKNOWN);
}
END_TEST

TEST(a_trap_has_a_reason_and_no_count)
{
    const struct profile *profile =
        loaded(dump(replaced(BRANCH, "Data ", "Data trap(unstable_if recompiled)")));
    uint64_t count;
    ck_assert_str_eq(site_at(profile, M, 0)->traps.items[0].name, "unstable_if");
    ck_assert(!profiling_info_get_deoptimization_count(method_named(profile, M), "UnreachedCode",
                                                       &count));
    ck_assert_int_eq(profile->header.producer.mode, MODE_TIERED);
}
END_TEST

TEST(the_vms_own_exceptions_are_counted_from_their_constructors)
{
    const char *text =
        formatted("%s" END, method("java.lang.ArithmeticException::<init>(Ljava/lang/String;)V",
                                   "700", "0 return\n"));
    assert_contains(rendered(render_baseline, loaded(text)),
                    "1 run, thrown ArithmeticException 700.\n");
}
END_TEST

TEST(a_stuck_counter_marks_the_method)
{
    ck_assert(
        method_named(loaded(formatted("%s" END, method("Bell::ring()V", "1073741824", BRANCH))), M)
            ->wrapped);
    ck_assert(!method_named(loaded(dump(BRANCH)), M)->wrapped);
    ck_assert_uint_eq(only_site(replaced(BRANCH, "(30)", "(-2)"))->taken, 4294967294);
}
END_TEST

TEST(sites_need_not_add_up)
{
    ck_assert_uint_eq(only_site(replaced(BRANCH, "(30)", "(900000)"))->count, 900010);
}
END_TEST

TEST(columns_may_run_together_and_extra_lines_are_no_receivers)
{
    const struct site *site = only_site(
        "1666 invokevirtual 7 <Tone.play()V>\n10016bci: 1666VirtualCallData count(0) entries(1)\n"
        " 'A'(9 1.00)\n method_entries(1)\n {method} {0x7f} 'play' '()V' in 'b/A'(9 1.00)\n"
        " argument types 0: stack(1) 'Z'\n return type 'Y'\n"
        "bci: 0 ParametersTypeData\n parameter types 0: stack(0) 'X'\n");
    ck_assert_int_eq(site->index, 1666);
    ck_assert_uint_eq(site->rows.length, 1);
    ck_assert_str_eq(site->callees.items[0].name, "b.A.play()void");
}
END_TEST

TEST(rewritten_opcodes_and_pool_numbers_are_no_part_of_the_code)
{
    static const char *const forms[] = {
        "0 fast_aaccess_0\n1 fast_agetfield 9 <Bell.tone/La/Tone;> \n4 fast_aldc hi\n6 "
        "invokehandle 3 <H.invoke()V> \n"
        " 0 bci: 6 CounterData count(1)\n9 fast_iload2 #4\n11 return_register_finalizer\n",
        "   0 aload_0\n   1 nofast_getfield 77 <Bell.tone:La/Tone;> \n   4 ldc \"hi\"\n   6 "
        "invokevirtual 5 <H.invoke()V> \n"
        " 0 bci: 6 CounterData count(1)\n   9 iload #4\n  11 return\n"};
    uint32_t hash = method_named(loaded(dump(forms[0])), M)->code_hash;
    ck_assert_uint_eq(method_named(loaded(dump(forms[1])), M)->code_hash, hash);
    ck_assert_uint_ne(method_named(loaded(dump(replaced(forms[1], "tone:", "hum:"))), M)->code_hash,
                      hash);
    ck_assert_str_eq(only_site(forms[0])->op, "invokevirtual H.invoke");
}
END_TEST

TEST_LOOP(a_string_constant_may_look_like_anything, 4)
{
    const char *constants[] = {
        "x\n7 ifeq 20\n  0   bci: 7    BranchData   taken(7) displacement(8)\n",
        "\n" END "\xc0\x80\xed\xa0\xbd", formatted("\n%s", method("Fake::m()V", "1", "")),
        "x\n2 nop\n"};
    const struct profile *profile = loaded(
        dump(formatted("0 fast_aldc %s\n2 ifeq 9\n 0 bci: 2 BranchData taken(1) displacement(8)\n"
                       " not taken(2)\n5 return\n",
                       constants[_i])));
    ck_assert_uint_eq(profile->methods.length, 1);
    ck_assert_uint_eq(profile->methods.items[0].sites.length, 1);
    ck_assert_uint_eq(site_at(profile, M, 2)->count, 3);
}
END_TEST

TEST(the_programs_own_output_is_skipped)
{
    const char *clean = dump(BRANCH),
               *noisy = formatted(RULE "3 bells\nTotal MDO size: 9\nno newline%sbye\n", clean);
    ck_assert_str_eq(rendered(render_yaml, loaded(noisy)), rendered(render_yaml, loaded(clean)));
}
END_TEST

TEST(headers_have_modifiers_and_odd_names)
{
    const char *header = "static final synchronized a.B$C::has (a) 'b' \\u5408([[ILa/D;J)[La/E;";
    const struct profile *profile = loaded(formatted("%s" END, method(header, "1", "0 return\n")));
    ck_assert_str_eq(profile->methods.items[0].name, "a.B$C.has (a) 'b' 合(int[][],a.D,long)a.E[]");
}
END_TEST

TEST(arrays_are_spelled_as_in_java)
{
    assert_contains(
        rendered(render_baseline,
                 loaded(dump(CHECK "count(0) entries(3)\n 'a/B'[][](3 0.5)\n {type array int}(2 "
                                   "0.3)\n {type array long}[](1 0.2)\n"))),
        "a.B[][] 3 | int[] 2 | long[][] 1");
}
END_TEST

TEST(one_name_from_two_loaders_is_one_method_and_two_types)
{
    const char *one =
        method("Bell::ring()V", "5000", CALL "count(0) entries(2)\n 'A'(1 0.3)\n 'A'(2 0.7)\n");
    const struct profile *profile = loaded(formatted("%s%s" END, one, one));
    ck_assert_uint_eq(profile->methods.length, 1);
    ck_assert_uint_eq(profile->header.runs, 1);
    assert_contains(rendered(render_baseline, profile), "#0: 6 (Bimorphic: A 4 | A#2 2)");
}
END_TEST

TEST_LOOP(lambdas_are_named_after_their_targets, 3)
{
    static const char *const rows[] = {"$#", "$#+0x00007f00000000#0", "+0x00000000680000#0"};
    static const char *const headers[] = {"$#/0x00000008000000#0", "$#/0x00007f00000000#0",
                                          "/0x00000000680000#0"};
    const char *text =
        formatted("%s%s%s" END,
                  method("Bell::ring()V", "1",
                         formatted(CALL "count(0) entries(3)\n 'Bell$$Lambda%s'(30 0)\n "
                                        "'Bell$$Lambda%s'(20 0)\n 'Bell$$Lambda%s'(1 0)\n",
                                   replaced(rows[_i], "#", "4"), replaced(rows[_i], "#", "5"),
                                   replaced(rows[_i], "#", "6"))),
                  method(formatted("Bell$$Lambda%s::play()V", replaced(headers[_i], "#", "4")), "1",
                         "0 invokestatic 2 <Bell.lambda$ring$0()V>\n"),
                  method(formatted("Bell$$Lambda%s::play()V", replaced(headers[_i], "#", "5")), "1",
                         "0 invokevirtual 2 <java/lang/Integer.intValue()I>\n3 invokestatic 3 "
                         "<java/lang/Math.abs(I)I>\n"
                         "6 invokestatic 4 <java/lang/Integer.valueOf(I)Ljava/lang/Integer;>\n"));
    const char *baseline = rendered(render_baseline, loaded(text));
    assert_contains(baseline, "(Megamorphic: Bell$$Lambda@lambda$ring$0 30 | "
                              "Bell$$Lambda@Math::abs 20 | Bell$$Lambda 1)");
    assert_contains(baseline, "Profile data for Bell$$Lambda@lambda$ring$0.play()void");
}
END_TEST

TEST(a_capturing_lambda_is_named_after_its_body)
{
    const char *text =
        formatted("%s%s%s" END,
                  method("static Bell$$Lambda$4/0x0000000800000040::get$Lambda(I)LTone;", "1",
                         "0 invokespecial 2 <Bell$$Lambda$4.<init>(I)V>\n"),
                  method("Bell$$Lambda$4/0x0000000800000040::<init>(I)V", "1",
                         "0 invokespecial 2 <java/lang/Object.<init>()V>\n"),
                  method("Bell$$Lambda$4/0x0000000800000040::play()V", "1",
                         "0 invokestatic 2 <Bell.lambda$ring$0(I)V>\n"));
    assert_contains(rendered(render_baseline, loaded(text)),
                    "Profile data for Bell$$Lambda@lambda$ring$0.play()void");
}
END_TEST

TEST(a_proxy_loses_its_numbers)
{
    const struct site *site = only_site(CALL "count(0) entries(3)\n 'jdk/proxy2/$Proxy17'(30 0)\n "
                                             "'v2/$Proxy3'(20 0)\n 'Bell$Proxy3'(10 0)\n");
    ck_assert_str_eq(site->rows.items[0].name, "jdk.proxy.$Proxy");
    ck_assert_str_eq(site->rows.items[1].name, "v2.$Proxy");
    ck_assert_str_eq(site->rows.items[2].name, "Bell$Proxy3");
}
END_TEST

TEST(the_wrong_operand_that_jdk_21_prints_is_ignored)
{
    const char *form = "0 invokedynamic %s\n  0   bci: 0    CounterData   count(9)\n5 return\n";
    const struct profiling_info *before = method_named(
                                    loaded(dump(replaced(form, "%s", "7 <Tone.play()V>"))), M),
                                *after = method_named(
                                    loaded(dump(replaced(form, "%s", "9 <Tone.stop()V>"))), M);
    ck_assert_str_eq(before->sites.items->op, "invokedynamic");
    ck_assert_uint_eq(before->code_hash, after->code_hash);
}
END_TEST

TEST(a_log_file_gives_its_settings_and_loses_its_markup)
{
    const struct profile *profile = loaded(file_contents("tests/fixtures/logged-25.log").start);
    const struct site *site = site_at(profile, "Bell.<clinit>()void", 2);
    ck_assert_int_eq(profile->header.producer.mode, MODE_LEVEL3);
    ck_assert_uint_eq(profile->header.producer.type_width, 8);
    ck_assert_str_eq(profile->header.class_path.items[1], "lib/a&b.jar");
    ck_assert_uint_eq(site_morphism(site), 2);
    ck_assert_int_eq(profile->methods.items[0].exception_seen, TRI_FALSE);
}
END_TEST

TEST(two_dumps_in_a_file_are_two_runs)
{
    const struct profile *profile = loaded(formatted("%sbetween\n%s", dump(BRANCH), dump(BRANCH)));
    ck_assert_uint_eq(profile->header.runs, 2);
    ck_assert_uint_eq(site_at(profile, M, 0)->count, 80);
}
END_TEST

TEST(two_logs_in_a_file_are_two_runs)
{
    const char *log = file_contents("tests/fixtures/logged-25.log").start;
    ck_assert_uint_eq(site_at(loaded(formatted("%s%s", log, log)), "Bell.<clinit>()void", 2)->count,
                      10000);
}
END_TEST

TEST(a_dump_cut_before_its_last_line_is_refused)
{
    const char *text = dump(BRANCH "3 fast_aldc s\n5 invokevirtual 7 <T.p()V>\n 32 bci: 5 "
                                   "VirtualCallData count(0) entries(1)\n 'A'(1 1.0)\n");
    for (size_t length = 0; length < strlen(text) - strlen(" 1 bytes\n"); length++)
        assert_error(load_bytes_error(text, length), "input");
    assert_error(load_error(replaced(text, "Total MDO size: 1 bytes\n", "")), "cut off");
}
END_TEST

TEST(damage_is_reported_with_its_line)
{
    assert_error(load_error(dump(replaced(BRANCH, "(30)", "(3x)"))), "input:10:");
    assert_error(load_error(dump(replaced(BRANCH, "0 ifeq 9\n", ""))), "not under its bytecode");
    assert_error(load_error(dump("0 ifeq 9\n not taken(1)\n")), "lines are missing");
    assert_error(load_error(dump("5 nop\n2 nop\n")), "bytecode 2 follows 5");
    assert_error(load_error(dump(CALL "count(0) entries(2)\n 'A'(1 1.0)\n3 return\n")),
                 "expected a row");
    assert_error(load_error(replaced(dump(BRANCH), "::ring()V", "::ring")), "input:2:1:");
}
END_TEST

TEST(real_dumps_of_two_jdks_agree)
{
    const struct profile *old_jdk = loaded(file_contents("tests/fixtures/tokens-17.txt").start);
    const struct profile *new_jdk = loaded(file_contents("tests/fixtures/tokens-25.txt").start);
    ck_assert_str_eq(findings(diffed(old_jdk, new_jdk, NULL)), "");
    FOR_EACH (info, old_jdk->methods) {
        if (!strstr(info->name, "$$Lambda"))
            ck_assert_uint_eq(method_named(new_jdk, info->name)->code_hash, info->code_hash);
    }
}
END_TEST

TEST(flags_with_an_address_need_no_blank_after_them)
{
    const struct site *site =
        only_site(CHECK "flags(1) 0x7f0c3440/1count(0) entries(1)\n 'A'(9 1.00)\n");
    ck_assert(site->null_seen == TRI_TRUE && site->count == 9);
    site =
        only_site("0 ifeq 9\n 0 bci: 0 BranchData trap(unstable_if) flags(16) 0x7f0c/1\n"
                  "   taken(30) displacement(8)\n   not taken(10)\n   left  'A'\n   right  none\n");
    ck_assert(site->taken == 30 && site->count == 40 && rows_find(site->traps, "unstable_if"));
    assert_error(load_error(dump(CHECK "flags(1) 0x7f0c count(0) entries(0)\n")), "ADDRESS/OFFSET");
}
END_TEST

TEST(an_array_store_is_a_type_check_and_an_array_load_keeps_its_traps)
{
    const struct site *site =
        only_site("0 aastore\n 0 bci: 0 ArrayStore    flags(1) 0x7f0c/1\n  array    'A'[]\n"
                  "  element (null seen)  count(0) entries(2)\n 'A'(9 0.90)\n 'B'(1 0.10)\n");
    ck_assert(site_is_type_check(site) && site->null_seen == TRI_TRUE && site->count == 10 &&
              site->rows.length == 2);
    const char *load = "0 aaload\n 0 bci: 0 ArrayLoad  %s\n  array  'A'[]\n  element  'A'\n";
    ck_assert(
        rows_find(only_site(replaced(load, "%s", "trap(range_check) "))->traps, "range_check"));
    ck_assert_uint_eq(method_named(loaded(dump(replaced(load, "%s", ""))), M)->sites.length, 0);
}
END_TEST

static struct profile *loaded_with_warnings(const char *text, bool may_be_partial,
                                            struct profile *profile)
{
    CLEANUP(input_deinit) struct input input = {0};
    assert_ok(input_from_bytes(&input, "input", text, strlen(text)));
    input.may_be_partial = may_be_partial;
    assert_ok(load_input(&input, test_warnings(), profile));
    return profile;
}

TEST(a_record_that_is_not_known_is_named_once)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    loaded_with_warnings(
        dump(BRANCH "3 iaload\n 32 bci: 3 BranchDataPlus count(1)\n not taken(1)\n4 iaload\n 48 "
                    "bci: 4 BranchDataPlus count(1)\n"
                    "--- Extra data:\n 64 bci: 0 ArgInfoData  0x0\n"),
        false, &profile);
    ck_assert_str_eq(test_warnings_text(), "input:13:2: records of the kind 'BranchDataPlus' are "
                                           "not known to this release, and are left out\n");
    ck_assert_uint_eq(method_named(&profile, M)->sites.length, 1);
}
END_TEST

static const char *const ends_of_a_paste[] = {"", "3 return", "3 ldc \"text\"\n",
                                              "3 return\n```\nAny ideas?\n", ("3 return\n" RULE)};

TEST_LOOP(one_pasted_block_loads_on_request_and_is_marked, LENGTH_OF(ends_of_a_paste))
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *block = method("Bell::ring()V", "5000", BRANCH) + strlen(RULE),
               *paste = formatted("This is slow:\n```\n%s%s", block, ends_of_a_paste[_i]);
    assert_contains(rendered(render_baseline, loaded_with_warnings(paste, true, &profile)),
                    "Source: hotspot | partial");
    ck_assert_uint_eq(site_at(&profile, M, 0)->taken, 30);
    ck_assert(!(method_named(&profile, M)->known & INFO_HAS_CODE_HASH) == !strstr(paste, RULE));
    assert_error(load_error(paste), "profdump --partial");
}
END_TEST

TEST(what_a_partial_side_lacks_is_not_judged)
{
    CLEANUP(profile_deinit) struct profile part = {0};
    const char *body = replaced(replaced(BRANCH, "(30)", "(3000)"), "(10)", "(1000)");
    const struct profile *whole =
        loaded(formatted("%s%s", method("Bell::hang()V", "90000", "0 return\n"), dump(body)));
    loaded_with_warnings(method("Bell::ring()V", "5000", replaced(body, "(1000)", "(9000)")), true,
                         &part);
    for (int is_back = 0; is_back < 2; is_back++) {
        const struct diff *diff = diffed(is_back ? &part : whole, is_back ? whole : &part, NULL);
        ck_assert_str_eq(findings(diff), "change branch 0");
        assert_contains(diff->findings.remarks.items[diff->findings.remarks.length - 1],
                        "only a part of a dump");
    }
}
END_TEST

TEST(pasted_blocks_need_no_separator_between_them)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *paste = formatted("%s...\n\n%s", method("Bell::hang()V", "900", BRANCH),
                                  method("Bell::ring()V", "5000", BRANCH) + strlen(RULE));
    ck_assert_uint_eq(loaded_with_warnings(paste, true, &profile)->methods.length, 2);
    ck_assert_uint_eq(site_at(&profile, M, 0)->taken, 30);
    assert_error(load_error(paste), "profdump --partial");
}
END_TEST
