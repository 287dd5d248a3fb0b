/* The entry point of each command that is a program of its own. The build sets CLI_COMMAND. */
#include "cli.h"

int main(int argc, char **argv) {
    return cli_run(CLI_COMMAND, argc, argv);
}
