#include "support/profiles.h"

#include "family/jvm/record/loaded.h"
#include "family/v8/record/loaded.h"
#include "model/combine.h"
#include "model/run_facts.h"

#include <limits.h>
#include <stdlib.h>

static const char *real(const char *path)
{
    char result[PATH_MAX];
    ck_assert(realpath(path, result));
    return formatted("%s", result);
}

static const char *entry(const char *name, const char *source, const char *ending)
{
    return formatted("%s source: %s\n klass: 0x10 super: 0x0 loader: [loader data: 0x2]%s\n", name,
                     source, ending);
}

static void note_classes(const char *text, struct profile *profile)
{
    CLEANUP(class_log_deinit) struct class_log log = {0};
    CLEANUP(loaded_code_deinit) struct loaded_code code = {0};
    assert_ok(class_log_read(&log, slice_of(text)));
    assert_ok(jvm_add_loaded(&log, &code));
    assert_ok(loaded_code_note(&code, profile));
}

static const struct {
    const char *name, *source, *ending;
    enum tristate is_same;
} additions[] = {
    {"a.B", "file:/elsewhere/", " checksum: 1", TRI_TRUE},
    {"a.B$MockitoMock$x7", "file:/app/", " checksum: 2", TRI_TRUE},
    {"jdk.proxy1.$Proxy0", "__dynamic_proxy__", " checksum: 2", TRI_TRUE},
    {"javax.sql.RowSet", "jrt:/java.sql", " checksum: 2", TRI_TRUE},
    {"a.C", "jrt:/com.app", " checksum: 2", TRI_FALSE},
    {"a.C", "__JVM_DefineClass__", " checksum: 2", TRI_FALSE},
    {"a.C", "shared objects file (top)", "", TRI_UNKNOWN},
};

TEST_LOOP(a_class_counts_unless_it_is_the_jdks_or_generated, LENGTH_OF(additions))
{
    CLEANUP(profile_deinit) struct profile old = {0};
    CLEANUP(profile_deinit) struct profile new = {0};
    const char *first = entry("a.B", "file:/app/", " checksum: 1"),
               *added = entry(additions[_i].name, additions[_i].source, additions[_i].ending);
    note_classes(first, &old);
    note_classes(formatted("%s%s", added, first), &new);
    ck_assert(profiles_share_digest(&old.header, &new.header, KEY_LOADED) == additions[_i].is_same);
}
END_TEST

TEST(a_supertype_that_is_not_logged_yet_leaves_the_digest_known)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    note_classes(replaced(entry("a.B", "file:/app/", " checksum: 1"), "super: 0x0", "super: 0x8"),
                 &profile);
    ck_assert(profiles_share_digest(&profile.header, &profile.header, KEY_LOADED) == TRI_TRUE);
}
END_TEST

TEST(the_files_of_all_runs_are_listed_once_by_their_real_paths)
{
    CLEANUP(profile_deinit) struct profile total = {0};
    CLEANUP(profile_deinit) struct profile part = {0};
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    CLEANUP(loaded_code_deinit) struct loaded_code code = {0};
    const char *root = real("."),
               *text = formatted("v8-version,1,2,3,4,0\nscript-source,1,%s/examples/tolls.js,1\n"
                                 "script-source,2,file://%s/examples/tolls.js?2,1\n",
                                 root, root);
    note_classes(entry("Tolls", formatted("file:%s/src/../build/examples/", root), " checksum: 1"),
                 &total);
    assert_ok(v8_log_read(&(struct input){"log", .text = slice_of(text)}, &log));
    assert_ok(v8_add_loaded(&log, &code));
    assert_ok(loaded_code_note(&code, &part));
    assert_ok(combine_append(&total, &part));
    ck_assert_uint_eq(total.loaded.length, 2);
    ck_assert(names_contain(total.loaded, real("build/examples/Tolls.class")));
    ck_assert(names_contain(total.loaded, real("examples/tolls.js")));
}
END_TEST
