#include "foreign/merge.h"

#include <stdlib.h>
#include <string.h>

static HiddenName *name_of(HiddenDefinitions *hidden, Bytes text) {
  const Symbol *symbol = symbol_intern(&hidden->symbols, text.data, text.length);
  if (symbol->id == hidden->by_id.count) {
    VEC_PUSH(hidden->arena, hidden->by_id, NEW(hidden->arena, HiddenName));
    hidden->by_id.items[symbol->id]->symbol = symbol;
  }
  return hidden->by_id.items[symbol->id];
}

const HiddenName *hidden_find(const HiddenDefinitions *hidden, Bytes text) {
  const Symbol *symbol = hidden ? symbol_find(&hidden->symbols, text.data, text.length) : NULL;
  return symbol ? hidden->by_id.items[symbol->id] : NULL;
}

static HiddenClass *class_at(HiddenDefinitions *hidden, Bytes path) {
  HiddenName *name = name_of(hidden, path);
  if (!name->class) {
    name->class = NEW(hidden->arena, HiddenClass);
    *name->class = (HiddenClass){name->symbol, name_of(hidden, last_segment(path))->symbol};
    VEC_PUSH(hidden->arena, hidden->classes, name->class);
  }
  return name->class;
}

/* `Bitmap = RGSS::Bitmap` changes no last segment, so it is no alias. */
static void add_alias(HiddenDefinitions *hidden, Place place) {
  const Finding *alias = &place.finding;
  if (!alias->name.data)
    VEC_PUSH(hidden->arena, hidden->computed_aliases, place);
  else if (!alias->subject.data || !bytes_equal(alias->name, alias->subject)) {
    HiddenName *name = name_of(hidden, alias->name);
    VEC_PUSH(hidden->arena, name->aliases, place);
  }
}

/* Whether the constant at the end of `path` may hold a class of another name. */
static bool is_aliased(const HiddenDefinitions *hidden, Bytes path) {
  if (bytes_are(path, "Object")) return false;
  const HiddenName *name = hidden_find(hidden, last_segment(path));
  return hidden->computed_aliases.count || (name && name->aliases.count);
}

static void refuse_every_name(HiddenDefinitions *hidden, Place place, Reason reason) {
  place.finding.reason = reason;
  VEC_PUSH(hidden->arena, hidden->refusals, place);
}

static void add_method(HiddenDefinitions *hidden, HiddenName *name, Place place) {
  Finding *finding = &place.finding;
  bool defines = finding->kind == FOUND_DEFINITION;
  if (finding->subject.data && !is_aliased(hidden, finding->subject)) {
    const HiddenClass *owner = class_at(hidden, finding->subject);
    VEC_PUSH(hidden->arena, name->owners, owner);
    if (defines) VEC_PUSH(hidden->arena, name->definers, owner);
    return;
  }
  if (finding->subject.data) finding->reason = REASON_ALIASED_CLASS;
  name->is_refused = true;
  if (defines) VEC_PUSH(hidden->arena, name->refusals, place);
}

static void add_wild_owner(HiddenDefinitions *hidden, Place place) {
  if (is_aliased(hidden, place.finding.subject)) {
    refuse_every_name(hidden, place, REASON_COMPUTED_DEFINER);
    return;
  }
  HiddenClass *class = class_at(hidden, place.finding.subject);
  class->is_wild = true;
  VEC_PUSH(hidden->arena, hidden->wild_owners, class);
  VEC_PUSH(hidden->arena, hidden->wild_places, place);
}

static void add_class(HiddenDefinitions *hidden, const Finding *finding) {
  name_of(hidden, last_segment(finding->subject))->is_opened = true;
  if (finding->kind == FOUND_MODULE) return;
  HiddenClass *class = class_at(hidden, finding->subject);
  if (!finding->name.data) return;
  if (!finding->name.length || is_aliased(hidden, finding->name))
    class->has_computed_superclass = true;
  else
    VEC_PUSH(hidden->arena, class->superclasses, name_of(hidden, finding->name)->symbol);
}

static void add_finding(HiddenDefinitions *hidden, Place place) {
  const Finding *finding = &place.finding;
  HiddenName *name = name_of(hidden, finding->name.data ? finding->name : bytes_of(""));
  name->kinds |= 1U << finding->kind;
  if (finding->kind != FOUND_CALL && finding->kind != FOUND_READ)
    VEC_PUSH(hidden->arena, name->places, place);
  switch (finding->kind) {
  case FOUND_DEFINITION:
  case FOUND_CHANGE: add_method(hidden, name, place); break;
  case FOUND_WILD_OWNER: add_wild_owner(hidden, place); break;
  case FOUND_CLASS:
  case FOUND_MODULE: add_class(hidden, finding); break;
  case FOUND_REFUSAL: VEC_PUSH(hidden->arena, hidden->refusals, place); break;
  case FOUND_COMPUTED_SEND: VEC_PUSH(hidden->arena, hidden->computed_sends, place); break;
  case FOUND_REFLECTION: hidden->reflects = true; break;
  case FOUND_MIXIN: VEC_PUSH(hidden->arena, hidden->named_mixins, name->symbol); break;
  case FOUND_SELF_MIXIN: VEC_PUSH(hidden->arena, hidden->mixins, name->symbol); break;
  default: break;
  }
}

