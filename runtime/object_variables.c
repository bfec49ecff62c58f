/* libmruby's functions on instance variables, for objects that have a layout. mark.c and sweep.c
 * hold those that the collector calls. */
#include "shape.h"

static bool is_laid_out(mrb_value value) {
  return !mrb_immediate_p(value) && rt_has_layout(rt_slot(value));
}

static mrb_value *field_at(RtSlot *object, int index) {
  return rt_field_address(object, (uint32_t)index, rt_field_count(object));
}

static bool may_have_outside_variables(const RtSlot *object) {
  return (object->header & RT_HEADER_OWN_SHAPE) != 0;
}

static mrb_value read_variable(RtSlot *object, mrb_sym name) {
  int index = rt_find_field(object, name);
  if (index != RT_NO_FIELD) return *field_at(object, index);
  if (!may_have_outside_variables(object)) return mrb_nil_value();
  return mrb_obj_iv_get(rt_vm, rt_stand_in(object), name);
}

static void write_variable(RtSlot *object, mrb_sym name, mrb_value value) {
  int index = rt_find_field(object, name);
  if (index == RT_NO_FIELD) {
    mrb_obj_iv_set(rt_vm, rt_own_stand_in(object), name, value);
  } else {
    rt_note_assignment(object, (uint32_t)index);
    *field_at(object, index) = value;
  }
  rt_write_barrier((struct RBasic *)object, value);
}

static void write_unless_frozen(RtSlot *object, mrb_sym name, mrb_value value) {
  if (rt_frozen((struct RBasic *)object)) mrb_frozen_error(rt_vm, object);
  write_variable(object, name, value);
}

static bool has_variable(const RtSlot *object, mrb_sym name) {
  int index = rt_find_field(object, name);
  if (index != RT_NO_FIELD) return rt_field_assigned(object, (uint32_t)index);
  return may_have_outside_variables(object) && mrb_obj_iv_defined(rt_vm, rt_stand_in(object), name);
}

RT_WRAP(mrb_value, mrb_iv_get, (mrb_state * mrb, mrb_value self, mrb_sym name)) {
  if (is_laid_out(self)) return read_variable(rt_slot(self), name);
  return RT_REAL(mrb_iv_get)(mrb, self, name);
}

RT_WRAP(mrb_value, mrb_attr_get, (mrb_state * mrb, mrb_value self, mrb_sym name)) {
  return mrb_iv_get(mrb, self, name);
}

RT_WRAP(mrb_value, mrb_obj_iv_get, (mrb_state * mrb, struct RObject *object, mrb_sym name)) {
  if (rt_has_layout((RtSlot *)object)) return read_variable((RtSlot *)object, name);
  return RT_REAL(mrb_obj_iv_get)(mrb, object, name);
}

RT_WRAP(void, mrb_iv_set, (mrb_state * mrb, mrb_value self, mrb_sym name, mrb_value value)) {
  if (is_laid_out(self))
    write_unless_frozen(rt_slot(self), name, value);
  else
    RT_REAL(mrb_iv_set)(mrb, self, name, value);
}

RT_WRAP(void, mrb_obj_iv_set,
        (mrb_state * mrb, struct RObject *object, mrb_sym name, mrb_value value)) {
  if (rt_has_layout((RtSlot *)object))
    write_unless_frozen((RtSlot *)object, name, value);
  else
    RT_REAL(mrb_obj_iv_set)(mrb, object, name, value);
}

RT_WRAP(void, mrb_obj_iv_set_force,
        (mrb_state * mrb, struct RObject *object, mrb_sym name, mrb_value value)) {
  if (rt_has_layout((RtSlot *)object))
    write_variable((RtSlot *)object, name, value);
  else
    RT_REAL(mrb_obj_iv_set_force)(mrb, object, name, value);
}

RT_WRAP(mrb_bool, mrb_iv_defined, (mrb_state * mrb, mrb_value self, mrb_sym name)) {
  if (is_laid_out(self)) return has_variable(rt_slot(self), name);
  return RT_REAL(mrb_iv_defined)(mrb, self, name);
}

RT_WRAP(mrb_bool, mrb_obj_iv_defined, (mrb_state * mrb, struct RObject *object, mrb_sym name)) {
  if (rt_has_layout((RtSlot *)object)) return has_variable((RtSlot *)object, name);
  return RT_REAL(mrb_obj_iv_defined)(mrb, object, name);
}

RT_WRAP(mrb_value, mrb_iv_remove, (mrb_state * mrb, mrb_value self, mrb_sym name)) {
  if (!is_laid_out(self)) return RT_REAL(mrb_iv_remove)(mrb, self, name);
  RtSlot *object = rt_slot(self);
  if (rt_frozen((struct RBasic *)object)) mrb_frozen_error(mrb, object);
  if (!has_variable(object, name)) return mrb_undef_value();
  int index = rt_find_field(object, name);
  if (index == RT_NO_FIELD) return mrb_iv_remove(mrb, mrb_obj_value(rt_own_stand_in(object)), name);
  rt_note_removal(object, (uint32_t)index);
  mrb_value removed = *field_at(object, index);
  *field_at(object, index) = mrb_nil_value();
  return removed;
}

