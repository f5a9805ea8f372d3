#include "diff/likeness.h"

#include "family/jvm/family.h"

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

void put_without_serials(struct buffer *out, const char *name)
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

uint32_t site_key(const struct site *site)
{
    return (site->op ? hash_without_serials(site->op) : 0) * JVM_KIND_COUNT +
           (uint32_t)(site->kind - jvm_kinds);
}

bool are_within_factor(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}

static uint32_t leading_share(const struct site *site)
{
    return share_of(site->rows.length ? site->rows.items[0].count : site->taken, site_total(site));
}

bool sites_behave_alike(const struct site *a, const struct site *b)
{
    uint32_t a_share = leading_share(a), b_share = leading_share(b);
    return MAX_OF(a_share, b_share) - MIN_OF(a_share, b_share) < SHARE_ALL / 20;
}
