#include "cli/options.h"

#include "cli/commands.h"
#include "compile.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sets of commands. */
enum {
  BUILD = 1 << 0,
  RUN = 1 << 1,
  COMPARE = 1 << 2,
  EXPLAIN = 1 << 3,
  SCAN = 1 << 4,
  ESCAPE = 1 << 5,
  RUNNING = RUN | COMPARE,
  LINKING = BUILD | RUNNING,
  COMPILING = LINKING | EXPLAIN | ESCAPE,
  EVERY = COMPILING | SCAN
};

typedef struct Command {
  unsigned bit;
  const char *name, *operands, *summary;
  CommandFunction *function;
} Command;

static const Command COMMANDS[] = {
    {BUILD, "build", "FILE... [-o OUT]", "Make a native executable", build_command},
    {RUN, "run", "FILE... [-- ARG...]", "Build, with caching, and run", run_command},
    {COMPARE, "compare", "FILE... [-- ARG...]", "Run interpreted and compiled, and compare",
     compare_command},
    {EXPLAIN, "explain", "FILE...", "Say what was compiled, what was not, and why",
     explain_command},
    {ESCAPE, "escape", "FILE...", "Say which allocation sites are confined", escape_command},
    {SCAN, "scan", "PATH...", "Say what foreign Ruby may define", scan_command},
};

static const char *const FORMAT_NAMES[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_TSV] = "tsv", NULL};

typedef struct Parser {
  Arena *arena;
  Options *options;
  const Command *command;
  Diagnostic *error;
} Parser;

/* Stores an option's value in `field`, a member of Options. Returns NULL, or what was expected. */
typedef const char *Setter(Arena *arena, void *field, const char *value);

static const char *set_flag(Arena *arena, void *field, const char *value) {
  (void)arena, (void)value;
  *(bool *)field = true;
  return NULL;
}

static const char *set_path(Arena *arena, void *field, const char *value) {
  (void)arena;
  *(const char **)field = value;
  return *value ? NULL : "a path";
}

static const char *add_text(Arena *arena, void *field, const char *value) {
  VEC_PUSH(arena, *(StringList *)field, value);
  return NULL;
}

static const char *add_foreign(Arena *arena, void *field, const char *value) {
  VEC_PUSH(arena, ((Settings *)field)->inputs, (ProgramInput){value, true});
  return NULL;
}

static const char *set_jobs(Arena *arena, void *field, const char *value) {
  (void)arena;
  char *end;
  long jobs = strtol(value, &end, 10);
  *(uint32_t *)field = (uint32_t)jobs;
  return *end || jobs < 1 || jobs > INT16_MAX ? "a positive number" : NULL;
}

static const char *set_level(Arena *arena, void *field, const char *value) {
  (void)arena;
  *(bool *)field = strcmp(value, "0") == 0;
  return *(bool *)field || strcmp(value, "2") == 0 ? NULL : "0 or 2";
}

/* `names` ends with NULL. Returns -1 if `name` is absent. */
static int index_of(const char *const *names, const char *name) {
  for (int i = 0; names[i]; i++)
    if (strcmp(names[i], name) == 0) return i;
  return -1;
}

static const char *one_of(Arena *arena, const char *const *names) {
  const char *text = "one of";
  for (; *names; names++)
    text = arena_printf(arena, "%s %s%s", text, *names, names[1] ? "," : "");
  return text;
}

static const char *set_format(Arena *arena, void *field, const char *value) {
  int index = index_of(FORMAT_NAMES, value);
  if (index < 0) return one_of(arena, FORMAT_NAMES);
  *(Format *)field = (Format)index;
  return NULL;
}

static const char *set_pass(Arena *arena, void *field, const char *value) {
  *(const char **)field = value;
  if (strcmp(value, "all") == 0 || index_of(COMPILE_PASS_NAMES, value) >= 0) return NULL;
  return arena_printf(arena, "'all' or %s", one_of(arena, COMPILE_PASS_NAMES));
}

typedef struct Option {
  char letter;       /* '\0' if it has only a name */
  const char *name;  /* NULL if it has only a letter */
  const char *value; /* NULL if it takes none */
  unsigned commands;
  Setter *set;
  size_t field;
  const char *summary;
} Option;

