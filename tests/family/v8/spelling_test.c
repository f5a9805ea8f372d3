/* How V8 spells paths and names in its log, as seen on node 20 and 26. */
#include "support/profiles.h"

#include "family/v8/family.h"

/* A function at line 3 that has one access and one deoptimization. */
static const char *log_with(const char *url, const char *deoptimized_url, const char *name)
{
    return formatted("v8-version,11,3,244,8,-node.38,0\n"
                     "shared-library-end\n"
                     "code-creation,Eval,10,1,0x100,5, %s:1:1,0x10,~\n"
                     "code-creation,JS,10,2,0x200,5,%s %s:3:2,0x20,~\n"
                     "LoadIC,0x201,3,3,9,0,1,0x900,x,,\n"
                     "code-creation,JS,13,4,0x300,9,%s %s:3:2,0x20,*\n"
                     "code-deopt,5,9,0x300,-1,8,deopt-eager,<%s:3:9>,wrong map\n",
                     url, name, url, name, url, deoptimized_url);
}

static void assert_whole(const char *log, const char *name)
{
    const struct profiling_info *info = method_named(loaded(log), name);
    ck_assert(info->line == 3 && info->sites.length == 2);
    ck_assert_str_eq(info->sites.items[0].op, "load x");
    ck_assert_str_eq(info->deoptimizations.items[0].name, "wrong map");
}

static const char *const paths[][3] = {
    {"jos\\xe9/a.js", "jos\\xc3\\xa9/a.js", "josé/a.js"},
    {"\\ud83d\\ude00\\x2C a:1 /b.js", "\\xf0\\x9f\\x98\\x80\\x2C a:1 /b.js", "😀, a:1 /b.js"},
    {"\\xc3\\xa9.js", "\\xc3\\x83\\xc2\\xa9.js", "Ã©.js"},
    {"a inlined at b.js", "a inlined at b.js", "a inlined at b.js"},
};

TEST_LOOP(a_path_is_one_script_however_it_is_spelled, LENGTH_OF(paths))
{
    assert_whole(log_with(paths[_i][0], paths[_i][1], "f"), formatted("%s:f", paths[_i][2]));
}
END_TEST

static const char *const names[] = {"GET /users", "é,😀",    "a,b,c,d,e,f,g,h",
                                    "a\n\nb",     "a\\x41", " a"};

TEST_LOOP(a_function_may_have_any_name, LENGTH_OF(names))
{
    assert_whole(log_with("/app/a b.js", "/app/a b.js", names[_i]),
                 formatted("/app/a b.js:%s", names[_i]));
}
END_TEST
