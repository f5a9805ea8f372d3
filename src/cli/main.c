/* Compiled once for each command, which the Makefile names in COMMAND_MAIN. */
#include "base/memory.h"
#include "cli/commands.h"

int main(int argc, char **argv)
{
    memory_configure();
    return COMMAND_MAIN(argc, argv);
}
