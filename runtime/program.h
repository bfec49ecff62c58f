/* The tables that the compiler writes, and what the runtime finds out about each row. */
#ifndef BC2C_RUNTIME_PROGRAM_H
#define BC2C_RUNTIME_PROGRAM_H

#include "core/value.h"
#include "formats.h"
#include "ivar_cache.h"

struct RtOrigin;

typedef struct RtText {
  const char *bytes;
  uint32_t length;
} RtText;

typedef struct RtFileInfo {
  RtText image;
  bool is_required;
  uint32_t parsed_count, symbol_count;
  const RtText *symbols; /* as mruby interns them: first the parser, then the accessors */
} RtFileInfo;

typedef struct RtRequireInfo {
  uint32_t irep, pc, file;
} RtRequireInfo;

/* How a class is recognised. Once bound to a class of the VM, a row stays with it. */
typedef enum RtClassPlace {
  RT_CLASS_OBJECT,
  RT_CLASS_MAIN,     /* the object main, which has a singleton class but is not one */
  RT_CLASS_NAMED_IN, /* the constant `name` of `holder` */
  RT_CLASS_PARENT_OF /* the superclass of `holder` */
} RtClassPlace;

typedef struct RtClassInfo {
  RtClassPlace place;
  bool is_core, is_module;
  uint32_t holder, name;
  uint32_t member_count, field_count;
  const uint32_t *fields; /* NULL unless its instances have a layout */
} RtClassInfo;

/* The instances of a class, or with `is_singleton` the class itself. */
typedef struct RtReceivers {
  uint32_t klass;
  bool is_singleton;
} RtReceivers;

typedef struct RtBootMethodInfo {
  uint32_t name;
  RtReceivers receivers;
} RtBootMethodInfo;

typedef enum RtIrepPlace { RT_IN_FILE, RT_IN_BOOT_METHOD, RT_IN_PARENT } RtIrepPlace;

/* Runs compiled code on a frame's registers as they are after OP_ENTER, or returns RT_DECLINED. */
typedef mrb_value RtEntry(struct RtOrigin *origin, const mrb_value *registers);

typedef struct RtIrepInfo {
  RtIrepPlace place;
  uint32_t parent, position;
  bool is_block, is_method;
  bool exits; /* it may break or return out of other frames */
  RtEntry *entry;
} RtIrepInfo;

/* As in the compiler's links.h. */
typedef enum RtLinkKind {
  RT_LINK_METHOD,
  RT_LINK_SUPER,
  RT_LINK_PRISTINE,
  RT_LINK_ANCESTOR,
  RT_LINK_CONSTANT,
  RT_LINK_SCOPED
} RtLinkKind;

/* With what a link's `number` is. */
typedef enum RtExpectation {
  RT_EXPECTS_NOTHING,
  RT_EXPECTS_BYTECODE,      /* an irep */
  RT_EXPECTS_NATIVE,        /* a boot method */
  RT_EXPECTS_READER,        /* the symbol of the ivar */
  RT_EXPECTS_WRITER,        /* likewise */
  RT_EXPECTS_MEMBER_READER, /* a position */
  RT_EXPECTS_MEMBER_WRITER, /* likewise */
  RT_EXPECTS_STRUCT_NEW,
  RT_EXPECTS_ANYTHING,
  RT_EXPECTS_INSTANCE, /* one of `other` */
  RT_EXPECTS_INTEGER,  /* itself */
  RT_EXPECTS_FLOAT,    /* its bits */
  RT_EXPECTS_SYMBOL    /* a symbol */
} RtExpectation;

typedef struct RtLinkInfo {
  RtLinkKind kind;
  RtExpectation expects;
  RtReceivers receivers, other;
  uint32_t name, irep;
  bool is_public, is_unique;
  uint64_t number;
} RtLinkInfo;

typedef struct RtShapeInfo {
  uint32_t klass;
  RtText fields; /* their indexes, in order of assignment */
} RtShapeInfo;

typedef struct RtUnitInfo {
  bool is_segment;
  uint32_t link_count;
  const uint32_t *links;
} RtUnitInfo;

#define RT_ROWS(Type)                                                                              \
  struct {                                                                                         \
    const Type *rows;                                                                              \
    uint32_t count;                                                                                \
  }

typedef struct RtProgram {
  const char *script_name;
  const uint8_t *sites;
  RT_ROWS(RtFileInfo) files;
  RT_ROWS(RtRequireInfo) requires;
  RT_ROWS(RtUnitInfo) units;
  RT_ROWS(RtLinkInfo) links;
  RT_ROWS(RtShapeInfo) shapes;
  RT_ROWS(RtIrepInfo) ireps;
  RT_ROWS(RtBootMethodInfo) boot_methods;
  RT_ROWS(RtClassInfo) classes;
  RT_ROWS(RtText) texts;
  RT_ROWS(RtText) symbols;
} RtProgram;

/* What the VM's callinfo says of a running method or block. */
typedef struct RtMethod {
  const struct RProc *proc; /* NULL for a bare C function */
  struct RClass *owner;     /* where in the ancestry it was found */
  mrb_sym name;
} RtMethod;

/* A link keeps what it last found even when it no longer holds, for the frames that still run. */
typedef struct RtLink {
  mrb_value value;
  RtMethod method;
  mrb_method_t found;
  uint32_t epoch; /* when `holds` was decided */
  bool holds, is_broken;
  bool is_plain;     /* a C method that can be called without the VM's help */
  bool is_inherited; /* a constant that is not in a lexical scope */
} RtLink;

typedef struct RtIrep {
  const mrb_irep *irep;
  const struct RProc *scope; /* of a method or body: a Proc of it, once there is one */
  int32_t plain_count;       /* of values in a call that needs no binding, or -1 */
  bool is_ambiguous;         /* it has had Procs in different lexical scopes */
} RtIrep;

extern const RtProgram rt_program;
extern mrb_value rt_symbols[];
extern struct RClass *rt_classes[];
extern RtLink rt_links[];
extern RtIrep rt_ireps[];
extern uint32_t rt_shapes[];
extern bool rt_open_units[]; /* whose links are known to hold */
extern RtIvarCache rt_ivar_caches[];

#define RT_DEFINE_STATE(symbols, classes, links, ireps, shapes, units, caches)                     \
  mrb_value rt_symbols[(symbols) + 1];                                                             \
  struct RClass *rt_classes[(classes) + 1];                                                        \
  RtLink rt_links[(links) + 1];                                                                    \
  RtIrep rt_ireps[(ireps) + 1];                                                                    \
  uint32_t rt_shapes[(shapes) + 1];                                                                \
  bool rt_open_units[(units) + 1];                                                                 \
  RtIvarCache rt_ivar_caches[(caches) + 1]

#define RT_NAME(number) mrb_symbol(rt_symbols[number])
#define RT_OBJECT(number) rt_box_object(rt_classes[number])

/* Checks the unit's links, and opens it if they hold. */
bool rt_open_unit(uint32_t unit);

RT_INLINE bool rt_unit_is_open(uint32_t unit) {
  return RT_LIKELY(rt_open_units[unit]) || rt_open_unit(unit);
}

#endif
