/* Makes the linked-in mruby 3.1 intern a name in constant time.
 *
 * Its symbol table has 256 chains, linked by one-byte distances, and falls back on a search of the
 * whole table where a distance does not fit. Parsing is therefore quadratic in the number of names:
 * it was most of the time for a large program. The linker sends the parser's calls here (--wrap),
 * and each VM gets an index of its table. The table, and so each symbol's id, stays just as mruby
 * would have made it. */
#include <mruby.h>
#include <string.h>

#ifdef PROBE_WRAPS_INTERN

mrb_sym __real_mrb_intern(mrb_state *mrb, const char *name, size_t length);
mrb_sym __wrap_mrb_intern(mrb_state *mrb, const char *name, size_t length);
mrb_sym __wrap_mrb_intern_cstr(mrb_state *mrb, const char *name);

mrb_sym __wrap_mrb_intern_cstr(mrb_state *mrb, const char *name) {
  return __wrap_mrb_intern(mrb, name, strlen(name));
}

#if MRUBY_RELEASE_NO >= 30200

mrb_sym __wrap_mrb_intern(mrb_state *mrb, const char *name, size_t length) {
  return __real_mrb_intern(mrb, name, length);
}

#else

enum { FIRST_CAPACITY = 2048, FAR_LINK = 0xFF };

typedef struct Slot {
  const char *name; /* the VM's own copy; NULL if the slot is free */
  uint32_t length;
  mrb_sym symbol;
} Slot;

typedef struct Index {
  Slot *slots;
  uint32_t count, capacity;
  mrb_sym presym_count; /* a symbol is its place in the table plus this */
  mrb_sym indexed;      /* the table's places up to here are in the index */
} Index;

/* mruby's own function, whose low byte chooses the chain. */
static uint32_t hash_of(const char *name, size_t length) {
  uint32_t hash = 0;
  for (size_t i = 0; i < length; i++) {
    hash += (uint32_t)name[i];
    hash += hash << 10;
    hash ^= hash >> 6;
  }
  hash += hash << 3;
  hash ^= hash >> 11;
  return hash + (hash << 15);
}

static Slot *find_slot(const Index *index, const char *name, size_t length) {
  for (uint32_t at = hash_of(name, length);; at++) {
    Slot *slot = &index->slots[at & (index->capacity - 1)];
    if (!slot->name || (slot->length == length && memcmp(slot->name, name, length) == 0))
      return slot;
  }
}

static void grow(mrb_state *mrb, Index *index) {
  Index old = *index;
  uint32_t capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
  index->slots = mrb_calloc(mrb, capacity, sizeof(Slot));
  index->capacity = capacity;
  for (const Slot *slot = old.slots; old.capacity--; slot++)
    if (slot->name) *find_slot(index, slot->name, slot->length) = *slot;
  mrb_free(mrb, old.slots);
}

/* A short name is packed into its id, and has no copy that lasts. */
static void add(mrb_state *mrb, Index *index, mrb_sym symbol) {
  mrb_int length;
  const char *name = mrb_sym_name_len(mrb, symbol, &length);
  if (name == mrb->symbuf) return;
  if (++index->count * 2 > index->capacity) grow(mrb, index);
  *find_slot(index, name, (size_t)length) = (Slot){name, (uint32_t)length, symbol};
}

static void free_index(mrb_state *mrb) {
  mrb_free(mrb, ((Index *)mrb->ud)->slots);
  mrb_free(mrb, mrb->ud);
  mrb->ud = NULL;
}

/* The number of presyms is in no installed header, but shows in the first symbol that is added. */
static mrb_sym intern_without_index(mrb_state *mrb, const char *name, size_t length) {
  mrb_sym last = mrb->symidx, symbol = __real_mrb_intern(mrb, name, length);
  if (mrb->symidx == last) return symbol;
  Index *index = mrb->ud = mrb_calloc(mrb, 1, sizeof(Index));
  index->presym_count = symbol - mrb->symidx;
  mrb_state_atexit(mrb, free_index);
  return symbol;
}

/* The name is known not to be in the table, so its chain is hidden from mruby's search. */
static mrb_sym intern_without_search(mrb_state *mrb, const char *name, size_t length) {
  mrb_sym *chain = &mrb->symhash[hash_of(name, length) & 0xFF], head = *chain;
  *chain = 0;
  mrb_sym symbol = __real_mrb_intern(mrb, name, length);
  if (!*chain)
    *chain = head;
  else if (head)
    mrb->symlink[*chain] = *chain - head < FAR_LINK ? *chain - head : FAR_LINK;
  return symbol;
}

mrb_sym __wrap_mrb_intern(mrb_state *mrb, const char *name, size_t length) {
  Index *index = mrb->ud;
  if (length >= UINT16_MAX) return __real_mrb_intern(mrb, name, length); /* which raises */
  if (!index) return intern_without_index(mrb, name, length);
  while (index->indexed < mrb->symidx)
    add(mrb, index, ++index->indexed + index->presym_count);
  const Slot *slot = find_slot(index, name, length);
  if (slot->name) return slot->symbol;
  mrb_sym symbol = intern_without_search(mrb, name, length);
  if (index->indexed == mrb->symidx) add(mrb, index, symbol); /* a presym */
  return symbol;
}

#endif
#endif
