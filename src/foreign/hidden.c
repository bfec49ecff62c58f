#include "foreign/merge.h"

static const HiddenName *find(const HiddenDefinitions *hidden, const Symbol *name) {
  return hidden_find(hidden, symbol_bytes(name));
}

bool hidden_refuses_every_name(const HiddenDefinitions *hidden) {
  return hidden && hidden->refusals.count;
}

bool hidden_refuses(const HiddenDefinitions *hidden, const Symbol *name) {
  const HiddenName *known = find(hidden, name);
  return hidden_refuses_every_name(hidden) || (known && known->is_refused);
}

HiddenClassList hidden_owners(const HiddenDefinitions *hidden, const Symbol *name) {
  const HiddenName *known = find(hidden, name);
  return known && !hidden_refuses(hidden, name) ? known->owners : (HiddenClassList){0};
}

HiddenClassList hidden_wild_owners(const HiddenDefinitions *hidden) {
  return hidden ? hidden->wild_owners : (HiddenClassList){0};
}

HiddenClassList hidden_classes(const HiddenDefinitions *hidden) {
  return hidden ? hidden->classes : (HiddenClassList){0};
}

HiddenNameList hidden_mixins(const HiddenDefinitions *hidden) {
  return hidden ? hidden->mixins : (HiddenNameList){0};
}

bool hidden_sends_computed_names(const HiddenDefinitions *hidden) {
  return hidden && (hidden->computed_sends.count || hidden->refusals.count);
}

/* A hidden method may call the one that it overrides, with `super`, and `new` calls `initialize`.
 */
bool hidden_may_call(const HiddenDefinitions *hidden, const Symbol *name) {
  const HiddenName *known = find(hidden, name);
  return hidden_sends_computed_names(hidden) || hidden_wild_owners(hidden).count ||
         name_was_found(known, FOUND_CALL) || name_was_found(known, FOUND_DEFINITION) ||
         (symbol_is(name, "initialize") &&
          name_was_found(hidden_find(hidden, bytes_of("new")), FOUND_CALL));
}

static Bytes sigil_of(const Symbol *variable) {
  const char *text = variable->text;
  return (Bytes){text, text[0] == '@' ? 1U + (text[1] == '@') : text[0] == '$'};
}

static bool may_reach(const HiddenDefinitions *hidden, const Symbol *variable, FindingKind how) {
  return hidden_sends_computed_names(hidden) || name_was_found(find(hidden, variable), how) ||
         name_was_found(hidden_find(hidden, sigil_of(variable)), how);
}

bool hidden_may_read(const HiddenDefinitions *hidden, const Symbol *variable) {
  return may_reach(hidden, variable, FOUND_READ);
}

bool hidden_may_write(const HiddenDefinitions *hidden, const Symbol *variable) {
  return may_reach(hidden, variable, FOUND_WRITE);
}

bool hidden_opens(const HiddenDefinitions *hidden, const Symbol *segment) {
  const HiddenName *known = find(hidden, segment);
  return known && known->is_opened;
}

bool hidden_may_reflect(const HiddenDefinitions *hidden) {
  return hidden_sends_computed_names(hidden) || (hidden && hidden->reflects);
}
