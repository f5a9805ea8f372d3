/*
 * The one spelling of JVM names: "pkg.Outer$Inner.name(int,java.lang.String[])void". A lambda class
 * is "Host$$Lambda@target" after the method that it calls, or "Host$$Lambda" if that is unknown.
 * Other hidden classes lose their address, and a proxy its numbers: "jdk.proxy.$Proxy". A library's
 * mock or proxy loses its random words, and leaves the user's package:
 * "generated.pkg.A$MockitoMock$".
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/slice.h"
#include "model/row_names.h"

struct jvm_method_name {
    struct slice holder, name, parameters, result; /* parameters are separated by commas */
};

/* False if `name` does not have that form. */
bool jvm_name_split(const char *name, struct jvm_method_name *parts);

/* "Shop.price" for "pkg.Shop.price(Shop$Item)int"; any other name whole. Not escaped. */
struct slice jvm_name_brief(const char *name);

/*
 * The put_ functions take text that is already UTF-8 (see put_unescaped()).
 * A class as a VM prints it, with slashes or dots, without its address or serial number.
 */
void put_jvm_class(struct buffer *buffer, struct slice name);

/* Consumes one field descriptor: "[Ljava/lang/String;" gives "java.lang.String[]". */
bool put_jvm_type(struct buffer *buffer, struct slice *descriptor);

/* "(IJ)V" gives "(int,long)void". False if it is not a method descriptor. */
bool put_jvm_signature(struct buffer *buffer, struct slice descriptor);

/* Consumes "name(IJ)V", in which the name may hold brackets too, and leaves the name. */
bool take_jvm_descriptor(struct slice *name_and_descriptor, struct slice *descriptor);

/* The reverse of put_jvm_type() and put_jvm_signature(). */
void put_jvm_type_descriptor(struct buffer *buffer, struct slice type);
void put_jvm_method_descriptor(struct buffer *buffer, const struct jvm_method_name *method);

/* Whether it is a mock or proxy from a well-known library, such as Mockito or Spring. */
bool jvm_class_is_stand_in(struct slice name);

/* Whether the VM or such a library made the class, so that one name may stand for many bodies. */
bool jvm_name_is_generated(const char *name);

/* equals, hashCode, compare or compareTo. */
bool jvm_name_is_comparison(const char *name);

/* Whether the class or method is the JDK's own. */
bool jvm_name_is_platform(const char *name);

/* Spells "pkg.Holder.name(int)void" from a VM's "pkg/Holder" and "name(I)V". */
bool put_vm_method(struct buffer *out, struct slice holder, struct slice name_and_descriptor);
