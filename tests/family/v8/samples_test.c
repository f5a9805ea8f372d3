#include "support/profiles.h"

#include "family/v8/profile/samples.h"
#include "family/v8/script/parser.h"
#include "record/sample.h"

/*
 * The source is:
 *
 *     function leaf(a) {
 *       return a.x;
 *     }
 *     function hot(a) {
 *       leaf(a);
 *       a.map(x => x, y => y);
 *     }
 *     hot([]);
 *
 * The optimized code of hot() at 0x5000 has leaf() inlined from 0x5010 to 0x5020.
 */
static const char code[] =
    "v8-version,11,3,244,8,-node.38,0\n"
    "code-creation,Builtin,2,1,0x100,16,ArrayMap\n"
    "code-creation,Builtin,2,1,0x200,16,LoadIC_Megamorphic\n"
    "code-creation,Builtin,2,1,0x300,16,InterpreterEntryTrampoline\n"
    "code-creation,RegExp,3,1,0x400,16,a+b\n" /* not in the source, so it is data */
    "code-creation,RegExp,3,1,0x600,16,a.x\n"
    "code-creation,JS,10,1,0x500,16,spawnSync node:internal/child_process:9:1,0xa9,~\n"
    "function,preparse-resolution,7,13,34,0.1,1,leaf\n"
    "function,parse,7,72,78,0.1,1,arrow function\n"
    "function,parse,7,80,86,0.1,1,arrow function\n"
    "function,preparse-resolution,7,47,90,0.1,1,hot\n"
    "script-source,7,a.js,function leaf(a) {\\n  return a.x;\\n}\\nfunction hot(a) {\\n  "
    "leaf(a);\\n"
    "  a.map(x => x\\x2C y => y);\\n}\\nhot([]);\\n\n"
    "code-creation,JS,10,1,0x1000,16, a.js:1:1,0xa0,~\n"
    "code-source-info,0x1000,7,0,100,C0O0C4O91,,\n"
    "code-creation,JS,10,1,0x2000,16,hot a.js:4:13,0xa1,~\n"
    "code-source-info,0x2000,7,47,90,C0O55C8O68,,\n"
    "code-creation,JS,10,1,0x3000,16,leaf a.js:1:14,0xa2,~\n"
    "code-source-info,0x3000,7,13,34,C0O30,,\n"
    "code-creation,JS,10,1,0x4000,16, a.js:6:17,0xa3,~\n"
    "code-source-info,0x4000,7,80,86,C0O85,,\n"
    "sfi-move,0xa2,0xb2\n"
    "code-creation,JS,13,1,0x5000,64,hot a.js:4:13,0xa1,*\n"
    "code-source-info,0x5000,7,47,90,C0O47C16O30I0C32O68C48O89,F0O55,S0xb2\n";

static struct error *tally_log(const char *text, const struct selection *selection,
                               struct profile *profile)
{
    CLEANUP(v8_log_deinit) struct v8_log log = {.keeps_stacks = true};
    CLEANUP(parser_deinit) struct parser parser = {0};
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    TRY(v8_log_read(&(struct input){"log", .text = slice_of(text)}, &log));
    TRY(parser_add_trees(&parser, &log));
    TRY(v8_tally_samples(&log, selection, test_warnings(), &tally));
    return time_tally_finish(&tally, &v8_family, profile);
}

static const char *spell_entry(const char *method, const struct section_entry *entry)
{
    return formatted("%s:%d %s %s %d\n", method, MAX_OF(entry->index, 0), entry->key,
                     entry->name ? entry->name : "-", (int)entry->count);
}

/* A line for each entry. */
static const char *times_of(const char *ticks, const struct selection *selection)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *text = "";
    assert_ok(tally_log(formatted("%s%s", code, ticks), selection, &profile));
    FOR_EACH (entry, profile.header.sections)
        text = formatted("%s%s", text, spell_entry("", entry));
    FOR_EACH (method, profile.methods) {
        FOR_EACH (entry, method->sections)
            text = formatted("%s%s", text, spell_entry(method->name, entry));
    }
    return text;
}

/* Three samples outside the program, which make the usual interval 100. */
#define START "tick,0x9,100,0,0x0,5\ntick,0x9,200,0,0x0,5\ntick,0x9,300,0,0x0,5\n"

