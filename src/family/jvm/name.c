#include "family/jvm/name.h"

static const struct {
    char letter;
    const char *name;
} primitives[] = {{'I', "int"},  {'V', "void"},   {'Z', "boolean"}, {'J', "long"}, {'B', "byte"},
                  {'C', "char"}, {'D', "double"}, {'F', "float"},   {'S', "short"}};

bool jvm_name_split(const char *name, struct jvm_method_name *parts)
{
    struct slice rest = slice_of(name);
    if (!take_after_last(&rest, ')', &parts->result) ||
        !take_after_last(&rest, '(', &parts->parameters) ||
        !take_after_last(&rest, '.', &parts->name))
        return false;
    parts->holder = rest;
    return !slice_is_empty(parts->result) && !slice_is_empty(parts->name) && !slice_is_empty(rest);
}

struct slice jvm_name_brief(const char *name)
{
    struct jvm_method_name parts;
    if (!jvm_name_split(name, &parts))
        return slice_of(name);
    struct slice simple = parts.holder;
    take_after_last(&parts.holder, '.', &simple);
    return (struct slice){simple.start, parts.name.end};
}

/* Consumes "/0x7f9b", "+0x7f9b" or ".0x7f9b" from the end. */
static void drop_address(struct slice *name)
{
    struct slice rest = *name, digits;
    uint64_t address;
    if (take_after_last(&rest, 'x', &digits) && slice_length(digits) >= 6 &&
        take_hex(&digits, &address) && slice_is_empty(digits) &&
        (take_suffix(&rest, "/0") || take_suffix(&rest, "+0") || take_suffix(&rest, ".0")))
        *name = rest;
}

/* Consumes the digits at the end. False if there are none. */
static bool drop_digits(struct slice *name)
{
    const char *end = name->end;
    while (!slice_is_empty(*name) && is_digit(name->end[-1]))
        name->end--;
    return name->end != end;
}

static void drop_lambda_number(struct slice *name)
{
    struct slice rest = *name;
    if (drop_digits(&rest) && take_suffix(&rest, "$$Lambda$"))
        name->end = rest.end + strlen("$$Lambda");
}

/* "jdk/proxy2/$Proxy7" is the JVM's eighth proxy, in the module of its second class loader. */
static bool put_proxy(struct buffer *buffer, struct slice name)
{
    if (!drop_digits(&name) || !take_suffix(&name, "$Proxy") ||
        !(slice_is_empty(name) || take_suffix(&name, "/") || take_suffix(&name, ".")))
        return false;
    struct slice module = name;
    if (drop_digits(&module) &&
        (slice_equals(module, "jdk/proxy") || slice_equals(module, "jdk.proxy")))
        name = module;
    put_slice(buffer, name);
    put_string(buffer, slice_is_empty(name) ? "$Proxy" : ".$Proxy");
    return true;
}

/* What libraries put after the name of a class that they mock or proxy. A random word follows. */
static const char *const stand_in_marks[] = {"$MockitoMock$",
                                             "$ByteBuddy$",
                                             "$auxiliary$",
                                             "CGLIB$$",
                                             "ByGuice$$",
                                             "_$$_jvst",
                                             "$$$EasyMock",
                                             "$HibernateProxy$",
                                             "$HibernateBasicProxy$",
                                             "$HibernateInstantiator$",
                                             NULL};

/* Byte Buddy's, for the methods that it adds. */
static const char *const member_marks[] = {"$accessor$", "$original$", NULL};

/* The end of the first of the marks in the name, or NULL. */
static const char *find_mark(struct slice name, const char *const *marks)
{
    const char *end = NULL;
    if (slice_is_empty(name) || !memchr(name.start, '$', slice_length(name)))
        return NULL;
    for (; *marks; marks++) {
        const char *start = slice_find(name, *marks);
        if (start)
            end = name.end = start + strlen(*marks);
    }
    return end;
}

static void put_without_random_words(struct buffer *buffer, struct slice name,
                                     const char *const *marks)
{
    for (const char *end; (end = find_mark(name, marks));) {
        put_slice(buffer, (struct slice){name.start, end});
        name.start = end;
        while (!slice_is_empty(name) && *name.start != '$')
            name.start++;
    }
    put_slice(buffer, name);
}

bool jvm_class_is_stand_in(struct slice name)
{
    return find_mark(name, stand_in_marks);
}

/* It is made in the package of the class that it stands for, where the user's globs would match. */
static void put_stand_in(struct buffer *buffer, struct slice name)
{
    if (!take_prefix(&name, "generated."))
        take_prefix(&name, "generated/");
    put_string(buffer, "generated.");
    put_without_random_words(buffer, name, stand_in_marks);
}

void put_jvm_class(struct buffer *buffer, struct slice name)
{
    if (!slice_is_empty(name) && (uint8_t)name.end[-1] <= 'f') {
        drop_address(&name);
        drop_lambda_number(&name);
    }
    size_t start = buffer->length;
    if (jvm_class_is_stand_in(name))
        put_stand_in(buffer, name);
    else if (!put_proxy(buffer, name))
        put_slice(buffer, name);
    if (start == buffer->length)
        return;
    char *end = buffer->data + buffer->length;
    for (char *slash = buffer->data + start; (slash = memchr(slash, '/', (size_t)(end - slash)));)
        *slash = '.';
}

