/* The five commands as one program, whose first argument names the command, for the npm package. */
#include "base/common.h"
#include "base/memory.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*main)(int argc, char **argv);
} commands[] = {
    {"profdiff", profdiff_main},     {"profdump", profdump_main}, {"profmerge", profmerge_main},
    {"profrecord", profrecord_main}, {"proftest", proftest_main},
};

int main(int argc, char **argv)
{
    memory_configure();
    for (size_t i = 0; argc > 1 && i < LENGTH_OF(commands); i++)
        if (!strcmp(argv[1], commands[i].name))
            return commands[i].main(argc - 1, argv + 1);
    fputs("usage: proftools profdiff|profdump|profmerge|profrecord|proftest [ARGUMENT...]\n",
          stderr);
    return 2;
}
