#include "family/jvm/classes/hierarchy.h"
#include "support/profiles.h"

#include "base/path.h"
#include "family/jvm/classes/class_body.h"
#include "family/jvm/classes/runtime_image.h"

#include <minizip/zip.h>
#include <stdio.h>
#include <zlib.h>

enum {
    PACKAGE = 0,
    PUBLIC = ACCESS_PUBLIC,
    ABSTRACT = ACCESS_PUBLIC | ACCESS_ABSTRACT,
    INTERFACE = ABSTRACT | ACCESS_INTERFACE,
    INHERITS = 0x10000, /* for a class that does not declare f() */
    OBJECT = 1          /* its address */
};

/* A class, which may declare one method: "f()int". Classes refer to each other by address. */
struct class_spec {
    const char *name;
    unsigned access, f, super, interfaces[2], loader, jdk;
    const char *source; /* if it is given, no file is written */
};

static struct buffer log_text, class_bytes;
static unsigned last_address;
static struct hierarchy *hierarchy;

static void put_u16s(const unsigned *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_bytes(&class_bytes, (uint8_t[]){(uint8_t)(values[i] >> 8), (uint8_t)values[i]}, 2);
}

#define PUT(...) put_u16s((unsigned[]){__VA_ARGS__}, LENGTH_OF(((unsigned[]){__VA_ARGS__})))

/* f() has 10 bytes of code, handlers at 8, 4 and 8, and @ForceInline after a nested annotation. */
static struct slice class_file(struct class_spec spec)
{
    static const char *const pool[] = {"f", "()I", "Code", "RuntimeVisibleAnnotations",
                                       "Ljdk/internal/vm/annotation/ForceInline;"};
    class_bytes.length = 0;
    PUT(0xcafe, 0xbabe, 0, 44 + (spec.jdk ? spec.jdk : 17), LENGTH_OF(pool) + 1);
    for (size_t i = 0; i < LENGTH_OF(pool); i++) {
        put_char(&class_bytes, CONSTANT_UTF8);
        PUT((unsigned)strlen(pool[i]));
        put_string(&class_bytes, pool[i]);
    }
    PUT(spec.access, 0, 0, 0, 0, spec.f != INHERITS);
    if (spec.f != INHERITS) {
        PUT(spec.f, 1, 2, 2);
        PUT(3, 0, 46, 1, 1, 0, 10, 0, 0, 0, 0, 0, 3, 0, 1, 8, 0, 0, 1, 4, 0, 1, 2, 8, 0, 0);
        PUT(4, 0, 20, 2, 1, 1, 1);
        put_bytes(&class_bytes, "[\0\1e\0\1\0\1", 8);
        PUT(5, 0);
    }
    PUT(0);
    return buffer_slice(&class_bytes);
}

static void write_bytes(const char *name, struct slice bytes)
{
    const char *path = scratch_path(name);
    assert_ok(folder_create(test_arena(), path_folder(test_arena(), path)));
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_test(path);
    fwrite(bytes.start, 1, slice_length(bytes), file);
    fclose(file);
}

static unsigned load(struct class_spec spec)
{
    struct slice bytes = class_file(spec);
    if (!spec.source) {
        const char *file = strchr(spec.name, '.') ? replaced(spec.name, ".", "/") : spec.name;
        write_bytes(formatted("a b/%u/%s.class", spec.loader, file), bytes);
        spec.source = formatted("file:%s/%u/", scratch_path("a%20b"), spec.loader);
    }
    unsigned super = spec.super || !last_address ? spec.super : OBJECT;
    put_format(&log_text, "%s source: %s\n klass: 0x%x super: 0x%x", spec.name, spec.source,
               ++last_address, super);
    for (size_t i = 0; i < LENGTH_OF(spec.interfaces) && spec.interfaces[i]; i++)
        put_format(&log_text, "%s 0x%x", i ? "" : " interfaces:", spec.interfaces[i]);
    put_format(&log_text, " loader: [loader data: 0x%x %s] bytes: 1 checksum: %08lx\n", spec.loader,
               spec.loader ? "for instance a 'L'" : "of 'bootstrap'",
               crc32_z(0, (const Bytef *)bytes.start, slice_length(bytes)));
    hierarchy_destroy(&hierarchy);
    return last_address;
}

