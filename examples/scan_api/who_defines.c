/* Says which files may define a method, and on which classes.
 *
 *     cc who_defines.c $(pkg-config --cflags --libs bc2c) -o who_defines
 *     ./who_defines area plugins/ */
#include <bc2c/scan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_each(const char *label, Bc2cStrings strings) {
  for (size_t i = 0; i < strings.count; i++)
    printf("%s %s\n", label, strings.items[i]);
}

static void print_refusals(Bc2cRefusals refusals, const char *name) {
  for (const Bc2cRefusal *each = refusals.items; refusals.count--; each++)
    if (!each->name || strcmp(each->name, name) == 0)
      printf("on any class: %s:%u: %s\n", each->path, each->line, each->reason);
}

static int describe(Bc2cClosedWorld *world, const char *name) {
  const Bc2cStrings *paths = bc2c_outside_ruby_definer_paths(world, name);
  const Bc2cOwners *owners = paths ? bc2c_foreign_method_owners(world) : NULL;
  if (!owners) {
    fprintf(stderr, "%s\n", bc2c_closed_world_error(world));
    return EXIT_FAILURE;
  }
  print_each("in", *paths);
  for (size_t i = 0; i < owners->owned_count; i++)
    if (strcmp(owners->owned[i].name, name) == 0) print_each("on", owners->owned[i].owners);
  print_each("perhaps on", owners->wild);
  print_refusals(owners->refused_names, name);
  print_refusals(owners->refusals, name);
  return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
  if (count < 3) {
    fputs("usage: who_defines NAME PATH...\n", stderr);
    return 2;
  }
  Bc2cClosedWorld *world =
      bc2c_closed_world_new((const char *const *)arguments + 2, (size_t)count - 2, NULL);
  int status = describe(world, arguments[1]);
  bc2c_closed_world_free(world);
  bc2c_ruby_parse_cache_clear();
  return status;
}
