/*
 * Usage: generate prof|proftext|iprof|shuffled-iprof|shuffled-proftext METHODS SEED
 * One run's counters, as a .prof or in llvm-profdata's text format. Each method has an entry count,
 * 8 branches and 2 type sites; LLVM gets two counters for a branch, and a type as a call target.
 * In an .iprof, each method has an entry count, 2 branches and a type site in each of 2 contexts.
 * The shuffled forms are another program: 8 branches and 2 calls with 1 to 4 receivers of 2,000,
 * each in a context of its own. As between real builds, the ids differ from run to run.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BRANCHES = 8, TYPE_SITES = 2, MOST_TYPES = 3, CLASSES = 500 };

static unsigned below(uint64_t *state, unsigned limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33) % limit;
}

/* Runs differ by a few percent, as real ones do. */
static unsigned count(uint64_t *code, uint64_t *run, unsigned scale)
{
    unsigned usual = 1 + below(code, scale);
    return usual + below(run, usual / 20 + 2);
}

static void print_type_site(bool llvm, unsigned index, uint64_t *code, uint64_t *run,
                            unsigned scale)
{
    unsigned types = 1 + below(code, MOST_TYPES), first = below(code, CLASSES), total = 0;
    if (llvm)
        printf("%u\n", types);
    else
        printf("  - {kind: type, index: %u, morphism: %u, types: [", index, types);
    for (unsigned type = 0; type < types; type++) {
        unsigned seen = count(code, run, scale);
        total += seen;
        if (llvm)
            printf("com.example.Type%u:%u\n", first + type, seen);
        else
            printf("%s{name: com.example.Type%u, count: %u}", type ? ", " : "", first + type, seen);
    }
    if (!llvm)
        printf("], count: %u}\n", total);
}

static void print_method(bool llvm, unsigned method, uint64_t *run)
{
    uint64_t code = method;
    unsigned scale = 100U << below(&code, 14), entries = count(&code, run, scale);
    printf(llvm ? "com.example.Class%06u.method%u(int)int\n1\n17\n%u\n"
                : "- name: com.example.Class%06u.method%u(int)int\n  code_hash: 1\n  invocations: "
                  "%u\n  sites:\n",
           method / 10, method % 10, entries);
    for (unsigned branch = 0; branch < BRANCHES; branch++) {
        unsigned taken = count(&code, run, scale), not_taken = count(&code, run, scale);
        if (llvm)
            printf("%u\n%u\n", taken + not_taken, taken);
        else
            printf("  - {kind: branch, index: %u, count: %u, taken: %u}\n", 7 * branch,
                   taken + not_taken, taken);
    }
    if (llvm)
        printf("1\n0\n%d\n", TYPE_SITES);
    for (unsigned site = 0; site < TYPE_SITES; site++)
        print_type_site(llvm, 7 * (BRANCHES + site), &code, run, scale);
    if (llvm)
        putchar('\n');
}

static void print_iprof_tables(unsigned methods)
{
    printf("{\"version\":\"1.0.0\",\"types\":[{\"id\":0,\"name\":\"int\"}");
    for (unsigned type = 1; type <= CLASSES; type++)
        printf(",{\"id\":%u,\"name\":\"com.example.Type%u\"}", type, type);
    printf("],\"methods\":[");
    for (unsigned method = 0; method < methods; method++)
        printf("%s{\"id\":%u,\"name\":\"method%u\",\"signature\":[%u,0,0]}", method ? "," : "",
               method, method, 1 + method % CLASSES);
}

/* The method at `bci`: first on its own, and then inlined two calls deep. */
static void print_context(unsigned context, unsigned bci, unsigned methods)
{
    unsigned method = context / 2;
    printf("{\"ctx\":\"%u:%u", method, bci);
    if (context % 2)
        printf("<%u:4<%u:9", (method + 1) % methods, (method + 2) % methods);
    printf("\",\"records\":");
}

