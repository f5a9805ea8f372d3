/* The serial numbers in JVM names, which change when a lambda or class is added above another. */
#include "family/jvm/judge/names.h"

#include "diff/pair.h"
#include "family/jvm/name.h"
#include "model/row_names.h"

/* A lambda's class is named after the method that holds its body: "Host$$Lambda@lambda$run$3". */
#define LAMBDA_CLASS "$$Lambda@"

/* The length of the serial number at `at`, or 0. */
static size_t serial_length(const char *name, const char *at)
{
    enum { ADDRESS_DIGITS = 16 };
    struct slice before = {name, at};
    if (take_suffix(&before, "/0x"))
        return strspn(at, "0123456789abcdef") == ADDRESS_DIGITS ? ADDRESS_DIGITS : 0;
    bool numbered =
        is_digit(*at) && (take_suffix(&before, "$") || take_suffix(&before, "$Proxy") ||
                          take_suffix(&before, "Accessor") || take_suffix(&before, "jdk.proxy"));
    return numbered ? strspn(at, "0123456789") : 0;
}

bool name_has_serial(const char *name)
{
    for (const char *at = name; (at = strpbrk(at, "$/")); at++) {
        if (is_digit(at[1]) || !strncmp(at, "$Proxy", strlen("$Proxy")))
            return true;
    }
    return strstr(name, "reflect.Generated");
}

static void put_without_serials(struct buffer *out, const char *name)
{
    for (const char *at = name; *at;) {
        size_t serial = serial_length(name, at);
        if (!serial)
            put_char(out, *at);
        at += MAX_OF(serial, 1);
    }
}

uint32_t hash_without_serials(const char *name)
{
    uint32_t hash = 0;
    for (const char *at = name; *at;) {
        size_t serial = serial_length(name, at);
        if (!serial)
            hash = hash * 16777619 + (uint8_t)*at;
        at += MAX_OF(serial, 1);
    }
    return hash;
}

static bool is_of_lambda_class(const char *name)
{
    return strstr(name, LAMBDA_CLASS);
}

/* The method's class, or the class that the method would have as a lambda's body. */
static const char *class_of(struct pairing *pairing, const struct jvm_method_name *method,
                            bool of_lambda)
{
    return arena_format(&pairing->arena, "%.*s%s%.*s", (int)slice_length(method->holder),
                        method->holder.start, of_lambda ? LAMBDA_CLASS : "",
                        of_lambda ? (int)slice_length(method->name) : 0, method->name.start);
}

static struct error *note_renames(struct pairing *pairing, const char *old_method,
                                  const char *new_method, int score)
{
    struct jvm_method_name old_name, new_name;
    if (!jvm_name_split(old_method, &old_name) || !jvm_name_split(new_method, &new_name))
        return NULL;
    /* The constructors of anonymous classes all look alike, so any other method is better proof. */
    if (slice_starts_with(old_name.name, "<"))
        score = 0;
    TRY(pairing_note_rename(pairing, class_of(pairing, &old_name, false),
                            class_of(pairing, &new_name, false), score));
    return pairing_note_rename(pairing, class_of(pairing, &old_name, true),
                               class_of(pairing, &new_name, true), score);
}

static enum tristate follows_rename(const struct pairing *pairing, const char *old_method,
                                    const char *new_method)
{
    struct jvm_method_name old_name, new_name;
    if (!jvm_name_split(old_method, &old_name) || !jvm_name_split(new_method, &new_name))
        return TRI_UNKNOWN;
    const char *renamed = pairing_new_name(pairing, old_name.holder);
    return renamed ? tristate_of(slice_equals(new_name.holder, renamed)) : TRI_UNKNOWN;
}

/* A source that does not show a lambda's body calls it "Host$$Lambda": any lambda of that host. */
static bool is_unnamed_form(const char *unnamed, const char *name)
{
    struct slice whole = row_name_unnumbered(unnamed), host;
    take_suffix(&whole, "@Object::<init>"); /* older recordings, for any lambda that captures */
    host = whole;
    return take_suffix(&host, "$$Lambda") && !strncmp(unnamed, name, slice_length(whole));
}

static bool may_be_one_class(const struct pairing *pairing, const char *old_name,
                             const char *new_name)
{
    if (is_unnamed_form(old_name, new_name) || is_unnamed_form(new_name, old_name))
        return true;
    return name_has_serial(old_name) && !pairing_new_name(pairing, slice_of(old_name)) &&
           hash_without_serials(old_name) == hash_without_serials(new_name);
}

const struct naming jvm_naming = {
    .has_serial = name_has_serial,
    .put_without_serials = put_without_serials,
    .is_derived = is_of_lambda_class,
    .note_renames = note_renames,
    .follows_rename = follows_rename,
    .may_be_one_type = may_be_one_class,
};
