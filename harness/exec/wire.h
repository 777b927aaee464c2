// The messages between the harness and a backend's child process. Both ends are one binary, so
// the format is private. A message is a WireHeader and a body.
#ifndef EDGEWISE_EXEC_WIRE_H
#define EDGEWISE_EXEC_WIRE_H

#include "backends/backend.h"

typedef struct {
    uint64_t magic;
    uint64_t length; // of the body
} WireHeader;

// What the child says once it has opened the backend.
typedef struct {
    const char *failure; // "" if it has started
    const char *version; // "" for edgewise itself
    Lines layers;
    int pack_size;
    bool takes_aliases, splits_quotients;
    SearchSpace space;
} Greeting;

// Of the runs, only the inputs and their aliases are sent. Two cases or more are a pack.
typedef struct {
    const char *layer; // "" for the whole backend
    bool wants_texts, fresh;
    int count;
    const Case *subjects;
    // Unless it is a pass: nothing is to be run, but the culprit of this failure to be found.
    Verdict inquiry;
    const char *complaint; // that failure's message
    bool may_screen, wants_rewrites;
    const char *folder; // unless it is "": that failure's reproducer is to be written here instead
} Request;

// The child answers with one for each case; and for a pack, with one more for the pack itself.
typedef struct {
    Verdict verdict;             // VERDICT_PASS if it did all that was asked
    const char *phase, *message; // where and why it stopped
    int input_count;
    int result_count; // the runs that it finished
    RunResult *results;
    Effort effort;
} Reply;

bool wire_header_is_sound(const WireHeader *header);

// These return a whole message.
Text wire_write_greeting(Arena *arena, const Greeting *greeting);
Text wire_write_request(Arena *arena, const Request *request);
Text wire_write_replies(Arena *arena, const Reply *replies, int count);

// These take a body, and trust none of it.
bool wire_read_greeting(Arena *arena, const void *body, size_t length, Greeting *greeting);
bool wire_read_request(Arena *arena, const void *body, size_t length, Request *request,
                       Diagnostic *diagnostic);
bool wire_read_replies(Arena *arena, const void *body, size_t length, Reply *replies, int count);

#endif
