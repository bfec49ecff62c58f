/* Joining paths.
 *
 * An object stays virtual across a join if every path has one like it in the same places, and its
 * cells then get phis of their own. Otherwise the paths that have not allocated it do so first. */
#include "build/builder.h"

typedef struct Merge {
  Builder *b;
  const Join *paths;
  State *merged;
  VEC(const Value *) seen; /* the first path's objects, by their index in the merged state */
} Merge;

Pair pair_up(Builder *b, Pairing *pairing, const Value *left, const Value *right) {
  for (uint32_t i = 0; i < pairing->left.count; i++) {
    bool has_left = pairing->left.items[i] == left, has_right = pairing->right.items[i] == right;
    if (has_left || has_right) return has_left && has_right ? PAIR_KNOWN : PAIR_CONFLICT;
  }
  VEC_PUSH(b->arena, pairing->left, left);
  VEC_PUSH(b->arena, pairing->right, right);
  return PAIR_NEW;
}

bool virtuals_match(const Virtual *left, const Virtual *right) {
  if (!left || !right || left->kind != right->kind || left->count != right->count ||
      left->flag != right->flag || left->shape != right->shape || left->text != right->text ||
      left->irep != right->irep || left->method != right->method ||
      type_sole_class(left->node->type) != type_sole_class(right->node->type))
    return false;
  /* An env is never replaced by its real counterpart, so two closures must agree on theirs. */
  if (left->kind == VIRTUAL_CLOSURE) return left->cells[CLOSURE_ENV] == right->cells[CLOSURE_ENV];
  for (uint32_t i = 0; left->kind == VIRTUAL_HASH && i < left->count; i += 2)
    if (left->cells[i] != right->cells[i]) return false;
  return true;
}

/* Gives the current path's env or closure whatever real parts `model` has. */
static bool catch_up(Builder *b, State *state, Value *node, const Virtual *model) {
  b->state = state;
  const Virtual *object = virtual_in(state, node);
  if (!object) return true;
  if (model->kind == VIRTUAL_CLOSURE) {
    if (!model->cells[CLOSURE_REAL] || object->cells[CLOSURE_REAL]) return false;
    real_proc(b, node);
    return true;
  }
  if (model->kind != VIRTUAL_ENV) return false;
  bool changed = false;
  BITS_EACH (reg, model->shared, model->irep->register_count) {
    if (bits_has(object->shared, reg)) continue;
    share_variable(b, node, reg);
    changed = true;
  }
  return changed;
}

/* Looks for a difference in what is virtual, and removes it. Returns whether it found one. */
static bool reconcile(Builder *b, State *const states[2], Value *left, Value *right,
                      Pairing *pairing) {
  if (!left || !right || (left->op != OP_VIRTUAL && right->op != OP_VIRTUAL)) return false;
  const Virtual *first = virtual_in(states[0], left), *second = virtual_in(states[1], right);
  Pair pair = virtuals_match(first, second) ? pair_up(b, pairing, left, right) : PAIR_CONFLICT;
  if (pair == PAIR_KNOWN) return false;
  if (pair == PAIR_CONFLICT) {
    b->state = states[0];
    allocate(b, left);
    b->state = states[1];
    allocate(b, right);
    return true;
  }
  if (catch_up(b, states[0], left, second) || catch_up(b, states[1], right, first)) return true;
  for (uint32_t i = 0; i < first->count; i++)
    if (reconcile(b, states, first->cells[i], second->cells[i], pairing)) return true;
  return false;
}

static void reconcile_paths(Builder *b, const Join *paths) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t k = 1; k < paths->count; k++) {
      State *const states[] = {paths->items[0], paths->items[k]};
      Pairing pairing = {0};
      for (uint32_t i = 0; i < states[0]->cells.count; i++)
        changed |=
            reconcile(b, states, states[0]->cells.items[i], states[1]->cells.items[i], &pairing);
    }
  }
}

Value *phi_new(Builder *b, Block *block, const Type *type, bool is_proved) {
  uint32_t heap_classes = 0;
  VEC_EACH (class, type->classes)
    heap_classes += !class_is_immediate(b->world, *class);
  is_proved &= heap_classes <= 1 && !type->is_open;
  Value *phi = ir_value(b->function, OP_PHI, is_proved ? rep_of_type(b->types, type) : REP_BOXED);
  phi->type = type;
  phi->is_proved = is_proved;
  phi->block = block;
  VEC_PUSH(b->arena, block->phis, phi);
  return phi;
}

