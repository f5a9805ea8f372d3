/*
 * How JVM names change: by an edit, or in their serial numbers when a lambda or class is added
 * above another.
 */
#include "family/jvm/judge/names.h"

#include "family/jvm/name.h"
#include "model/row_names.h"
#include "pair/pair.h"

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

/* A diff asks this of every name, and strchr() rules most out several times as fast. */
bool name_has_serial(const char *name)
{
    if (!strchr(name, '$') && !strchr(name, '/') && !strchr(name, 'G'))
        return false;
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

static bool split(const char *name, struct method_name *parts)
{
    struct jvm_method_name method;
    if (!jvm_name_split(name, &method))
        return false;
    struct slice package = method.holder;
    *parts = (struct method_name){
        method.holder, method.holder, method.name, {method.parameters.start, method.result.end}};
    (void)take_after_last(&package, '.', &parts->brief_owner);
    return true;
}

static struct error *note_operand(struct pairing *pairing, struct slice was, struct slice now)
{
    if (slice_same(was, now))
        return NULL;
    struct name_entry *entry =
        name_table_add(&pairing->operand_renames, NULL, was.start, slice_length(was));
    TRY_ALLOCATE(entry && (entry->pointer = (void *)arena_format(
                               &pairing->arena, "%.*s", (int)slice_length(now), now.start)));
    return NULL;
}

static struct error *note_move(struct pairing *pairing, const struct method_name *was,
                               const struct method_name *now, bool with_owner)
{
    struct jvm_method_name old_name = {.holder = was->owner, .name = was->member},
                           new_name = {.holder = now->owner, .name = now->member};
    TRY(note_operand(pairing, (struct slice){was->owner.start, was->member.end},
                     (struct slice){now->owner.start, now->member.end}));
    TRY(note_operand(pairing, was->member, now->member));
    /* Constructors all look alike, so any other method is better proof. */
    if (with_owner)
        TRY(pairing_note_rename(pairing, class_of(pairing, &old_name, false),
                                class_of(pairing, &new_name, false),
                                !slice_starts_with(was->member, "<")));
    return pairing_note_rename(pairing, class_of(pairing, &old_name, true),
                               class_of(pairing, &new_name, true), 1);
}

static const char *new_operand(const struct pairing *pairing, struct slice operand)
{
    const struct name_entry *entry =
        name_table_find(&pairing->operand_renames, operand.start, slice_length(operand));
    return entry ? entry->pointer : NULL;
}

/*
 * An op is "opcode Class" or "opcode Class.member". A call may name an interface, which has no
 * record, so its member follows the rename of any method of that name.
 */
static void put_renamed_op(struct buffer *out, const struct pairing *pairing, const char *op)
{
    struct slice holder = slice_of(op), opcode, member;
    if (!take_until(&holder, " ", &opcode)) {
        put_string(out, op);
        return;
    }
    put_slice(out, opcode);
    put_char(out, ' ');
    const char *whole = new_operand(pairing, holder);
    holder = whole ? slice_of(whole) : holder;
    bool has_member = slice_starts_with(opcode, "invoke") && take_after_last(&holder, '.', &member);
    const char *new_holder = pairing_new_name(pairing, holder);
    /*
     * Ops of both sides pass through here. A name with a serial number, such as Outer$1, may be a
     * different class on each side, so it is not replaced.
     */
    put_slice(out, new_holder && !name_has_serial(new_holder) ? slice_of(new_holder) : holder);
    if (!has_member)
        return;
    const char *new_member = new_operand(pairing, member);
    put_char(out, '.');
    put_slice(out, new_member ? slice_of(new_member) : member);
}

const struct naming jvm_naming = {
    .split = split,
    .note_move = note_move,
    .put_renamed_op = put_renamed_op,
    .has_serial = name_has_serial,
    .put_without_serials = put_without_serials,
    .is_derived = is_of_lambda_class,
    .note_renames = note_renames,
    .follows_rename = follows_rename,
    .may_be_one_type = may_be_one_class,
};
