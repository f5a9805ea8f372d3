/* Seeded profiles for the property tests. They are made as YAML, so the model's rules hold. */
#include "support/profiles.h"

#include "base/escape.h"

unsigned random_below(uint64_t *state, unsigned limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33) % limit;
}

static unsigned some_count(uint64_t *state)
{
    static const unsigned scales[] = {1, 60, 5000, 900000};
    unsigned scale = scales[random_below(state, LENGTH_OF(scales))];
    return random_below(state, scale);
}

static const char *const odd_names[] = {"a.Plain",           "other", "A | B", "x (y) ",
                                        "é\\u0041\n\033[1m", "#2",    "null",  "q\"'"};

static void put_types(struct buffer *out, uint64_t *state)
{
    unsigned total = 0, rows = 0, other = random_below(state, 3) ? 0 : some_count(state) + 1;
    put_string(out, "types: [");
    for (size_t i = 0; i < LENGTH_OF(odd_names); i++) {
        if (random_below(state, 4))
            continue;
        unsigned count = some_count(state) + 1;
        total += count;
        put_format(out, "%s{count: %u, name: ", rows++ ? ", " : "", count);
        put_quoted(out, odd_names[i]);
        put_char(out, '}');
    }
    put_format(out, "], count: %u, null_seen: %s", total + other,
               random_below(state, 4) ? "false" : "true");
    if (rows || other)
        put_format(out, ", morphism: %u", rows + !!other);
}

static void put_jvm_site(struct buffer *out, unsigned kind, uint64_t *state)
{
    unsigned a = some_count(state), b = some_count(state), c = some_count(state);
    if (kind == 0) {
        put_format(out, "kind: branch, op: ifeq, count: %u, taken: %u", a + b, a);
    } else if (kind == 1) {
        put_format(out, "kind: switch, op: tableswitch, count: %u, arms: [%u, %u, %u]", a + b + c,
                   a, b, c);
    } else if (kind == 2) {
        put_format(out, "kind: call, op: invokestatic a.B.c, null_seen: false, count: %u", a);
    } else {
        put_string(out, "kind: type, op: invokeinterface a.Shape.area, ");
        put_types(out, state);
    }
    put_string(out,
               random_below(state, 8) ? "" : ", traps: {class_check: 1}, exception_seen: true");
}

static void put_chakra_site(struct buffer *out, const struct family *family, uint64_t *state)
{
    static const unsigned types[][8] = {{1, 17, 65, 129, 137, 537, 665, 1025},
                                        {9, 41, 265, 281, 1081, 1145, 2057, 3353}};
    put_format(out, "kind: param, value: %u",
               types[family == FAMILY_CHAKRA_DPL][random_below(state, 8)]);
}

struct profile *random_profile(const struct family *family, unsigned shape, unsigned seed)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    uint64_t code = shape, state = (uint64_t)shape << 32 | seed;
    put_format(&out, "profile: 1\nfamily: %s\nmethods:\n", family->name);
    for (unsigned method = 0; method < 3; method++) {
        put_string(&out, "- name: ");
        put_quoted(&out, formatted("%s.m%u()void",
                                   odd_names[random_below(&code, LENGTH_OF(odd_names))], method));
        if (family == FAMILY_JVM)
            put_format(&out, "\n  invocations: %u\n  exception_seen: false\n  code_hash: %u",
                       some_count(&state), method == 2 ? random_below(&state, 2) : 0);
        put_string(&out, "\n  sites:\n");
        for (unsigned site = 0; site < 4; site++) {
            put_format(&out, "  - {index: %u, ", site * 5);
            if (family == FAMILY_JVM)
                put_jvm_site(&out, random_below(&code, 5), &state);
            else
                put_chakra_site(&out, family, &state);
            put_string(&out, "}\n");
        }
        if (family != FAMILY_JVM)
            put_format(&out, "  - {kind: implicit_calls, index: 4, value: %u}\n",
                       1 | 2 * random_below(&state, 8));
    }
    return loaded(buffer_string(&out));
}
