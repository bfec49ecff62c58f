/* What verdicts.c and routes.c share. */
#ifndef BC2C_ESCAPE_VERDICTS_H
#define BC2C_ESCAPE_VERDICTS_H

#include "escape/tracer.h"

/* An object from which the one in question can be reached, and how. */
typedef struct Reach {
  Object *holder;
  const Event *event;        /* by which it holds the object of `inner` */
  const struct Reach *inner; /* NULL for the object itself */
} Reach;

typedef struct Reaches {
  VEC(const Reach *) nearest_first;
  Map by_object;
  const Reach *cycle; /* if the object may hold another from its own site */
} Reaches;

/* An object's way out: a chain of holders, and what becomes of the last. */
typedef struct Route {
  const Reach *last;
  Event exit; /* with no way if it is only that the last holder is older than the frame */
} Route;

static inline const Irep *home_of(const Irep *irep) {
  uint32_t levels;
  return irep_home(irep, &levels);
}

Step step_at(const World *world, Location site, const char *text);
/* What a way says of an object. `name` may be NULL. */
const char *way_text(Arena *arena, Way way, const char *name);
/* Puts the route into words, and gives the verdict its reason. `reaches` is NULL if the site has
 * failed whatever becomes of its objects. */
void route_explain(Tracer *t, Verdict *verdict, const Reaches *reaches, Route route);

#endif