static const char *const charges[][2] = {
    {"tick,0x100,400,0,0x0,0,0x2008,0x1004\n", "a.js:hot:6 running ArrayMap 100\n"},
    {"tick,0x100,400,0,0x0,0,0x2008,0x1004\n", "a.js:<module>:8 callee a.js:hot 100\n"},
    {"tick,0x400,400,0,0x0,0,overflow,0x2008\n", "a.js:hot:6 running RegExp 100\n"},
    {"tick,0x600,400,0,0x0,0,0x2008\n", "a.js:hot:6 running RegExp: a.x 100\n"},
    {"tick,0x300,400,0,0x0,0,0x2000\n", "a.js:hot:5 running - 100\n"},
    /* Inlined code, and a return address that is the first of the next line. */
    {"tick,0x5010,400,0,0x0,0,0x1004\n", "a.js:leaf:2 running - 100\n"},
    {"tick,0x5010,400,0,0x0,0,0x1004\n", "a.js:hot:5 callee a.js:leaf 100\n"},
    {"tick,0x100,400,0,0x0,0,0x5030\n", "a.js:hot:6 running ArrayMap 100\n"},
    /* A built-in function without a frame, and one with. */
    {"tick,0x5010,400,0,0x0,0,0x1004\ntick,0x200,500,0,0x0,0,0x1004\n",
     "a.js:leaf:2 running LoadIC_Megamorphic 100\n"},
    {"tick,0x5010,400,0,0x0,0,0x1004\ntick,0x9,500,0,0x0,0,0x108,0x1004\n"
     "tick,0x100,600,0,0x0,0,0x1004\n",
     "a.js:<module>:8 running ArrayMap 200\n"},
    /* A namesake that never ran has taken the first name. */
    {"tick,0x9,400,0,0x0,0,0x4000,0x108,0x2008\n", "a.js:hot.<map>#2:6 running - 100\n"},
    {"tick,0x9,400,0,0x0,0,0x3000\ntick,0x9,500,0,0x0,1\n", "a.js:leaf:2 collector - 100\n"},
    /* A wait for a processor does not count, but one of the program's does. */
    {"tick,0x9,70000,0,0x0,0,0x3000\n", "a.js:leaf:2 running - 100\n"},
    {"tick,0x9,5300,0,0x0,7,0x3000\n", "a.js:leaf:2 waiting - 5000\n"},
    {"tick,0x9,400,1,0x9,6,0x500,0x3000\n",
     "a.js:leaf:2 waiting node:internal/child_process:spawnSync 100\n"},
    {"tick,0x9,900,0,0x0,8\nscript-source,8,proftools-preload-idle-650,0\n", ":0 waiting - 650\n"},
};

TEST_LOOP(a_sample_is_charged_to_the_line_that_causes_it, LENGTH_OF(charges))
{
    const char *times = times_of(formatted(START "%s", charges[_i][0]), &(struct selection){0});
    assert_contains(times, charges[_i][1]);
    assert_contains(times, ":0 running - 300\n");
}
END_TEST

TEST(an_excluded_function_is_charged_to_its_call)
{
    const char *glob = "*:leaf";
    assert_contains(times_of(START "tick,0x5010,400,0,0x0,0,0x1004\n",
                             &(struct selection){.exclude = {&glob, 1}}),
                    "a.js:hot:5 running a.js:leaf 100\n");
}
END_TEST

static const char *const damage[][3] = {
    {"0,0x1004\n", "0,0x10z4\n", "expected a stack of addresses"},
    {",400,", ",soon,", "expected a time"},
    {",0,0x0,0,0x1004", "", "expected more fields"},
    {"C16O30I0", "C16I0", "expected source positions"},
    {"S0xb2", "Sb2", "expected inlined functions"},
    {"7,13,34,0.1", "7,x,34,0.1", "expected a number"},
    /* Numbers that lead nowhere, or in a circle. */
    {"F0O55", "F0O55I0", NULL},
    {"F0O55", "F9O55", NULL},
    {"C16O30I0", "C16O999I9", NULL},
    {"7,80,86,C0", "7,800,860,C0", NULL},
    {"script-source,7", "script-source,6", NULL},
};

TEST_LOOP(a_damaged_log_is_an_error_or_harmless, LENGTH_OF(damage))
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    const char *text = formatted("%s" START "tick,0x5010,400,0,0x0,0,0x1004\n", code);
    struct error *error =
        tally_log(replaced(text, damage[_i][0], damage[_i][1]), &(struct selection){0}, &profile);
    if (damage[_i][2])
        assert_error(error, damage[_i][2]);
    else
        assert_ok(error);
}
END_TEST

static struct error *sample(const char *program, const char *argument, struct profile *profile)
{
    const char *command[] = {program, argument, NULL};
    return sample_command(&(struct record_options){.command = {command, argument ? 2 : 1},
                                                   .family = &v8_family,
                                                   .warnings = test_warnings()},
                          profile);
}

TEST(a_command_without_node_leaves_no_samples)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    assert_error(sample("true", NULL, &profile), "true left no samples: it started no node");
}
END_TEST

static const struct section_entry *longest_own_time(const struct profiling_info *method)
{
    const struct section_entry *longest = NULL;
    FOR_EACH (entry, method->sections) {
        if (strcmp(entry->key, KEY_CALLEE) != 0 && (!longest || entry->count > longest->count))
            longest = entry;
    }
    if (!longest)
        fail_test(method->name);
    return longest;
}

TEST(real_node_spends_its_time_on_the_known_lines)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    assert_ok(sample("node", "tests/family/v8/busy.mjs", &profile));
    const struct section_entry *search = longest_own_time(
                                   method_named(&profile, "tests/family/v8/busy.mjs:Text.search")),
                               *parse = longest_own_time(method_named(
                                   &profile, "tests/family/v8/busy.mjs:<anonymous>#2"));
    ck_assert_int_eq(search->index, 7);
    ck_assert_pstr_ne(search->name, NULL);
    ck_assert_int_eq(parse->index, 15);
}
END_TEST
