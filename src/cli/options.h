/* The command line. Each command and each option is one row of a table in options.c, from which
 * both the parser and --help are made. */
#ifndef BC2C_CLI_OPTIONS_H
#define BC2C_CLI_OPTIONS_H

#include "driver/workspace.h"

enum { EXIT_USAGE = 2 };

typedef enum Format { FORMAT_TEXT, FORMAT_JSON, FORMAT_TSV } Format;

typedef struct Options Options;

/* Returns the exit status. The caller prints the workspace's error if one was set. */
typedef int CommandFunction(Workspace *workspace, const Options *options);

struct Options {
  CommandFunction *command;
  Settings settings;
  const char *output; /* NULL for the default */
  Format format;
  StringList definers;
  StringList program_arguments; /* what follows `--` */
  bool wants_help, wants_version;
};

/* A command is set unless help or the version is wanted. Failure means bad usage. */
bool options_parse(Arena *arena, int count, char **arguments, Options *options, Diagnostic *error);

/* For one command, or for all of them if `function` is NULL. */
void options_print_help(CommandFunction *function, FILE *out);

#endif