static void print_iprof(unsigned methods, uint64_t *run)
{
    enum { SCALE = 100000 };
    uint64_t code = 0;
    print_iprof_tables(methods);
    for (unsigned context = 0; context < 2 * methods; context++) {
        printf(context ? "," : "],\"callCountProfiles\":[");
        print_context(context, 0, methods);
        printf("[%u]}", count(&code, run, SCALE));
    }
    for (unsigned branch = 0; branch < 4 * methods; branch++) {
        unsigned bci = 7 + branch % 2 * 7, not_taken = count(&code, run, SCALE);
        printf(branch ? "," : "],\"conditionalProfiles\":[");
        print_context(branch / 2, bci, methods);
        printf("[%u,0,%u,40,1,%u]}", bci + 3, not_taken, count(&code, run, SCALE));
    }
    for (unsigned context = 0; context < 2 * methods; context++) {
        printf(context ? "," : "],\"virtualInvokeProfiles\":[");
        print_context(context, 21, methods);
        printf("[%u,%u]}", 1 + context % CLASSES, count(&code, run, SCALE));
    }
    printf("]}\n");
}

enum { RECEIVERS = 2000, MOST_RECEIVERS = 4, METHODS_IN_CLASS = 10, PACKAGES = 97 };

/* Types are numbered: int, the receivers, and then the classes that hold the methods. */
enum { FIRST_RECEIVER = 1, FIRST_CLASS = FIRST_RECEIVER + RECEIVERS };

struct method {
    unsigned id, calls, taken[BRANCHES];
    struct call {
        unsigned length, types[MOST_RECEIVERS], counts[MOST_RECEIVERS];
    } sites[TYPE_SITES];
};

static unsigned *shuffled_ids(unsigned length, uint64_t *run)
{
    unsigned *ids = calloc(length + 1, sizeof *ids);
    if (!ids)
        exit(2);
    for (unsigned i = 0; i < length; i++) {
        unsigned other = below(run, i + 1);
        ids[i] = ids[other];
        ids[other] = i;
    }
    return ids;
}

/* A third of the branches are never taken and a third always, and half the calls see one type. */
static struct method invent_method(unsigned number, unsigned id, uint64_t *run)
{
    static const unsigned lengths[] = {1, 1, 1, 2, 2, MOST_RECEIVERS};
    uint64_t code = number * UINT64_C(0x9e3779b97f4a7c15);
    unsigned usual = 10U << below(&code, 20);
    usual += below(&code, usual);
    struct method method = {.id = id, .calls = usual + below(run, usual / 5)};
    for (unsigned branch = 0; branch < BRANCHES; branch++) {
        unsigned kind = below(&code, 3), thousandths = kind < 2 ? kind * 1000 : below(&code, 1000);
        method.taken[branch] = (unsigned)((uint64_t)method.calls * thousandths / 1000);
    }
    for (struct call *call = method.sites; call < method.sites + TYPE_SITES; call++) {
        call->length = lengths[below(&code, sizeof lengths / sizeof *lengths)];
        for (unsigned i = 0, type = 0; i < call->length; i++) {
            type += i ? 1 + below(&code, RECEIVERS / MOST_RECEIVERS) : below(&code, RECEIVERS);
            call->types[i] = FIRST_RECEIVER + type % RECEIVERS;
            call->counts[i] = method.calls / (i + 2);
        }
    }
    return method;
}

static void print_type_name(unsigned type)
{
    if (type >= FIRST_CLASS)
        printf("com.example.part%u.Worker%u", type % PACKAGES, type - FIRST_CLASS);
    else if (type >= FIRST_RECEIVER)
        printf("com.example.data.Item%u", type - FIRST_RECEIVER);
    else
        printf("int");
}