typedef struct Iteration {
  RtSlot *object;
  mrb_iv_foreach_func *callback;
  void *data;
} Iteration;

static int call_with_true_value(mrb_state *mrb, mrb_sym name, mrb_value placeholder, void *data) {
  (void)placeholder;
  const Iteration *iteration = data;
  return iteration->callback(mrb, name, read_variable(iteration->object, name), iteration->data);
}

RT_WRAP(void, mrb_iv_foreach,
        (mrb_state * mrb, mrb_value self, mrb_iv_foreach_func *callback, void *data)) {
  if (!is_laid_out(self)) {
    RT_REAL(mrb_iv_foreach)(mrb, self, callback, data);
    return;
  }
  Iteration iteration = {rt_slot(self), callback, data};
  mrb_value names = mrb_obj_value(rt_stand_in(rt_slot(self)));
  RT_REAL(mrb_iv_foreach)(mrb, names, call_with_true_value, &iteration);
}

static mrb_value self_or_stand_in(mrb_value self) {
  return is_laid_out(self) ? mrb_obj_value(rt_stand_in(rt_slot(self))) : self;
}

RT_WRAP(mrb_value, mrb_obj_instance_variables, (mrb_state * mrb, mrb_value self)) {
  return RT_REAL(mrb_obj_instance_variables)(mrb, self_or_stand_in(self));
}

RT_WRAP(size_t, mrb_obj_iv_tbl_memsize, (mrb_value self)) {
  return RT_REAL(mrb_obj_iv_tbl_memsize)(self_or_stand_in(self));
}

static void clear_variables(RtSlot *object) {
  rt_reset_shape(object);
  for (int index = 0; index < (int)rt_field_count(object); index++)
    *field_at(object, index) = mrb_nil_value();
}

static int copy_variable(mrb_state *mrb, mrb_sym name, mrb_value value, void *copy) {
  mrb_obj_iv_set(mrb, copy, name, value);
  return 0;
}

static bool copy_within_layout(RtSlot *copy, RtSlot *original) {
  if (!rt_has_layout(copy) || !rt_has_layout(original) || !rt_copy_shape(copy, original))
    return false;
  for (int index = 0; index < (int)rt_field_count(copy); index++)
    *field_at(copy, index) = *field_at(original, index);
  mrb_write_barrier(rt_vm, (struct RBasic *)copy);
  return true;
}

RT_WRAP(void, mrb_iv_copy, (mrb_state * mrb, mrb_value copy, mrb_value original)) {
  if (is_laid_out(copy)) {
    clear_variables(rt_slot(copy));
  } else {
    RT_REAL(mrb_iv_copy)(mrb, copy, self_or_stand_in(original));
    if (!is_laid_out(original)) return;
  }
  if (!copy_within_layout(rt_slot(copy), rt_slot(original)))
    mrb_iv_foreach(mrb, original, copy_variable, rt_slot(copy));
}

#if !RT_MRUBY_4
typedef struct Inspection {
  mrb_value text; /* nil until there is a variable to show */
  mrb_value self;
} Inspection;

static int inspect_variable(mrb_state *mrb, mrb_sym name, mrb_value value, void *data) {
  Inspection *inspection = data;
  if (mrb_nil_p(inspection->text)) {
    inspection->text = mrb_any_to_s(mrb, inspection->self);
    mrb_str_resize(mrb, inspection->text, RSTRING_LEN(inspection->text) - 1); /* without its > */
  } else {
    mrb_str_cat_lit(mrb, inspection->text, ",");
  }
  mrb_value shown = mrb_object_p(value) ? mrb_any_to_s(mrb, value) : mrb_inspect(mrb, value);
  mrb_str_cat_str(mrb, inspection->text, mrb_format(mrb, " %n=", name));
  mrb_str_cat_str(mrb, inspection->text, shown);
  return 0;
}

RT_WRAP(mrb_value, mrb_obj_iv_inspect, (mrb_state * mrb, struct RObject *object)) {
  if (!rt_has_layout((RtSlot *)object)) return RT_REAL(mrb_obj_iv_inspect)(mrb, object);
  Inspection inspection = {mrb_nil_value(), mrb_obj_value(object)};
  mrb_iv_foreach(mrb, inspection.self, inspect_variable, &inspection);
  if (mrb_nil_p(inspection.text)) return mrb_any_to_s(mrb, inspection.self);
  return mrb_str_cat_lit(mrb, inspection.text, ">");
}
#endif
