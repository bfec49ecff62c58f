/* Sites, in the format that runtime/formats.h describes. */
#include "emit/output.h"

#include "../runtime/formats.h"

_Static_assert((int)VIRTUAL_ENV == (int)RT_VIRTUAL_ENV, "the kinds of virtual object differ");

typedef struct Site {
  Output *output;
  Function *function;
  const Snapshot *snapshot;
  ValueList *arguments; /* NULL at a call */
} Site;

static void put(const Site *site, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    VEC_PUSH(site->output->arena, site->output->sites, (uint8_t)(number | 0x80));
  VEC_PUSH(site->output->arena, site->output->sites, (uint8_t)number);
}

static void put_tagged(const Site *site, unsigned tag, uint64_t number) {
  put(site, number * RT_OPERAND_TAGS + tag);
}

static RtSiteKind holding_of(Rep rep) {
  return rep == REP_INT     ? RT_SITE_INT
         : rep == REP_FLOAT ? RT_SITE_FLOAT
         : rep == REP_BOOL  ? RT_SITE_BOOL
                            : RT_SITE_BOXED;
}

static void put_constant(const Site *site, const Value *value) {
  Output *output = site->output;
  switch (value->form) {
  case CONST_BOOL: put_tagged(site, RT_OPERAND_BOOL, (uint64_t)value->number); break;
  case CONST_INT:
  case CONST_FLOAT:
    put_tagged(site, value->form == CONST_INT ? RT_OPERAND_INT : RT_OPERAND_FLOAT, 0);
    put(site, (uint64_t)value->number);
    break;
  case CONST_SYMBOL:
    put_tagged(site, RT_OPERAND_SYMBOL, symbol_number(output, value->symbol));
    break;
  case CONST_OBJECT: put_tagged(site, RT_OPERAND_CLASS, class_number(output, value->class)); break;
  case CONST_LINKED:
    put_tagged(site, RT_OPERAND_LINKED, table_number(output, &output->links, value->link));
    break;
  case CONST_IDENTITY:
    put_tagged(site, RT_OPERAND_IDENTITY,
               value->link ? table_number(output, &output->links, value->link) + 1 : 0);
    break;
  default: put_tagged(site, RT_OPERAND_NIL, 0); break;
  }
}

static void put_variable(const Site *site, Value *value) {
  if (!site->arguments || value->is_stored) {
    put_tagged(site, RT_OPERAND_SLOT + holding_of(value->rep), (uint64_t)value->slot);
    return;
  }
  uint32_t position = 0;
  while (position < site->arguments->count && site->arguments->items[position] != value)
    position++;
  if (position == site->arguments->count) VEC_PUSH(site->function->arena, *site->arguments, value);
  put_tagged(site, RT_OPERAND_ARGUMENT + holding_of(value->rep), position);
}

static void put_operand(const Site *site, Value *value) {
  if (!value) {
    put_tagged(site, RT_OPERAND_ABSENT, 0);
  } else if (value->op == OP_CONSTANT) {
    put_constant(site, value);
  } else if (value->op == OP_VIRTUAL) {
    uint32_t position = 0;
    while (site->snapshot->objects.items[position].node != value)
      position++;
    put_tagged(site, RT_OPERAND_VIRTUAL, position);
  } else {
    put_variable(site, value);
  }
}

static uint32_t detail_of(Output *output, const Virtual *object) {
  switch (object->kind) {
  case VIRTUAL_OBJECT: return table_number(output, &output->shapes, object->shape);
  case VIRTUAL_STRUCT: return class_number(output, type_sole_class(object->node->type));
  case VIRTUAL_STRING: return table_number(output, &output->texts, object->text);
  case VIRTUAL_CLOSURE:
  case VIRTUAL_ENV: return irep_number(output, object->irep);
  default: return 0;
  }
}

static void put_objects(const Site *site) {
  put(site, site->snapshot->objects.count);
  VEC_EACH (object, site->snapshot->objects) {
    put(site, object->kind);
    put(site, (object->flag ? RT_VIRTUAL_FLAG : 0U) | (object->is_orphan ? RT_VIRTUAL_ORPHAN : 0U));
    put(site, detail_of(site->output, object));
    put(site, object->count);
  }
  VEC_EACH (object, site->snapshot->objects)
    for (uint32_t i = 0; i < object->count; i++)
      put_operand(site, object->cells[i]);
}

static void put_registers(const Site *site, const SnapshotFrame *frame) {
  put(site, frame->is_in_call ? frame->irep->code.items[frame->index].a + 1U : 0);
  put_operand(site, frame->cells[FRAME_PROC]);
  put_operand(site, frame->cells[FRAME_ENV]);
  Value *const *registers = frame->cells + FRAME_REGISTERS;
  uint32_t count = 0;
  for (uint32_t reg = 0; reg < frame->irep->register_count; reg++)
    count += registers[reg] != NULL;
  put(site, count);
  for (uint32_t reg = 0; reg < frame->irep->register_count; reg++) {
    if (!registers[reg]) continue;
    put(site, reg);
    put_operand(site, registers[reg]);
  }
}

static void put_snapshot(const Site *site) {
  Output *output = site->output;
  put(site, site->snapshot->frames.count);
  VEC_EACH (frame, site->snapshot->frames) {
    put(site, irep_number(output, frame->irep));
    put(site, (frame->is_in_call ? hooks_pc_after : hooks_pc_before)(&output->hooks, frame->irep,
                                                                     frame->index));
    put_operand(site, frame->cells[FRAME_IDENTITY]);
  }
  put_objects(site);
  VEC_EACH (frame, site->snapshot->frames)
    put_registers(site, frame);
}

uint32_t site_add(Output *output, Function *function, const Value *point, uint32_t landing,
                  ValueList *arguments) {
  Site site = {output, function, point->snapshot, arguments};
  uint32_t number = output->sites.count, roots = 0;
  VEC_EACH (value, point->saved)
    roots += (*value)->rep == REP_BOXED;
  put(&site, roots);
  VEC_EACH (value, point->saved)
    if ((*value)->rep == REP_BOXED) put(&site, (uint64_t)(*value)->slot * 2 + (*value)->was_proved);
  if (!point->snapshot) return number;

  put(&site, table_number(output, &output->units, function->unit));
  put(&site, landing);
  bool is_planned = point->op == OP_LEAVE && point->number;
  put(&site, !arguments   ? holding_of(point->rep)
             : is_planned ? RT_SITE_END_OF_SEGMENT
                          : RT_SITE_GUARD);
  put_snapshot(&site);
  return number;
}