#define FIELD(member) offsetof(Options, member)

static const Option OPTIONS[] = {
    {'o', "output", "OUT", BUILD, set_path, FIELD(output),
     "The executable (default: the last FILE's name, less its suffix)"},
    {'\0', "foreign", "PATH", COMPILING, add_foreign, FIELD(settings),
     "Ruby that loads at this place, and stays interpreted"},
    {'\0', "native", "PATH", COMPILING | SCAN, add_text, FIELD(settings.native_paths),
     "C or C++ sources to scan for the methods they define and call"},
    {'\0', "definers", "NAME", SCAN, add_text, FIELD(definers),
     "List the files that may define NAME"},
    {'\0', "names-only", NULL, ESCAPE, set_flag, FIELD(settings.names_only),
     "Let a foreign definition hide its name on every class"},
    {'\0', "mruby", "DIR", EVERY, set_path, FIELD(settings.mruby_folder),
     "A build folder or install prefix (default: the system's mruby)"},
    {'O', NULL, "LEVEL", COMPILING, set_level, FIELD(settings.no_optimization),
     "0 for no optimisation (default: 2)"},
    {'g', NULL, NULL, COMPILING, set_flag, FIELD(settings.debug_information),
     "Add debug information that points at the Ruby source"},
    {'j', "jobs", "N", COMPILING, set_jobs, FIELD(settings.jobs),
     "Run N C compilers at once (default: one for each processor)"},
    {'\0', "format", "F", EVERY, set_format, FIELD(format),
     "text (default), json, or for escape tsv"},
    {'\0', "cache-dir", "DIR", EVERY, set_path, FIELD(settings.cache_folder),
     "The cache (default: $XDG_CACHE_HOME/bc2c)"},
    {'\0', "no-cache", NULL, EVERY, set_flag, FIELD(settings.no_cache),
     "Neither read nor write the cache"},
    {'\0', "print-ir", "PASS", COMPILING, set_pass, FIELD(settings.print_ir),
     "Print the IR after PASS, or after 'all'"},
    {'\0', "verify-ir", NULL, COMPILING, set_flag, FIELD(settings.verify_ir),
     "Check the IR after each pass"},
    {'\0', "keep-c", "DIR", LINKING, set_path, FIELD(settings.c_folder),
     "Write the generated C and the runtime into DIR"},
    {'h', "help", NULL, EVERY, set_flag, FIELD(wants_help), "Print this help"},
    {'\0', "version", NULL, EVERY, set_flag, FIELD(wants_version), "Print the version"},
};

/* What getopt_long returns for an operand, and for the options that have no letter. */
enum { OPERAND_CODE = 1, FIRST_NAME_CODE = 256 };

static int code_of(const Option *option) {
  return option->letter ? option->letter : FIRST_NAME_CODE + (int)(option - OPTIONS);
}

static const Option *option_with_code(int code) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (code_of(&OPTIONS[i]) == code) return &OPTIONS[i];
  return NULL;
}

static const char *spelling_of(Arena *arena, const Option *option) {
  return option->letter ? arena_printf(arena, "-%c", option->letter)
                        : arena_printf(arena, "--%s", option->name);
}

/* The leading "-" keeps operands in their places, and ":" reports a missing value. */
static const char *getopt_letters(Arena *arena) {
  const char *letters = "-:";
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
    if (option->letter)
      letters = arena_printf(arena, "%s%c%s", letters, option->letter, option->value ? ":" : "");
  return letters;
}

static const struct option *getopt_names(Arena *arena) {
  struct option *names = NEW_ARRAY(arena, struct option, COUNT_OF(OPTIONS) + 1), *next = names;
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
    if (option->name)
      *next++ = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                code_of(option)};
  return names;
}

#define FAIL(parser, ...) diagnostic_fail((parser)->arena, (parser)->error, NULL, __VA_ARGS__)