static void print_shuffled_proftext(const struct method *methods, unsigned length)
{
    printf(":ir\n");
    for (unsigned number = 0; number < length; number++) {
        const struct method *method = &methods[number];
        print_type_name(FIRST_CLASS + number / METHODS_IN_CLASS);
        printf(".work%u(int)int\n1\n%d\n%u\n", number, 1 + 2 * BRANCHES, method->calls);
        for (unsigned branch = 0; branch < BRANCHES; branch++)
            printf("%u\n%u\n", method->taken[branch], method->calls - method->taken[branch]);
        printf("1\n0\n%d\n", TYPE_SITES);
        for (const struct call *call = method->sites; call < method->sites + TYPE_SITES; call++) {
            printf("%u\n", call->length);
            for (unsigned i = 0; i < call->length; i++) {
                print_type_name(call->types[i]);
                printf(":%u\n", call->counts[i]);
            }
        }
        putchar('\n');
    }
}

static void print_shuffled_iprof(const struct method *methods, unsigned length, uint64_t *run)
{
    unsigned types = FIRST_CLASS + length / METHODS_IN_CLASS + 1, *ids = shuffled_ids(types, run);
    printf("{\"version\":\"1.0.0\",\"types\":[");
    for (unsigned type = 0; type < types; type++) {
        printf("%s{\"id\":%u,\"name\":\"", type ? "," : "", ids[type]);
        print_type_name(type);
        printf("\"}");
    }
    printf("],\"methods\":[");
    for (unsigned i = 0; i < length; i++)
        printf("%s{\"id\":%u,\"name\":\"work%u\",\"signature\":[%u,%u,%u]}", i ? "," : "",
               methods[i].id, i, ids[FIRST_CLASS + i / METHODS_IN_CLASS], ids[0], ids[0]);
    printf("],\"callCountProfiles\":[");
    for (unsigned i = 0; i < length; i++)
        printf("%s{\"ctx\":\"%u:0\",\"records\":[%u]}", i ? "," : "", methods[i].id,
               methods[i].calls);
    printf("],\"conditionalProfiles\":[");
    for (unsigned i = 0; i < length * BRANCHES; i++) {
        const struct method *method = &methods[i / BRANCHES];
        unsigned bci = 5 + i % BRANCHES * 12, taken = method->taken[i % BRANCHES];
        printf("%s{\"ctx\":\"%u:%u\",\"records\":[%u,0,%u,%u,1,%u]}", i ? "," : "", method->id, bci,
               bci + 8, taken, bci + 3, method->calls - taken);
    }
    printf("],\"virtualInvokeProfiles\":[");
    for (unsigned i = 0; i < length * TYPE_SITES; i++) {
        const struct method *method = &methods[i / TYPE_SITES];
        const struct call *call = &method->sites[i % TYPE_SITES];
        printf("%s{\"ctx\":\"%u:%u\",\"records\":[", i ? "," : "", method->id,
               105 + i % TYPE_SITES * 6);
        for (unsigned row = 0; row < call->length; row++)
            printf("%s%u,%u", row ? "," : "", ids[call->types[row]], call->counts[row]);
        printf("]}");
    }
    printf("]}\n");
    free(ids);
}

static void print_shuffled(bool llvm, unsigned length, uint64_t *run)
{
    unsigned *ids = shuffled_ids(length, run);
    struct method *methods = calloc(length + 1, sizeof *methods);
    if (!methods)
        exit(2);
    for (unsigned number = 0; number < length; number++)
        methods[number] = invent_method(number, ids[number], run);
    if (llvm)
        print_shuffled_proftext(methods, length);
    else
        print_shuffled_iprof(methods, length, run);
    free(methods);
    free(ids);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    bool llvm = strstr(argv[1], "proftext");
    uint64_t run = strtoull(argv[3], NULL, 10);
    if (strstr(argv[1], "shuffled-")) {
        print_shuffled(llvm, (unsigned)strtoul(argv[2], NULL, 10), &run);
        return 0;
    }
    if (!strcmp(argv[1], "iprof")) {
        print_iprof((unsigned)strtoul(argv[2], NULL, 10), &run);
        return 0;
    }
    if (!llvm)
        printf("profile: 1\nfamily: jvm\nmethods:\n");
    for (unsigned long method = 0; method < strtoul(argv[2], NULL, 10); method++)
        print_method(llvm, (unsigned)method, &run);
    return 0;
}
