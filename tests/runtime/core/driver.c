/* Runs the Ruby files named on the command line in a VM where the module Core can call every inline
 * form, so that they can compare each with the method or instruction that it stands for. */
#include "analysis/core_methods.h"
#include "core/core.h"
#include "core/hash_table.h"
#include "object.h"
#include "signatures.h"

#include <mruby/compile.h>
#include <stdio.h>

/* Their home is in a part of the runtime that this program does without. */
__attribute__((weak)) mrb_state *rt_vm;

void rt_class_instantiated(struct RClass *klass) {
  (void)klass;
}

typedef struct Row {
  CoreMethod facts;
  const Signature *signature;
  void (*function)(void);
} Row;

/* Adapters that give an instruction the shape of a row. */

static mrb_value interpolate(mrb_value first, mrb_value second) {
  mrb_value string = rt_string_buffer("<", 1);
  bool is_done = rt_string_append(string, first) && rt_string_append_literal(string, ", ", 2) &&
                 rt_string_append(string, second);
  return is_done ? string : RT_DECLINED;
}

static bool interpolation(mrb_value first, mrb_value second, mrb_value *result) {
  return rt_answer(interpolate(first, second), result);
}

static mrb_value long_literal(mrb_int number) {
  static const char TEXT[] = "a literal too long to embed\0 in the object";
  mrb_value string = number & 1 ? rt_string_literal(TEXT, sizeof TEXT - 1)
                                : rt_string_buffer(TEXT, sizeof TEXT - 1);
  rt_string_append_int(string, number);
  return string;
}

static mrb_value assignment(mrb_value value) {
  mrb_value variables[] = {rt_destructure(value, 0),      rt_array_rest(value, 1, 2),
                           rt_array_post(value, 1, 2, 0), rt_array_post(value, 1, 2, 1),
                           rt_array_rest(value, 0, 0),    rt_destructure(value, 1)};
  return rt_array_new(COUNT_OF(variables), variables);
}

static mrb_value ranges(mrb_int first, mrb_int last) {
  mrb_value both[] = {rt_range_new(first, last, false), rt_range_new(first, last, true)};
  return rt_array_new(2, both);
}

static bool swapped_pair(mrb_value first, mrb_value second, mrb_value *result) {
  mrb_value items[] = {first, second};
  *result = rt_struct_new(mrb_class_get(rt_vm, "Pair"), 2, items);
  return rt_struct_get(*result, 0, &items[0]) && rt_struct_set(*result, 0, second) &&
         rt_struct_set(*result, 1, items[0]) && !rt_struct_set(*result, 2, second);
}

static const Row ROWS[] = {
#define CALL_ROW(...) {.facts = {__VA_ARGS__}},
#define INLINE_ROW(name, ...) {{__VA_ARGS__}, SIGNATURE_OF(name), (void (*)(void))(name)},
#include "analysis/core_methods.def"
#define OWNER "Instructions."
    CHECKED(ALL, "add", "ii", "i", "", rt_int_add, PURE)                /**/
    CHECKED(ALL, "sub", "ii", "i", "", rt_int_sub, PURE)                /**/
    CHECKED(ALL, "mul", "ii", "i", "", rt_int_mul, PURE)                /**/
    CHECKED(ALL, "div", "ii", "i", "", rt_int_div, PURE)                /**/
    TOTAL(ALL, "add", "fn", "f", "", rt_float_add, PURE)                /**/
    TOTAL(ALL, "sub", "nf", "f", "", rt_float_sub, PURE)                /**/
    TOTAL(ALL, "mul", "fn", "f", "", rt_float_mul, PURE)                /**/
    TOTAL(ALL, "div", "nf", "f", "", rt_float_div, PURE)                /**/
    TOTAL(ALL, "equal", "ff", "b", "", rt_float_equal, PURE)            /**/
    PARTIAL(ALL, "equal", "vv", "b", "", rt_equal, PURE)                /**/
    PARTIAL(ALL, "splat", "v", "?", "", rt_array_splat, COPIES)         /**/
    PARTIAL(ALL, "interpolation", "vv", "s", "", interpolation, COPIES) /**/
    TOTAL(ALL, "long_literal", "i", "s", "", long_literal, MAKES)       /**/
    TOTAL(ALL, "assignment", "v", "?", "", assignment, COPIES)          /**/
    TOTAL(ALL, "assignment", "a", "?", "", assignment, COPIES)          /**/
    TOTAL(ALL, "ranges", "ii", "?", "", ranges, MAKES)                  /**/
    PARTIAL(ALL, "swapped_pair", "vv", "?", "", swapped_pair, MAKES)    /**/
};

