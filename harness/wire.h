// The messages between the harness and a backend's child process. Both ends are one binary, so
// the format is private. A message is a WireHeader and a body.
#ifndef EDGEWISE_WIRE_H
#define EDGEWISE_WIRE_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"

typedef struct {
    uint64_t magic;
    uint64_t length; // of the body
} WireHeader;

// The child's answer to a case, and to being started.
typedef struct {
    Verdict verdict;     // VERDICT_PASS if it did all that was asked
    const char *message; // why it stopped; after a good start, the backend's version
    int result_count;    // the runs that it finished
    RunResult *results;
} Reply;

bool wire_header_is_sound(const WireHeader *header);

// These return a whole message. Of the runs, only the inputs are sent.
Text wire_write_case(Arena *arena, const Case *subject);
Text wire_write_reply(Arena *arena, const Reply *reply, int input_count);

// These take a body, and trust none of it.
bool wire_read_case(Arena *arena, const void *body, size_t length, Case *subject,
                    Diagnostic *diagnostic);
bool wire_read_reply(Arena *arena, const void *body, size_t length, int input_count, Reply *reply);

#endif
