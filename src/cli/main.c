/* Compiled once for each command, which the Makefile names in COMMAND_MAIN. */
#include "cli/commands.h"

int main(int argc, char **argv)
{
    return COMMAND_MAIN(argc, argv);
}
