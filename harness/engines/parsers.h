// The byte-level targets, over what edgewise parses itself. Each takes any bytes, returns whether
// they were accepted, and aborts where a promise of the parser is broken.
#ifndef EDGEWISE_ENGINES_PARSERS_H
#define EDGEWISE_ENGINES_PARSERS_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"

// A case file. What is accepted is written, read again and evaluated.
bool parsers_try_case_file(const void *bytes, size_t length);

// Declarations, an empty line, and a program. What is accepted is printed, parsed again and
// evaluated.
bool parsers_try_language(const void *bytes, size_t length);
Text parsers_language_seed(Arena *arena, const Program *program);

// A letter of ReplyKind, and what a backend's process sends.
bool parsers_try_replies(const void *bytes, size_t length);

typedef enum {
    REPLY_OF_CHILD = 'c',
    REPLY_GREETING = 'g',
    REPLY_OF_WORKER = 'w', // docs/worker-protocol.md
} ReplyKind;

Text parsers_reply_seed(Arena *arena, ReplyKind kind, const RunResult *result, int input_count);

#endif