#define LOAD(class_name, class_access, f_access, ...)                                              \
    load((struct class_spec){                                                                      \
        .name = class_name, .access = class_access, .f = f_access, __VA_ARGS__})

static void start(unsigned jdk)
{
    log_text.length = last_address = 0;
    LOAD("java.lang.Object", PUBLIC, INHERITS, .jdk = jdk);
}

static struct hierarchy *classes(void)
{
    if (!hierarchy)
        assert_ok(hierarchy_create(scratch_file("log", buffer_string(&log_text)),
                                   scratch_path("jdk"), &hierarchy));
    return hierarchy;
}

static const char *holder_of(const struct declared_method *method)
{
    assert_ok(hierarchy_status(hierarchy));
    return method ? replaced(method->name, ".f()int", "") : "none";
}

#define F slice_of("f()int")
#define assert_target(query, class, expected)                                                      \
    ck_assert_str_eq(holder_of(hierarchy_##query(classes(), slice_of(class), F)), expected)

static const char *selected(const char *named_class, const char *receiver)
{
    return holder_of(hierarchy_select(classes(), slice_of(named_class), slice_of(receiver), F));
}

static enum tristate is_subtype(const char *class, const char *super)
{
    return hierarchy_is_subtype(classes(), slice_of(class), slice_of(super));
}

static enum tristate is_secondary(const char *class)
{
    return hierarchy_is_secondary_super(classes(), slice_of(class));
}

TEST(a_method_has_its_size_and_only_the_jdks_annotations_count)
{
    start(17);
    LOAD("Jdk", PUBLIC | ACCESS_FINAL, PUBLIC);
    LOAD("App", PUBLIC, PUBLIC, .loader = 1);
    const struct declared_method *jdk = hierarchy_resolve(classes(), slice_of("Jdk"), F);
    const struct declared_method *app = hierarchy_resolve(classes(), slice_of("App"), F);
    if (!jdk || !app)
        fail_test("a method is missing");
    ck_assert_uint_eq(app->code_size, 10);
    ck_assert(jdk->force_inline && jdk->is_final && !jdk->dont_inline);
    ck_assert(!app->force_inline && !app->is_final);
}
END_TEST

TEST_LOOP(a_call_is_bound_until_an_override_is_loaded, 2)
{
    start(_i ? 11 : 17);
    unsigned base = LOAD("Base", PUBLIC, PUBLIC);
    unsigned heir = LOAD("Heir", PUBLIC, INHERITS, .super = base);
    assert_target(resolve, "Heir", "Base");
    assert_target(unique_target, "Base", "Base");
    LOAD("Rebel", PUBLIC, PUBLIC, .super = heir);
    assert_target(unique_target, "Base", "none");
    assert_target(unique_target, "Rebel", "Rebel");
    assert_target(resolve, "Unloaded", "none");
}
END_TEST

TEST_LOOP(an_abstract_method_with_one_body_is_bound_by_the_rule_of_the_jdk, 2)
{
    start(_i ? 11 : 17);
    unsigned base = LOAD("Base", ABSTRACT, ABSTRACT);
    assert_target(unique_target, "Base", "none");
    unsigned middle = LOAD("Middle", ABSTRACT, PUBLIC, .super = base);
    LOAD("One", PUBLIC, INHERITS, .super = middle);
    assert_target(unique_target, "Base", "Middle");
    LOAD("Two", PUBLIC, INHERITS, .super = middle);
    assert_target(unique_target, "Base", _i ? "none" : "Middle");
    assert_target(unique_target, "Middle", "Middle");
}
END_TEST

TEST_LOOP(newer_jdks_ignore_an_override_in_a_class_that_is_never_used, 2)
{
    start(_i ? 11 : 17);
    unsigned base = LOAD("Base", PUBLIC, PUBLIC);
    unsigned rebel = LOAD("Rebel", PUBLIC, PUBLIC, .super = base);
    put_format(&log_text, "0 Initializing 'Base'(no method) (0x%x)\n", base);
    assert_target(unique_target, "Base", _i ? "none" : "Base");
    put_format(&log_text, "1 Initializing 'Rebel' (0x%x) by thread \"main\"\n", rebel);
    hierarchy_destroy(&hierarchy);
    assert_target(unique_target, "Base", "none");
}
END_TEST

TEST(a_package_private_method_is_overridden_only_from_its_package)
{
    start(17);
    unsigned base = LOAD("p.Base", PUBLIC, PACKAGE);
    LOAD("q.Stranger", PUBLIC, PUBLIC, .super = base);
    LOAD("p.OtherLoader", PUBLIC, PUBLIC, .super = base, .loader = 1);
    assert_target(unique_target, "p.Base", "p.Base");
    assert_target(resolve, "q.Stranger", "q.Stranger");
    ck_assert_str_eq(selected("p.Base", "q.Stranger"), "p.Base");
    unsigned opener = LOAD("p.Opener", PUBLIC, PUBLIC, .super = base);
    LOAD("q.Heir", PUBLIC, PUBLIC, .super = opener);
    ck_assert_str_eq(selected("p.Base", "q.Heir"), "q.Heir");
    assert_target(unique_target, "p.Base", "none");
}
END_TEST

TEST(the_most_specific_default_method_wins)
{
    start(17);
    unsigned wide = LOAD("Wide", INTERFACE, PUBLIC);
    unsigned narrow = LOAD("Narrow", INTERFACE, PUBLIC, .interfaces = {wide});
    unsigned rival = LOAD("Rival", INTERFACE, PUBLIC);
    unsigned both = LOAD("Both", PUBLIC, INHERITS, .interfaces = {wide, narrow});
    assert_target(resolve, "Both", "Narrow");
    assert_target(unique_target, "Both", "Narrow");
    assert_target(unique_target, "Narrow", "none");
    assert_target(implementor_target, "Wide", "Narrow");
    LOAD("Torn", PUBLIC, INHERITS, .super = both, .interfaces = {rival});
    assert_target(resolve, "Torn", "none");
}
END_TEST

TEST_LOOP(an_interface_needs_one_implementor_and_a_newer_jdk, 2)
{
    start(_i ? 11 : 17);
    unsigned shape = LOAD("Shape", INTERFACE, ABSTRACT);
    unsigned base = LOAD("Base", PUBLIC, PUBLIC);
    unsigned first = LOAD("First", PUBLIC, INHERITS, .super = base, .interfaces = {shape});
    LOAD("Again", PUBLIC, INHERITS, .super = first, .interfaces = {shape});
    assert_target(implementor_target, "Shape", _i ? "none" : "Base");
    LOAD("Second", ABSTRACT, INHERITS, .super = base, .interfaces = {shape});
    assert_target(implementor_target, "Shape", "none");
}
END_TEST

TEST(classes_without_a_file_still_count)
{
    start(17);
    unsigned shape = LOAD("Shape", INTERFACE, ABSTRACT), other = LOAD("Other", INTERFACE, ABSTRACT);
    unsigned square = LOAD("Square", PUBLIC, PUBLIC, .interfaces = {shape});
    LOAD("Host$$Lambda$1/0x00000800", PUBLIC, PUBLIC, .interfaces = {shape}, .source = "Host");
    LOAD("Host$$Lambda/0x00000900", PUBLIC, PUBLIC, .interfaces = {shape, other}, .source = "Host");
    assert_target(implementor_target, "Shape", "none");
    assert_target(resolve, "Host$$Lambda@run", "none");
    ck_assert_int_eq(is_subtype("Host$$Lambda@run", "Shape"), TRI_TRUE);
    ck_assert_int_eq(is_subtype("Host$$Lambda@run", "Other"), TRI_UNKNOWN);
    ck_assert_int_eq(is_subtype("Host$$Lambda@run", "Square"), TRI_FALSE);
    LOAD("Square", PUBLIC, PUBLIC, .interfaces = {shape}, .source = "__VM_RedefineClasses__");
    assert_target(unique_target, "Square", "Square");
    LOAD("Mock", PUBLIC, INHERITS, .super = square, .source = "__JVM_DefineClass__");
    assert_target(unique_target, "Square", "none");
}
END_TEST

TEST(copies_of_a_class_answer_alike_or_not_at_all)
{
    start(17);
    unsigned shared = LOAD("Shared", INTERFACE, ABSTRACT);
    for (unsigned loader = 1; loader <= 2; loader++) {
        unsigned own = LOAD("Own", INTERFACE, ABSTRACT, .loader = loader);
        LOAD("Plugin", PUBLIC, PUBLIC, .interfaces = {shared, own}, .loader = loader);
    }
    assert_target(resolve, "Plugin", "Plugin");
    assert_target(implementor_target, "Own", "Plugin");
    assert_target(implementor_target, "Shared", "none");
    LOAD("Plugin", PUBLIC, PUBLIC | ACCESS_FINAL, .loader = 3);
    assert_target(resolve, "Plugin", "none");
}
END_TEST

TEST(arrays_are_covariant_and_have_the_methods_of_object)
{
    log_text.length = last_address = 0;
    LOAD("java.lang.Object", PUBLIC, PUBLIC);
    unsigned shape = LOAD("Shape", INTERFACE, INHERITS);
    LOAD("Square", PUBLIC, PUBLIC, .interfaces = {shape});
    assert_target(unique_target, "int[]", "java.lang.Object");
    assert_target(unique_target, "java.lang.Object", "none");
    ck_assert_int_eq(is_subtype("Square[][]", "Shape[][]"), TRI_TRUE);
    ck_assert_int_eq(is_subtype("Shape[]", "Square[]"), TRI_FALSE);
    ck_assert_int_eq(is_subtype("Square[]", "Shape"), TRI_FALSE);
    ck_assert_int_eq(is_subtype("int[][]", "java.lang.Cloneable[]"), TRI_TRUE);
    ck_assert_int_eq(is_subtype("int[]", "java.lang.Object[]"), TRI_FALSE);
}
END_TEST

TEST(interfaces_and_deep_classes_are_secondary)
{
    start(17);
    LOAD("Shape", INTERFACE, INHERITS);
    for (unsigned depth = 1, super = OBJECT; depth <= 8; depth++)
        super = LOAD(formatted("D%u", depth), PUBLIC, INHERITS, .super = super);
    ck_assert_int_eq(is_secondary("Shape"), TRI_TRUE);
    ck_assert_int_eq(is_secondary("Shape[]"), TRI_TRUE);
    ck_assert_int_eq(is_secondary("D7"), TRI_FALSE);
    ck_assert_int_eq(is_secondary("D7[]"), TRI_TRUE);
    ck_assert_int_eq(is_secondary("D8"), TRI_TRUE);
    ck_assert_int_eq(is_secondary("int[]"), TRI_FALSE);
    ck_assert_int_eq(is_secondary("Unloaded"), TRI_UNKNOWN);
    ck_assert_int_eq(hierarchy_is_interface(NULL, slice_of("Shape")), TRI_UNKNOWN);
}
END_TEST

TEST(a_jar_gives_the_release_that_was_loaded)
{
    zipFile jar = zipOpen64(scratch_path("app.jar"), APPEND_STATUS_CREATE);
    for (unsigned jdk = 9; jdk <= 21; jdk += 4) {
        struct slice bytes = class_file(
            (struct class_spec){.f = jdk == 17 ? PUBLIC : INHERITS, .access = PUBLIC, .jdk = jdk});
        const char *name = jdk == 9 ? "A.class" : formatted("META-INF/versions/%u/A.class", jdk);
        ck_assert(!zipOpenNewFileInZip(jar, name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 1));
        ck_assert(!zipWriteInFileInZip(jar, bytes.start, (unsigned)slice_length(bytes)));
        ck_assert(!zipCloseFileInZip(jar));
    }
    ck_assert(!zipClose(jar, NULL));
    start(17);
    LOAD("A", PUBLIC, PUBLIC, .source = formatted("jar:file:%s!/", scratch_path("app.jar")));
    assert_target(resolve, "A", "A");
}
END_TEST

TEST(a_changed_file_or_a_damaged_log_makes_things_unknown)
{
    start(17);
    LOAD("Kept", PUBLIC, PUBLIC);
    LOAD("Changed", PUBLIC, PUBLIC);
    write_bytes("a b/0/Changed.class", class_file((struct class_spec){.f = PACKAGE}));
    assert_target(resolve, "Changed", "none");
    assert_target(unique_target, "Kept", "Kept");
    LOAD("Orphan", PUBLIC, INHERITS, .super = 99);
    assert_target(unique_target, "Kept", "none");
    assert_target(resolve, "Kept", "Kept");
    ck_assert_int_eq(is_subtype("Orphan", "Kept"), TRI_UNKNOWN);
    start(17);
    LOAD("Kept", PUBLIC, PUBLIC);
    put_string(&log_text, "CutOff source: file:/\n");
    assert_target(unique_target, "Kept", "none");
}
END_TEST

TEST(a_class_file_that_is_cut_off_before_its_last_method_is_refused)
{
    struct slice bytes = class_file((struct class_spec){.f = PUBLIC});
    struct class_body body;
    for (bytes.end -= 3; !slice_is_empty(bytes); bytes.end--)
        assert_error(class_body_read(test_arena(), bytes, "A", true, &body), "class file");
}
END_TEST

/* It has java.lang's Object, with a native hashCode(), Plain, Other, and a compressed Packed. */
#define IMAGE "tests/class-fixtures/tiny.jimage"

TEST(the_runtime_image_gives_only_whole_and_plain_classes)
{
    CLEANUP(buffer_deinit) struct buffer scratch = {0};
    struct slice file = file_contents(IMAGE), bytes;
    struct runtime_image image = runtime_image_over(file);
    ck_assert(runtime_image_find(&image, "java.lang.Plain", &scratch, &bytes));
    ck_assert(slice_equals(bytes, "plain"));
    ck_assert(runtime_image_find(&image, "java.lang.Other", &scratch, &bytes));
    ck_assert(!runtime_image_find(&image, "java.lang.Packed", &scratch, &bytes));
    ck_assert(!runtime_image_find(&image, "java.lang.Missing", &scratch, &bytes));
    while (--file.end > file.start) {
        image = runtime_image_over(file);
        ck_assert(!runtime_image_find(&image, "java.lang.Other", &scratch, &bytes));
    }
}
END_TEST

TEST(a_log_in_the_jvms_own_form_leads_to_the_runtime_image)
{
    CLEANUP(hierarchy_destroy) struct hierarchy *logged = NULL;
    write_bytes("jdk/lib/modules", file_contents(IMAGE));
    assert_ok(
        hierarchy_create("tests/class-fixtures/shapes.classlog", scratch_path("jdk"), &logged));
    const struct declared_method *method =
        hierarchy_resolve(logged, slice_of("app.Square[]"), slice_of("hashCode()int"));
    ck_assert(method && method->is_native);
    ck_assert_int_eq(hierarchy_is_subtype(logged, slice_of("app.Tile"), slice_of("app.Shape")),
                     TRI_TRUE);
    ck_assert_int_eq(hierarchy_is_interface(logged, slice_of("app.Shape")), TRI_TRUE);
}
END_TEST