static bool holds_here(const CoreMethod *facts) {
  return MRUBY_RELEASE_NO >= facts->since && (!facts->until || MRUBY_RELEASE_NO <= facts->until);
}

static mrb_value describe(mrb_state *mrb, const Row *row) {
  static const char *const FORMS[] = {"call", "total", "checked", "partial"};
  const CoreMethod *facts = &row->facts;
  const char *texts[] = {facts->owner,
                         facts->name,
                         facts->parameters,
                         facts->result,
                         facts->stores,
                         FORMS[facts->form],
                         row->signature ? row->signature->text : ""};
  mrb_value columns = mrb_ary_new(mrb);
  mrb_ary_push(mrb, columns, mrb_fixnum_value(row - ROWS));
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    mrb_ary_push(mrb, columns, mrb_str_new_cstr(mrb, texts[i]));
  mrb_ary_push(mrb, columns, mrb_bool_value(facts->effects & EFFECT_WRITES));
  return columns;
}

/* Core.rows: the columns of each row that holds for this mruby. */
static mrb_value core_rows(mrb_state *mrb, mrb_value self) {
  (void)self;
  mrb_value rows = mrb_ary_new(mrb);
  for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++)
    if (holds_here(&row->facts)) mrb_ary_push(mrb, rows, describe(mrb, row));
  return rows;
}

/* Core.inline(number, operands): the result of that row's function, or :declined. */
static mrb_value core_inline(mrb_state *mrb, mrb_value self) {
  (void)self;
  mrb_int number;
  mrb_value operands;
  mrb_get_args(mrb, "iA", &number, &operands);
  mrb_value result = ROWS[number].signature->call(ROWS[number].function, RARRAY_PTR(operands));
  return mrb_undef_p(result) ? mrb_symbol_value(mrb_intern_lit(mrb, "declined")) : result;
}

/* Core.native?(owner, name): whether the owner itself defines that method in C. */
static mrb_value core_is_native(mrb_state *mrb, mrb_value self) {
  (void)self;
  struct RClass *owner;
  mrb_sym name;
  mrb_get_args(mrb, "cn", &owner, &name);
  struct RClass *found = owner;
  mrb_method_t method = mrb_method_search_vm(mrb, &found, name);
  return mrb_bool_value(!MRB_METHOD_UNDEF_P(method) && MRB_METHOD_CFUNC_P(method) &&
                        found == owner);
}

/* Core.layout(hash): its counts and its index, as bytes. */
static mrb_value core_layout(mrb_state *mrb, mrb_value self) {
  (void)self;
  const struct RHash *hash = rt_hash(mrb_get_arg1(mrb));
  uint32_t bits = hash_is_indexed(hash) ? hash_bucket_bits(hash) : 0;
  uint32_t counts[] = {hash->size, hash->ea_n_used, hash->ea_capa, bits};
  mrb_value layout = mrb_str_new(mrb, (const char *)counts, sizeof counts);
  if (bits) mrb_str_cat(mrb, layout, (const char *)hash_index(hash)->words, hash_index_bytes(bits));
  return layout;
}

/* Blocks of one file must not point into the stack that the next file reuses. */
static void close_top_level(mrb_state *mrb) {
#if MRUBY_RELEASE_NO >= 30300
  mrb_vm_ci_env_clear(mrb, mrb->c->cibase);
#else
  struct REnv *env = mrb_vm_ci_env(mrb->c->cibase);
  mrb_vm_ci_env_set(mrb->c->cibase, NULL);
  mrb_env_unshare(mrb, env);
#endif
}

static bool run_file(mrb_state *mrb, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) {
    perror(path);
    return false;
  }
  mrbc_context *context = mrbc_context_new(mrb);
  mrbc_filename(mrb, context, path);
  mrb_load_file_cxt(mrb, file, context);
  mrbc_context_free(mrb, context);
  close_top_level(mrb);
  (void)fclose(file);
  if (!mrb->exc) return true;
  mrb_print_error(mrb);
  return false;
}

int main(int argc, char **argv) {
  mrb_state *mrb = rt_open_vm();
  if (!mrb) return 1;
  rt_builtins_record();
  struct RClass *core = mrb_define_module(mrb, "Core");
  mrb_define_module_function(mrb, core, "rows", core_rows, MRB_ARGS_NONE());
  mrb_define_module_function(mrb, core, "inline", core_inline, MRB_ARGS_REQ(2));
  mrb_define_module_function(mrb, core, "native?", core_is_native, MRB_ARGS_REQ(2));
  mrb_define_module_function(mrb, core, "layout", core_layout, MRB_ARGS_REQ(1));
  for (int i = 1; i < argc; i++)
    if (!run_file(mrb, argv[i])) return 1;
  return 0;
}
