// The byte-level target for the known-issues file, after the pattern of parsers.h.
#ifndef EDGEWISE_ENGINES_PARSE_KNOWN_H
#define EDGEWISE_ENGINES_PARSE_KNOWN_H

#include <stdbool.h>
#include <stddef.h>

// What is accepted is written back, written anew and changed, and each result is read again.
bool parsers_try_known_issues(const void *bytes, size_t length);

#endif
