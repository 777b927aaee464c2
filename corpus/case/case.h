// A case: a program and the runs to put through it. All of it lives in the case's arena.
#ifndef EDGEWISE_CASE_H
#define EDGEWISE_CASE_H

#include "corpus/case/parser.h"

enum { CASE_FORMAT_VERSION = 1 };

// The very same tensor, or another view of all of it; the plainest first.
typedef enum { ALIAS_NONE, ALIAS_SAME, ALIAS_VIEW } AliasKind;

typedef struct {
    AliasKind kind;
    int of; // an earlier input, whose dtype, shape, strides and data this one has
} Alias;

typedef struct {
    Tensor *inputs;   // one per input
    int output_count; // as stored, which may be wrong
    Tensor *outputs;  // NULL where none are stored
    Tensor *mutated;  // NULL, or one per input, with `data` NULL where none is stored
    Alias *aliases;   // NULL, or one per input
} Run;

static inline Run run_without_results(const Run *run) {
    return (Run){run->inputs, .aliases = run->aliases};
}

// A top-level field that is carried along unread, such as a finding's record.
typedef struct {
    const char *key;
    const char *json;
} Attachment;

// An option of one backend that the case is compiled with: docs/settings.md.
typedef struct {
    const char *backend, *key, *value;
} Setting;

typedef struct {
    int count;
    const Setting *items;
} Settings;

typedef struct {
    Program program;
    int run_count;
    Run *runs;
    const char *note, *origin, *recorded_by; // each may be NULL
    int attachment_count;
    Attachment *attachments;
    // The program as its file had it, comments included, and written back instead of the printed
    // one. Whoever changes `program` empties this.
    Lines written_program;
    Settings settings;
} Case;

// Beyond this, a case's constants are not spelled out in every place that could hold them.
enum { MANY_WEIGHTS = 1 << 20 };

// The elements of its constants.
static inline int64_t case_weight_count(const Case *subject) {
    int64_t count = 0;
    for (int i = 0; subject->run_count > 0 && i < subject->program.input_count; i++)
        count +=
            subject->program.inputs[i].constant ? tensor_count(&subject->runs[0].inputs[i]) : 0;
    return count;
}

#endif
