/* The probe is the only code of bc2c that sees mruby's headers, those of any version from 3.1 on.
 * It is linked in for the system's mruby, and built as a helper program for any other, so it
 * depends on nothing outside this folder.
 *
 * An answer is a sequence of numbers and texts. A number is a uint64_t of this machine. A text is
 * its length and then its bytes. In a list, a 1 comes before each element and a 0 after the last.
 *
 *   answer       PROBE_DONE and what was asked for, PROBE_REFUSED and a message, or PROBE_FAILED
 *   version      the text of the RITE version
 *   compilation  list of message (warnings), list of text (new symbols), text of the image
 *   message      line, column, text
 *   description  release, has bigint, truncates floats, has UTF-8, main's singleton, list of class
 *   class        ProbeClassKind, ProbeStorage, path, superclass, singleton, list of ancestor,
 *                list of method, list of constant
 *   method       name, original name, ProbeVisibility, ProbeBody, and then
 *                  for a function: its address, and its ivar or ""
 *                  for bytecode:   its address, its image, list of scope
 *   constant     name, ProbeValue, the bits of a number, class
 *
 * A class is referred to by its place in the list, counted from 1, and 0 stands for none. */
#ifndef BC2C_TARGET_PROBE_PROBE_H
#define BC2C_TARGET_PROBE_PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ProbeQuestion {
  PROBE_VERSION,
  PROBE_DESCRIBE,
  PROBE_COMPILE,       /* in a VM without gems, and with no list of new symbols */
  PROBE_COMPILE_FIRST, /* in a VM booted afresh, as the `mruby` command boots it */
  PROBE_COMPILE_NEXT   /* in that same VM */
} ProbeQuestion;

typedef enum ProbeStatus { PROBE_DONE, PROBE_REFUSED, PROBE_FAILED } ProbeStatus;
typedef enum ProbeClassKind { PROBE_PLAIN, PROBE_MODULE, PROBE_SINGLETON } ProbeClassKind;
typedef enum ProbeVisibility { PROBE_PUBLIC, PROBE_PROTECTED, PROBE_PRIVATE } ProbeVisibility;
typedef enum ProbeBody { PROBE_UNDEFINED, PROBE_FUNCTION, PROBE_BYTECODE } ProbeBody;
typedef enum ProbeValue { PROBE_INTEGER, PROBE_FLOAT, PROBE_CLASS, PROBE_OBJECT } ProbeValue;

typedef enum ProbeStorage {
  PROBE_AS_OBJECT,
  PROBE_AS_ARRAY,
  PROBE_AS_STRING,
  PROBE_AS_HASH,
  PROBE_AS_RANGE,
  PROBE_AS_PROC,
  PROBE_AS_STRUCT,
  PROBE_AS_EXCEPTION,
  PROBE_AS_OTHER
} ProbeStorage;

typedef struct ProbeRequest {
  ProbeQuestion question;
  const char *path, *source;
  size_t source_length;
} ProbeRequest;

/* The helper program has a socket at this descriptor. It reads a question, a path and a source,
 * writes the answer as one text, and repeats until the socket is closed. */
enum { PROBE_SOCKET = 3 };

/* The VMs that last from one request to the next. Zeroed, it is ready. */
typedef struct Probe {
  struct mrb_state *bare, *booted;
} Probe;

/* Returns the answer for the caller to free, or NULL if memory ran out. It borrows `stderr`
 * meanwhile, so no other thread may be using that. */
char *probe_answer(Probe *probe, const ProbeRequest *request, size_t *length);
void probe_close(Probe *probe);

#endif
