/* The methods that a class file declares. */
#pragma once

#include "base/arena.h"
#include "family/jvm/classes/class_reader.h"
#include "family/jvm/classes/enum_keys.h"
#include "family/jvm/classes/hierarchy.h"

struct body_method {
    struct declared_method declared;
    struct slice signature; /* the end of its name */
    uint32_t access;
};

struct body_field {
    const char *name;
    bool is_volatile;
};

struct class_body {
    uint32_t major_version, access;
    SPAN(struct body_method) methods; /* sorted by signature */
    enum_key_list enum_keys;
    SPAN(struct body_field) fields;
};

/* `is_trusted` if the JVM heeds the JDK's annotations in this class. Keeps nothing of `bytes`. */
MUST_CHECK struct error *class_body_read(struct arena *arena, struct slice bytes,
                                         const char *class_name, bool is_trusted,
                                         struct class_body *body);

/* NULL if the class does not declare it. */
const struct body_method *class_body_find(const struct class_body *body, struct slice signature);