/* With a NULL buffer, it only checks. */
bool put_jvm_type(struct buffer *buffer, struct slice *descriptor)
{
    size_t dimensions = 0, primitive = 0;
    struct slice name;
    while (take_prefix(descriptor, "["))
        dimensions++;
    if (take_prefix(descriptor, "L")) {
        if (!take_until(descriptor, ";", &name) || slice_is_empty(name))
            return false;
    } else {
        while (primitives[primitive].letter != slice_peek(*descriptor)) {
            if (++primitive == LENGTH_OF(primitives))
                return false;
        }
        descriptor->start++;
        name = slice_of(primitives[primitive].name);
    }
    if (buffer)
        put_jvm_class(buffer, name);
    while (buffer && dimensions--)
        put_string(buffer, "[]");
    return true;
}

bool put_jvm_signature(struct buffer *buffer, struct slice descriptor)
{
    if (!take_prefix(&descriptor, "("))
        return false;
    const char *separator = "(";
    for (; !take_prefix(&descriptor, ")"); separator = ",") {
        if (buffer)
            put_string(buffer, separator);
        if (!put_jvm_type(buffer, &descriptor))
            return false;
    }
    if (buffer)
        put_string(buffer, *separator == '(' ? "()" : ")");
    return put_jvm_type(buffer, &descriptor) && slice_is_empty(descriptor);
}

bool take_jvm_descriptor(struct slice *name_and_descriptor, struct slice *descriptor)
{
    enum { MOST_BRACKETS = 64 }; /* keeps a hostile name from taking quadratic time */
    struct slice rest = *name_and_descriptor, after;
    for (int tried = 0; tried < MOST_BRACKETS && take_after_last(&rest, '(', &after); tried++) {
        *descriptor = (struct slice){rest.end, name_and_descriptor->end};
        if (put_jvm_signature(NULL, *descriptor)) {
            *name_and_descriptor = rest;
            return true;
        }
    }
    return false;
}

void put_jvm_type_descriptor(struct buffer *buffer, struct slice type)
{
    while (take_suffix(&type, "[]"))
        put_char(buffer, '[');
    for (size_t i = 0; i < LENGTH_OF(primitives); i++) {
        if (slice_equals(type, primitives[i].name)) {
            put_char(buffer, primitives[i].letter);
            return;
        }
    }
    put_char(buffer, 'L');
    for (; !slice_is_empty(type); type.start++)
        put_char(buffer, (char)(*type.start == '.' ? '/' : *type.start));
    put_char(buffer, ';');
}

void put_jvm_method_descriptor(struct buffer *buffer, const struct jvm_method_name *method)
{
    struct slice rest = method->parameters, parameter;
    put_char(buffer, '(');
    while (take_until(&rest, ",", &parameter))
        put_jvm_type_descriptor(buffer, parameter);
    if (!slice_is_empty(rest))
        put_jvm_type_descriptor(buffer, rest);
    put_char(buffer, ')');
    put_jvm_type_descriptor(buffer, method->result);
}

bool jvm_name_is_comparison(const char *name)
{
    static const char *const names[] = {"equals", "hashCode", "compare", "compareTo", NULL};
    struct jvm_method_name parts;
    return jvm_name_split(name, &parts) && slice_find_word(parts.name, names) >= 0;
}

bool jvm_name_is_generated(const char *name)
{
    static const char *const marks[] = {"$$Lambda",         "java.lang.invoke.LambdaForm$",
                                        "$Proxy",           "reflect.Generated",
                                        "$$StringConcat",   "$$TypeSwitch",
                                        "$$InjectedInvoker"};
    struct jvm_method_name parts;
    struct slice holder = jvm_name_split(name, &parts) ? parts.holder : slice_of(name);
    for (size_t i = 0; i < LENGTH_OF(marks); i++) {
        if (slice_find(holder, marks[i]))
            return true;
    }
    return jvm_class_is_stand_in(holder);
}

bool put_vm_method(struct buffer *out, struct slice holder, struct slice name_and_descriptor)
{
    struct slice name = name_and_descriptor, descriptor;
    if (!take_jvm_descriptor(&name, &descriptor) || slice_is_empty(name) || slice_is_empty(holder))
        return false;
    put_jvm_class(out, holder);
    put_char(out, '.');
    if (jvm_class_is_stand_in(holder))
        put_without_random_words(out, name, member_marks);
    else
        put_slice(out, name);
    return put_jvm_signature(out, descriptor);
}

bool jvm_name_is_platform(const char *name)
{
    struct slice rest = slice_of(name);
    return take_prefix(&rest, "java.") || take_prefix(&rest, "jdk.internal.") ||
           take_prefix(&rest, "sun.");
}