static Value *merge_column(Merge *merge, Value *const *column);

static Value *merge_objects(Merge *merge, Value *const *column) {
  Builder *b = merge->b;
  const Join *paths = merge->paths;
  for (uint32_t i = 0; i < merge->seen.count; i++)
    if (merge->seen.items[i] == column[0]) return merge->merged->objects.items[i]->node;

  Virtual *object = arena_copy(b->arena, virtual_in(paths->items[0], column[0]), sizeof *object);
  for (uint32_t k = 1; k < paths->count; k++) {
    if (column[k] == column[0]) continue;
    const Type *type = type_union(b->types, object->node->type, column[k]->type);
    if (object->node == column[0]) object->node = ir_value(b->function, OP_VIRTUAL, REP_BOXED);
    proved(object->node, type);
  }
  for (uint32_t k = 0; k < paths->count; k++)
    if (column[k] != object->node) descend(b, column[k], object->node);
  VEC_PUSH(b->arena, merge->seen, column[0]);
  VEC_PUSH(b->arena, merge->merged->objects, object);
  object->cells = NEW_ARRAY(b->arena, Value *, object->count);
  Value **cells = NEW_ARRAY(b->arena, Value *, paths->count);
  for (uint32_t i = 0; i < object->count; i++) {
    for (uint32_t k = 0; k < paths->count; k++)
      cells[k] = virtual_in(paths->items[k], column[k])->cells[i];
    object->cells[i] = merge_column(merge, cells);
  }
  return object->node;
}

static Value *merge_column(Merge *merge, Value *const *column) {
  Builder *b = merge->b;
  uint32_t count = merge->paths->count;
  bool is_same = true, is_same_object = true, is_proved = true;
  for (uint32_t k = 0; k < count; k++) {
    if (!column[k]) return NULL;
    is_same &= column[k] == column[0];
    is_same_object &= column[k]->origin == column[0]->origin;
    is_proved &= column[k]->is_proved;
  }
  if (column[0]->op == OP_VIRTUAL) return merge_objects(merge, column);
  if (is_same) return column[0];
  const Type *type = b->types->none;
  for (uint32_t k = 0; k < count; k++)
    type = type_union(b->types, type, column[k]->type);
  if (is_same_object && !(is_proved && type_sole_class(type))) return column[0]->origin;

  Value *phi = phi_new(b, merge->merged->block, type, is_proved);
  if (is_same_object) phi->origin = column[0]->origin;
  for (uint32_t k = 0; k < count; k++)
    VEC_PUSH(b->arena, phi->operands, column[k]);
  return phi;
}

void join_add(Builder *b, Join *join) {
  if (b->state) VEC_PUSH(b->arena, *join, b->state);
  b->state = NULL;
}

void join_finish(Builder *b, Join *join) {
  Join paths = *join;
  *join = (Join){0};
  if (paths.count <= 1) {
    b->state = paths.count ? paths.items[0] : NULL;
    return;
  }
  reconcile_paths(b, &paths);
  Merge merge = {.b = b, .paths = &paths, .merged = state_copy(b, paths.items[0])};
  State *merged = merge.merged;
  merged->block = ir_block(b->function);
  merged->block->is_cold = true;
  merged->objects.count = 0;
  Value **column = NEW_ARRAY(b->arena, Value *, paths.count);
  for (uint32_t i = 0; i < merged->cells.count; i++) {
    for (uint32_t k = 0; k < paths.count; k++)
      column[k] = paths.items[k]->cells.items[i];
    merged->cells.items[i] = merge_column(&merge, column);
  }
  VEC_EACH (path, paths) {
    if ((*path)->resume != merged->resume) merged->resume = NULL;
    merged->block->is_cold &= (*path)->block->is_cold;
    b->state = *path;
    emit(b, OP_JUMP, REP_NONE, NULL, 0);
    ir_connect(b->function, (*path)->block, merged->block);
  }
  b->state = merged;
}