static void follow_mixin_alias(HiddenDefinitions *hidden, Place alias) {
  if (!alias.finding.subject.data) {
    if (!alias.finding.name.data) alias.finding.name = bytes_of("const_set");
    refuse_every_name(hidden, alias, REASON_ALIASED_MIXIN);
    return;
  }
  HiddenName *source = name_of(hidden, alias.finding.subject);
  if (!name_was_found(source, FOUND_MIXIN))
    VEC_PUSH(hidden->arena, hidden->named_mixins, source->symbol);
  source->kinds |= 1U << FOUND_MIXIN;
}

static int compare_symbols(const Symbol *first, const Symbol *second) {
  uint32_t shared = first->length < second->length ? first->length : second->length;
  int order = memcmp(first->text, second->text, shared);
  return order ? order : (first->length > shared) - (second->length > shared);
}

static int by_text(const void *first, const void *second) {
  return compare_symbols(*(const Symbol *const *)first, *(const Symbol *const *)second);
}

static int by_name(const void *first, const void *second) {
  return compare_symbols((*(const HiddenName *const *)first)->symbol,
                         (*(const HiddenName *const *)second)->symbol);
}

static int by_path(const void *first, const void *second) {
  return compare_symbols((*(const HiddenClass *const *)first)->path,
                         (*(const HiddenClass *const *)second)->path);
}

/* For a vector of pointers, of which equal ones are identical. */
#define SORT_UNIQUE(vec, compare)                                                                  \
  do {                                                                                             \
    if ((vec).count < 2) break;                                                                    \
    qsort((void *)(vec).items, (vec).count, sizeof(void *), compare);                              \
    uint32_t kept = 1;                                                                             \
    for (uint32_t at = 1; at < (vec).count; at++)                                                  \
      if ((vec).items[at] != (vec).items[kept - 1]) (vec).items[kept++] = (vec).items[at];         \
    (vec).count = kept;                                                                            \
  } while (0)

static void sort_symbols(HiddenNameList *symbols) {
  SORT_UNIQUE(*symbols, by_text);
}

static void sort_classes(HiddenClassList *classes) {
  SORT_UNIQUE(*classes, by_path);
}

static void sort_names(HiddenNames *names) {
  SORT_UNIQUE(*names, by_name);
}

/* After `Helpers = Real`, to include Helpers is to include Real. */
static void finish_mixins(HiddenDefinitions *hidden) {
  sort_symbols(&hidden->named_mixins);
  if (hidden->named_mixins.count)
    VEC_EACH (alias, hidden->computed_aliases)
      follow_mixin_alias(hidden, *alias);
  for (uint32_t i = 0; i < hidden->named_mixins.count; i++) {
    const Symbol *mixin = hidden->named_mixins.items[i];
    const HiddenName *name = hidden->by_id.items[mixin->id];
    VEC_PUSH(hidden->arena, hidden->mixins, mixin);
    VEC_EACH (alias, name->aliases)
      follow_mixin_alias(hidden, *alias);
  }
  sort_symbols(&hidden->named_mixins);
  sort_symbols(&hidden->mixins);
}

static void finish_name(HiddenDefinitions *hidden, HiddenName *name) {
  if (name_was_found(name, FOUND_DEFINITION)) VEC_PUSH(hidden->arena, hidden->defined, name);
  if (name_was_found(name, FOUND_CHANGE)) VEC_PUSH(hidden->arena, hidden->changed, name->symbol);
  sort_classes(&name->owners);
  sort_classes(&name->definers);
  if (name->class) sort_symbols(&name->class->superclasses);
}

const HiddenDefinitions *hidden_merge(ClosedWorld *world, Diagnostic *error) {
  if (!closed_world_scan(world, error)) return NULL;
  Arena *arena = world->scanner.arena;
  HiddenDefinitions *hidden = NEW(arena, HiddenDefinitions);
  *hidden = (HiddenDefinitions){arena, {arena}};
  /* Aliases come first, as one file may assign the constant that another opens. */
  VEC_EACH (file, world->distinct)
    VEC_EACH (finding, (*file)->findings.list)
      if (finding->kind == FOUND_ALIAS) add_alias(hidden, (Place){(*file)->path, *finding});
  VEC_EACH (file, world->distinct)
    VEC_EACH (finding, (*file)->findings.list)
      add_finding(hidden, (Place){(*file)->path, *finding});
  finish_mixins(hidden);
  VEC_EACH (name, hidden->by_id)
    finish_name(hidden, *name);
  sort_names(&hidden->defined);
  sort_symbols(&hidden->changed);
  sort_classes(&hidden->classes);
  sort_classes(&hidden->wild_owners);
  return hidden;
}

HiddenNameList findings_names(Arena *arena, const Findings *findings) {
  Symbols symbols = {arena};
  HiddenNameList names = {0};
  VEC_EACH (finding, findings->list)
    if (finding->kind == FOUND_DEFINITION)
      VEC_PUSH(arena, names, symbol_intern(&symbols, finding->name.data, finding->name.length));
  sort_symbols(&names);
  return names;
}
