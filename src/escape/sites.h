/* Allocation sites: the instructions that get a verdict. */
#ifndef BC2C_ESCAPE_SITES_H
#define BC2C_ESCAPE_SITES_H

#include "bytecode/irep.h"

typedef enum SiteKind {
  SITE_NONE,
  SITE_OBJECT,
  SITE_ARRAY,
  SITE_HASH,
  SITE_STRING,
  SITE_RANGE,
  SITE_BLOCK,
  SITE_LAMBDA,
  SITE_KIND_COUNT
} SiteKind;

typedef struct Location {
  const Irep *irep;
  uint32_t index;
} Location;

static inline const Instruction *site_instruction(Location site) {
  return &site.irep->code.items[site.index];
}

static inline uint64_t site_key(Location site) {
  return map_pair(site.irep->id, site.index);
}

SiteKind site_kind(Location site);
const char *site_kind_word(SiteKind kind);
/* The call that takes a SITE_BLOCK, or NULL. */
const Instruction *site_callee(Location site);
/* The instruction's name in the RITE version that it was read from. */
const char *site_mnemonic(Location site);

#endif