/* The first operand names the command. */
static bool take_operand(Parser *parser, const char *operand) {
  if (parser->command) {
    VEC_PUSH(parser->arena, parser->options->settings.inputs, (ProgramInput){operand, false});
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
    if (strcmp(COMMANDS[i].name, operand) == 0) parser->command = &COMMANDS[i];
  if (!parser->command) return FAIL(parser, "unknown command '%s'", operand);
  parser->options->command = parser->command->function;
  parser->options->settings.judges_escapes = parser->command->bit == ESCAPE;
  return true;
}

static bool take_option(Parser *parser, const Option *option, const char *value) {
  const char *spelling = spelling_of(parser->arena, option);
  if (option->commands != EVERY && !parser->command)
    return FAIL(parser, "%s must come after a command", spelling);
  if (parser->command && !(option->commands & parser->command->bit))
    return FAIL(parser, "'%s' has no option %s", parser->command->name, spelling);
  const char *expected = option->set(parser->arena, (char *)parser->options + option->field, value);
  return !expected || FAIL(parser, "%s takes %s, not '%s'", spelling, expected, value);
}

/* `argument` is the one in which getopt_long found `code`. */
static bool take(Parser *parser, int code, const char *argument) {
  if (code == OPERAND_CODE) return take_operand(parser, optarg);
  if (code == ':') return FAIL(parser, "%s needs a value", argument);
  const Option *option = option_with_code(code);
  return option ? take_option(parser, option, optarg)
                : FAIL(parser, "unknown option '%s'", argument);
}

/* What follows `--` is for the program if one is run, and is otherwise more operands. */
static bool take_rest(Parser *parser, char **rest) {
  for (; *rest; rest++) {
    if (parser->command && (parser->command->bit & RUNNING))
      VEC_PUSH(parser->arena, parser->options->program_arguments, *rest);
    else if (!take_operand(parser, *rest))
      return false;
  }
  return true;
}

static bool check_complete(Parser *parser) {
  const Options *options = parser->options;
  if (options->wants_help || options->wants_version) return true;
  if (!parser->command) return FAIL(parser, "no command given");
  if (options->format == FORMAT_TSV && parser->command->bit != ESCAPE)
    return FAIL(parser, "'%s' has no format tsv", parser->command->name);
  VEC_EACH (input, options->settings.inputs)
    if (!input->is_foreign) return true;
  if (parser->command->bit == SCAN && options->settings.native_paths.count) return true;
  return FAIL(parser, "no input: the usage is 'bc2c %s %s'", parser->command->name,
              parser->command->operands);
}

bool options_parse(Arena *arena, int count, char **arguments, Options *options, Diagnostic *error) {
  *options = (Options){.settings.jobs = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN)};
  const char *report = getenv("BC2CPP_ESCAPE_REPORT");
  options->settings.escape_report = report && *report ? report : NULL;
  Parser parser = {arena, options, NULL, error};
  const char *letters = getopt_letters(arena);
  const struct option *names = getopt_names(arena);
  optind = 0; /* starts afresh */
  for (int code, at = 1; (code = getopt_long(count, arguments, letters, names, NULL)) != -1;
       at = optind)
    if (!take(&parser, code, arguments[at])) return false;
  return take_rest(&parser, arguments + optind) && check_complete(&parser);
}

static void print_option(Arena *arena, const Option *option, FILE *out) {
  const char *usage = spelling_of(arena, option);
  if (option->letter && option->name) usage = arena_printf(arena, "%s, --%s", usage, option->name);
  if (option->value) usage = arena_printf(arena, "%s %s", usage, option->value);
  fprintf(out, "  %-17s %s\n", usage, option->summary);
}

void options_print_help(CommandFunction *function, FILE *out) {
  Arena arena = {0};
  unsigned shown = 0;
  fputs("bc2c compiles mruby programs to native code.\n\nUsage:\n", out);
  for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++) {
    if (function && function != command->function) continue;
    shown |= command->bit;
    const char *usage = arena_printf(&arena, "%s %s", command->name, command->operands);
    fprintf(out, "  bc2c %-28s %s\n", usage, command->summary);
  }
  fputs("\nOptions:\n", out);
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (OPTIONS[i].commands & shown) print_option(&arena, &OPTIONS[i], out);
  fputs("\nA FILE is Ruby source or .mrb bytecode. A PATH is a file or a folder.\n", out);
  if (shown & LINKING) fputs("CC, CFLAGS and LDFLAGS choose the C compiler and its flags.\n", out);
  arena_free(&arena);
}
