/* Times the scan inside one process, for run.rb. Usage: scan_bench JOB RUNS FILE...
 *
 * Prints the best CPU time in milliseconds, and then the job's result. */
#include "bc2c/scan.h"
#include "foreign/parse_cache.h"
#include "foreign/visitors.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { QUERY_COUNT = 300, PASS_COUNT = 20 };

typedef struct Bench {
  Arena arena;
  Bc2cStrings paths, names;
  VEC(const Irep *) ireps;
  FILE *results; /* NULL while it is timed */
} Bench;

static const void *checked(const Bc2cClosedWorld *world, const void *answer) {
  if (answer) return answer;
  fprintf(stderr, "%s\n", bc2c_closed_world_error(world));
  exit(EXIT_FAILURE);
}

static Bc2cClosedWorld *new_world(const Bench *bench) {
  return bc2c_closed_world_new(bench->paths.items, bench->paths.count, NULL);
}

static void query(const Bench *bench, Bc2cClosedWorld *world, const char *name) {
  const Bc2cStrings *paths = checked(world, bc2c_outside_ruby_definer_paths(world, name));
  for (size_t i = 0; bench->results && i < paths->count; i++)
    fprintf(bench->results, "%s %s\n", name, paths->items[i]);
}

static void query_one_world(const Bench *bench) {
  Bc2cClosedWorld *world = new_world(bench);
  for (size_t i = 0; i < bench->names.count; i++)
    query(bench, world, bench->names.items[i]);
  bc2c_closed_world_free(world);
  bc2c_ruby_parse_cache_clear();
}

/* A world for each query shares no memo, but still shares the parse cache. */
static void query_without_memo(const Bench *bench) {
  for (size_t i = 0; i < bench->names.count; i++) {
    Bc2cClosedWorld *world = new_world(bench);
    query(bench, world, bench->names.items[i]);
    bc2c_closed_world_free(world);
  }
  bc2c_ruby_parse_cache_clear();
}

static void visit_all(const Bench *bench, void (*visitor)(const Irep *, Findings *)) {
  for (int pass = 0; pass < PASS_COUNT; pass++) {
    VEC_EACH (irep, bench->ireps) {
      Arena arena = {0};
      visitor(*irep, &(Findings){&arena});
      arena_free(&arena);
    }
  }
}

static void visit_names(const Bench *bench) {
  visit_all(bench, foreign_def_names);
}

static void visit_owners(const Bench *bench) {
  visit_all(bench, hidden_ruby_owner_scan);
}

/* What is set up here lasts until the process ends. */
static void prepare(Bench *bench) {
  Bc2cClosedWorld *world = new_world(bench);
  bench->names = *(const Bc2cStrings *)checked(world, bc2c_foreign_method_names(world));
  if (bench->names.count > QUERY_COUNT) bench->names.count = QUERY_COUNT;
  bc2c_ruby_parse_cache_clear();

  Diagnostic error;
  Target *target = target_open(&bench->arena, NULL, NULL, &error);
  RubyParseCache *cache = NEW(&bench->arena, RubyParseCache);
  for (size_t i = 0, parses = 0; i < bench->paths.count; i++) {
    Bytes source;
    source.data = file_read(&bench->arena, bench->paths.items[i], &source.length);
    const Parse *parse =
        parse_cache_get(cache, target, bench->paths.items[i], source, &parses, &error);
    if (parse && parse->irep) VEC_PUSH(&bench->arena, bench->ireps, parse->irep);
  }
}

static double cpu_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void measure(Bench *bench, void (*job)(const Bench *), long runs) {
  double best = 0;
  for (long run = 0; run < runs; run++) {
    double start = cpu_milliseconds();
    job(bench);
    double time = cpu_milliseconds() - start;
    if (!run || time < best) best = time;
  }
  printf("%f\n", best);
  bench->results = stdout;
  job(bench);
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(const Bench *);
  } JOBS[] = {{"world", query_one_world},
              {"no_memo", query_without_memo},
              {"names", visit_names},
              {"owners", visit_owners}};
  for (size_t i = 0; count > 3 && i < COUNT_OF(JOBS); i++) {
    if (strcmp(arguments[1], JOBS[i].name) != 0) continue;
    Bench bench = {.paths = {(const char *const *)arguments + 3, (size_t)count - 3}};
    prepare(&bench);
    measure(&bench, JOBS[i].run, strtol(arguments[2], NULL, 10));
    return EXIT_SUCCESS;
  }
  fputs("usage: scan_bench world|no_memo|names|owners RUNS FILE...\n", stderr);
  return 2;
}
