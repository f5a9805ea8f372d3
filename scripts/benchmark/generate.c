/*
 * Usage: generate prof|proftext|iprof METHODS SEED
 * One run's counters, as a .prof or in llvm-profdata's text format. Each method has an entry count,
 * 8 branches and 2 type sites; LLVM gets two counters for a branch, and a type as a call target.
 * In an .iprof, each method has an entry count, 2 branches and a type site in each of 2 contexts.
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

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    bool llvm = !strcmp(argv[1], "proftext");
    uint64_t run = strtoull(argv[3], NULL, 10);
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
