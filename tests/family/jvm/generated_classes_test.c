#include "family/jvm/classes/class_log.h"
#include "family/jvm/name.h"
#include "support/test.h"

static const struct {
    const char *given, *spelled;
} classes[] = {
    {"a/B$MockitoMock$x7Yq", "generated.a.B$MockitoMock$"},
    {"a/B$MockitoMock$12$auxiliary$Zk3", "generated.a.B$MockitoMock$$auxiliary$"},
    {"a.B$$EnhancerBySpringCGLIB$$9f3a", "generated.a.B$$EnhancerBySpringCGLIB$$"},
    {"a/B$HibernateProxy$Qw1", "generated.a.B$HibernateProxy$"},
    {"a/B_$$_jvst4c_0", "generated.a.B_$$_jvst"},
    {"generated.a.B$MockitoMock$", "generated.a.B$MockitoMock$"},
    {"a/B$ByteBuddyHelper$1", "a.B$ByteBuddyHelper$1"},
};

TEST_LOOP(a_mock_loses_its_random_words_and_leaves_the_package, LENGTH_OF(classes))
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    put_jvm_class(&name, slice_of(classes[_i].given));
    ck_assert_str_eq(buffer_string(&name), classes[_i].spelled);
}
END_TEST

TEST(so_do_the_methods_of_a_mock)
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    ck_assert(put_vm_method(&name, slice_of("B$MockitoMock$1"), slice_of("f$accessor$Ab1()V")));
    ck_assert_str_eq(buffer_string(&name), "generated.B$MockitoMock$.f$accessor$()void");
}
END_TEST

TEST(a_replaced_supertype_is_found_by_its_initialisation)
{
    CLEANUP(class_log_deinit) struct class_log log = {0};
    assert_ok(class_log_read(&log, slice_of("a.Event source: jrt:/java.base\n"
                                            " klass: 0x10 super: 0x0 loader: [loader data: 0x2]\n"
                                            "a.Start source: jrt:/java.base\n"
                                            " klass: 0x20 super: 0x18 loader: [loader data: 0x2]\n"
                                            "7 Initializing 'a/Event'(no method) (0x18)\n")));
    const struct loaded_class *event = class_log_find(&log, slice_of("a.Event"));
    ck_assert(!log.has_gaps && event->is_initialised);
    ck_assert_ptr_eq(class_log_find(&log, slice_of("a.Start"))->super, event);
}
END_TEST
