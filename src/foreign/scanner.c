#include "foreign/scanner.h"

#include "foreign/native.h"
#include "foreign/parse_cache.h"
#include "foreign/text_names.h"
#include "foreign/visitors.h"

#include <link.h>

/* The linker's name for the ELF header of the program that this code is in. */
extern const ElfW(Ehdr) ELF_HEADER __asm__("__ehdr_start");

/* The build id is among the notes. */
static void digest_add_build(Digest *digest) {
  const char *image = (const char *)&ELF_HEADER;
  const ElfW(Phdr) *segments = (const void *)(image + ELF_HEADER.e_phoff);
  for (size_t i = 0; i < ELF_HEADER.e_phnum; i++)
    if (segments[i].p_type == PT_NOTE)
      digest_add(digest, image + segments[i].p_offset, segments[i].p_filesz);
}

static Digest key_of(const Scanner *scanner, Language language, Bytes contents) {
  Digest key = {0};
  const uint8_t switches[] = {language, scanner->finds_uses};
  digest_add_build(&key);
  digest_add_text(&key, target_digest(scanner->target));
  digest_add(&key, switches, sizeof switches);
  digest_add(&key, contents.data, contents.length);
  return key;
}

static void scan_parse(const Scanner *scanner, const Parse *parse, Bytes contents,
                       Findings *findings) {
  if (parse->irep) {
    hidden_ruby_owner_scan(parse->irep, findings);
    if (scanner->finds_uses) hidden_ruby_use_scan(parse->irep, findings);
    return;
  }
  const Diagnostic *refusal = &parse->refusal;
  Bytes quote = refusal->source_line ? bytes_of(refusal->source_line) : (Bytes){0};
  findings_add(findings, (Finding){FOUND_REFUSAL, REASON_PARSE_ERROR, refusal->line,
                                   bytes_of(refusal->message), quote, refusal->column});
  text_names_scan(contents, findings);
}

/* These return the findings encoded, which frees them of the bytecode and the text. */

static Bytes scan_ruby(Scanner *scanner, const char *path, Bytes contents, Findings *findings,
                       Diagnostic *error) {
  RubyParseCache own = {0}, *cache = scanner->keeps_parses ? parse_cache_lock() : &own;
  Diagnostic failure;
  const Parse *parse =
      parse_cache_get(cache, scanner->target, path, contents, &scanner->counters.parses, &failure);
  if (parse)
    scan_parse(scanner, parse, contents, findings);
  else
    diagnostic_fail(scanner->arena, error, failure.path, "%s", failure.message);
  Bytes encoded = parse ? findings_encode(scanner->arena, findings) : (Bytes){0};
  if (scanner->keeps_parses) parse_cache_unlock();
  parse_cache_clear(&own);
  return encoded;
}

static Bytes scan_native(Scanner *scanner, Bytes contents, Findings *findings) {
  native_scan(contents, findings);
  return findings_encode(scanner->arena, findings);
}

static bool read_cached(Scanner *scanner, Digest key, Findings *findings) {
  Bytes encoded = {0};
  encoded.data = cache_read(scanner->cache, key, "scan", &encoded.length);
  if (encoded.data && findings_decode(encoded, findings)) return true;
  findings->list.count = 0;
  return false;
}

bool scanner_scan(Scanner *scanner, Language language, const char *path, Bytes contents,
                  Findings *findings, Diagnostic *error) {
  *findings = (Findings){scanner->arena};
  bool has_cache = scanner->cache->folder != NULL;
  Digest key = has_cache ? key_of(scanner, language, contents) : (Digest){0};
  if (has_cache && read_cached(scanner, key, findings)) {
    scanner->counters.disk_hits++;
    return true;
  }
  Arena scratch = {0};
  Findings fresh = {&scratch};
  Bytes encoded = language == LANGUAGE_RUBY ? scan_ruby(scanner, path, contents, &fresh, error)
                                            : scan_native(scanner, contents, &fresh);
  arena_free(&scratch);
  if (!encoded.data) return false;
  scanner->counters.scans++;
  if (has_cache) cache_write(scanner->cache, key, "scan", encoded.data, encoded.length);
  return findings_decode(encoded, findings);
}
