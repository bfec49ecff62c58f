/* Which fields of an object were assigned, and in what order.
 *
 * The order in which mruby lists variables depends on its version and on the history of the
 * object. So each shape has a stand-in, a plain object outside the heap that was given the same
 * names in the same order, and libmruby lists those.
 *
 * Objects that were only ever assigned fields share their shapes. One that loses a variable, or
 * gains one outside its layout, gets a shape of its own, whose stand-in also holds the values of
 * those outside variables.
 *
 * The header of a class holds, in place of a shape, the one that its instances start with. */
#ifndef BC2C_RUNTIME_SHAPE_H
#define BC2C_RUNTIME_SHAPE_H

#include "object.h"

#ifdef MRB_FL_OBJ_SHAPED
#define RT_PLAIN_OBJECT_HEADER (MRB_TT_OBJECT | RT_HEADER_FLAGS(MRB_FL_OBJ_SHAPED))
#else
#define RT_PLAIN_OBJECT_HEADER MRB_TT_OBJECT
#endif

enum { RT_NO_FIELD = -1 };

/* An instance with no field assigned; or NULL if `klass` has no layout, as it then never will. */
RtSlot *rt_instantiate(struct RClass *klass);

/* The rest take objects that have a layout. */

/* The index of the field, or RT_NO_FIELD. */
int rt_find_field(const RtSlot *object, mrb_sym name);
bool rt_field_assigned(const RtSlot *object, uint32_t index);
/* Records an assignment, frozen or not. */
void rt_note_assignment(RtSlot *object, uint32_t index);
void rt_note_removal(RtSlot *object, uint32_t index);

/* For reading only: it may be shared. */
struct RObject *rt_stand_in(const RtSlot *object);
struct RObject *rt_own_stand_in(RtSlot *object);

/* Goes back to the shape with nothing assigned. Leaves the fields as they are. */
void rt_reset_shape(RtSlot *object);
/* Gives `copy`, whose shape was reset, the shape that mruby's copying would. False, with no effect,
 * if their layouts differ. */
bool rt_copy_shape(RtSlot *copy, const RtSlot *original);

#endif
