#include "foreign/lexical.h"

/* Ruby nests its constants far less deeply. */
enum { LONGEST_PATH = 64 };

static Bytes path_under(Arena *arena, Bytes outer, const Symbol *name) {
  if (!outer.data) return outer;
  return outer.length ? bytes_join(arena, outer, "::", symbol_bytes(name)) : symbol_bytes(name);
}

/* The path of what stands before a `::`. It is nil where nothing does. */
static Bytes outer_path(Body *body, Origin outer, uint32_t depth) {
  switch (outer && depth < LONGEST_PATH ? outer->op : BC_NOP) {
  case BC_LOAD_NIL: return body_path(body);
  case BC_OBJECT_CLASS: return bytes_of("");
  case BC_GET_CONST: return path_under(body->arena, body_path(body), outer->name);
  case BC_GET_SCOPED:
    return path_under(body->arena, outer_path(body, origin_of(body, outer, outer->a), depth + 1),
                      outer->name);
  default: return (Bytes){0};
  }
}

Bytes lexical_path(Body *body, const Instruction *maker) {
  if (maker->op == BC_SET_CONST) return path_under(body->arena, body_path(body), maker->name);
  Origin outer = origin_of(body, maker, maker->a + (maker->op == BC_SET_SCOPED));
  return path_under(body->arena, outer_path(body, outer, 0), maker->name);
}

/* The CLASS, MODULE or SINGLETON whose body this is, or NULL. */
static Origin opened_class(Body *body) {
  if (body->opener->op != BC_EXEC) return NULL;
  return origin_of(body->outer, body->opener, body->opener->a);
}

Bytes body_path(Body *body) {
  if (!body->opener) return bytes_of("");
  if (!body->path.data) {
    Origin opened = opened_class(body);
    bool is_named = opened && (opened->op == BC_CLASS || opened->op == BC_MODULE);
    body->path = is_named ? lexical_path(body->outer, opened) : body_path(body->outer);
  }
  return body->path;
}

Landing body_landing(Body *body) {
  if (!body->opener) return (Landing){bytes_of("Object")};
  if (body->opener->op == BC_BLOCK) return (Landing){.reason = REASON_DEF_IN_BLOCK};
  if (body->opener->op != BC_EXEC) return (Landing){.reason = REASON_DEF_IN_METHOD};
  Origin opened = opened_class(body);
  Opcode op = opened ? opened->op : BC_NOP;
  if (op == BC_MODULE) return (Landing){.reason = REASON_DEF_IN_MODULE};
  if (op == BC_SINGLETON) return (Landing){.reason = REASON_SINGLETON_DEF};
  if (op == BC_CLASS && body_path(body).data) return (Landing){body->path};
  return (Landing){.reason = REASON_UNKNOWN_CLASS};
}
