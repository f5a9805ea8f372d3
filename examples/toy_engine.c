/*
 * Prints baseline text as an engine of ChakraCore's family would, for two small functions. A 32-bit
 * engine spends a bit of each word on a tag, so its value types differ. "warm" adds a second call.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LIKELY = 1, TAGGED_INT = 16, UNTAGGED_INT = 64, FLOAT = 128 };

static unsigned type_of(double number)
{
    double limit = sizeof(void *) == 4 ? 1 << 30 : INT32_MAX + 1.0;
    if (number != (double)(int32_t)number)
        return LIKELY | FLOAT;
    return LIKELY | (number >= -limit && number < limit ? TAGGED_INT : UNTAGGED_INT);
}

static void print_function(const char *title, const double calls[][2], size_t call_count)
{
    printf("Profile data for %s\n%s\n", title,
           call_count ? "Param info:" : "No profile data found.");
    for (int parameter = 0; call_count && parameter < 2; parameter++) {
        unsigned type = 0;
        for (size_t call = 0; call < call_count; call++)
            type |= type_of(calls[call][parameter]);
        printf("    #%d: %u (Likely%s)\n", parameter, type,
               type & FLOAT          ? "Float"
               : type & UNTAGGED_INT ? "IntAndLikelyUntagged"
                                     : "TaggedInt");
    }
    printf("%s\n\n", call_count ? "Implicit call flags:\n    #2: 1 (None)\n" : "");
}

int main(int argc, char **argv)
{
    static const double scale[][2] = {{3, 2000000000}, {0.5, 4}}, clamp[][2] = {{1, 255}};
    bool warm = argc > 1 && !strcmp(argv[1], "warm");
    print_function("scale", scale, warm ? 2 : 1);
    print_function("clamp", clamp, warm ? 1 : 0);
    return 0;
}
