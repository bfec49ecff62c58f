/* The commands, one to a file. */
#ifndef BC2C_CLI_COMMANDS_H
#define BC2C_CLI_COMMANDS_H

#include "cli/options.h"

CommandFunction build_command, run_command, compare_command, escape_command, explain_command,
    scan_command;

#endif
